"""bioground as tools for an assistant, so that it looks ids up instead of inventing them."""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import orjson
from pydantic import Field

from bioground import api
from bioground.errors import BiogroundError, InputError
from bioground.extras import needs
from bioground.reference import Reference
from bioground.reference.ids import parse_id
from bioground.version import __version__

with needs("mcp"):
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

_INSTRUCTIONS = (
    "Use these tools for every HPO id and gene; never recall one. Pass on each result's `problems`. "
    "For research, not diagnosis."
)
Count = Annotated[int, Field(ge=1, le=100)]


def build_server(reference: Reference, fast: bool) -> MCPServer:
    server = MCPServer("bioground", version=__version__, instructions=_INSTRUCTIONS, log_level="WARNING")

    def tool(function: Callable[..., Any]) -> None:
        @functools.wraps(function)
        def run(**arguments: Any) -> Any:
            try:
                return orjson.loads(orjson.dumps(function(**arguments)))
            except BiogroundError as error:
                raise ToolError(str(error)) from None

        run.__annotations__["return"] = dict[str, Any]
        server.tool(annotations=ToolAnnotations(read_only_hint=True))(run)

    @tool
    def search_terms(query: str, top: Count = 10) -> Any:
        """Search the names and synonyms of Human Phenotype Ontology (HPO) terms."""
        return {"terms": api.term(query, top=top, reference=reference)}

    @tool
    def look_up_term(hpo_id: str) -> Any:
        """The label, definition, synonyms, parents and children of an HPO id. An invented id is an error."""
        if not parse_id(hpo_id):
            raise InputError(f"{hpo_id!r} is not an HPO id; use search_terms for words")
        return api.term(hpo_id, reference=reference)[0]

    @tool
    def extract(text: str) -> Any:
        """Find the HPO terms in a clinical note, each with its place, its status and whose it is."""
        return api.extract(text, fast=fast, reference=reference)

    @tool
    def map_question(question: str, section: str = "") -> Any:
        """Map a survey question to an HPO term, with a confidence and ten candidates."""
        return api.map_question(question, section=section, fast=fast, reference=reference)

    @tool
    def rank(
        hpo_ids: tuple[str, ...] = (),
        text: str = "",
        excluded_hpo_ids: tuple[str, ...] = (),
        sex: str = "",
        top: Count = 10,
    ) -> Any:
        """Rank candidate genes for a patient's HPO ids or clinical note, with the evidence for each."""
        return api.rank(
            hpo_ids, text=text, excluded_hpo_ids=excluded_hpo_ids, sex=sex, top=top, fast=fast, reference=reference
        )

    @tool
    def read_paper(paper: str, sections: tuple[str, ...] = ()) -> Any:
        """A paper's methods, results, tables and legends as Markdown, from a file, a PMID, a PMCID or a DOI."""
        if paper == "-":  # standard input carries the protocol
            raise InputError("give a file or an id")
        papers = api.read_papers(paper, sections=sections)
        return {"papers": [{"id": p.id, "markdown": p.markdown, "problems": p.problems} for p in papers]}

    return server
