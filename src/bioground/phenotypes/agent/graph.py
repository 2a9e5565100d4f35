"""The mapping agent as a LangGraph graph."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import langsmith
from langgraph.graph import END, START, StateGraph

from bioground.errors import InputError, NoReply
from bioground.files.question import Question
from bioground.models.model import Model
from bioground.phenotypes.agent.nodes import NODES, Nodes, State
from bioground.phenotypes.agent.terminology import LocalIndex, Umls
from bioground.phenotypes.surveys.checking import relation_of
from bioground.phenotypes.surveys.offline import REVIEW_BELOW, Choice, OfflineMapper

SURE_FROM = 0.9
_REWRITES = 1
_UNCHECKED_CONFIDENCE = 0.5


class Agent:
    def __init__(
        self,
        mapper: OfflineMapper,
        model: Model,
        *,
        without: Collection[str] = (),
        node_models: Mapping[str, Model] | None = None,
        terminology: str = "local",
        every_row: bool = False,
    ) -> None:
        node_models = node_models or {}
        if unknown := [node for node in (*without, *node_models) if node not in NODES]:
            raise InputError(f"{unknown[0]!r} is not a node; they are {', '.join(NODES)}")
        if "fetch" in node_models:
            raise InputError("the fetch node uses no model")
        if terminology not in ("local", "umls"):
            raise InputError(f"the terminology is local or umls, not {terminology!r}")
        self.model, self._retriever, self._every_row = model, mapper.retriever, every_row
        local = terminology == "local"
        source = LocalIndex(mapper) if local else Umls(mapper.retriever.reference.ontology)
        models = {node: node_models.get(node, model) for node in NODES}
        self._graph = _wire(Nodes(models, source, mapper.retriever, without, local), without)

    def wants(self, question: Question, offline: Choice) -> bool:
        doubted = offline.status in ("review", "no_match") or offline.confidence < REVIEW_BELOW
        return bool(question.text.strip()) and (self._every_row or doubted)

    def choose(self, question: Question, offline: Choice) -> Choice:
        """If the model fails, the offline choice stands, with the cause."""
        state, trace = State(question, offline), []
        try:
            # LangSmith would otherwise upload each step, if the user's environment happens to ask for that.
            with langsmith.tracing_context(enabled=False):
                for update in self._graph.stream(state, stream_mode="updates"):
                    for node, change in update.items():
                        state = replace(state, **change)
                        trace.append(f"{node}: {state.step}")
        except NoReply as error:
            self.model.note_failure()
            problem = f"The model was not used for this item: {error}."
            return replace(offline, problems=(*offline.problems, problem), trace=tuple(trace))
        return replace(self._settle(state), source=self.model.name, trace=tuple(trace))

    def _settle(self, state: State) -> Choice:
        offline, term = state.offline, state.term
        reading = replace(offline.reading, is_inverted=state.inverted or offline.reading.is_inverted)
        if not state.mappable:
            confidence = offline.confidence if offline.status == "not_mappable" else _UNCHECKED_CONFIDENCE
            return Choice("not_mappable", confidence, "The model finds that it asks about no finding.", reading)
        scores = dict(offline.candidates)
        order = dict.fromkeys([*([] if term is None else [term]), *state.candidates, *scores])
        candidates = tuple((candidate, scores.get(candidate, 0.0)) for candidate in order)[:10]
        searched = " and ".join(map(repr, state.searches))
        if term is None:
            return Choice("no_match", 0.0, f"The model found no term for {searched}.", reading, candidates=candidates)

        reasons = [f"The model chose it for {searched}{', as an ancestor' * state.stepped_up}."]
        agrees = term == offline.term
        relation = offline.relation if agrees else relation_of(reading, term, self._retriever)
        # The validation was of the term before the step up.
        confidence = _UNCHECKED_CONFIDENCE if state.confidence is None or state.stepped_up else state.confidence
        doubts = [offline.reason] if offline.names_several else []
        if state.inverted != offline.reading.is_inverted:
            doubts.append('Check whether "yes" or "no" reports the finding.')
        status = "mapped" if confidence >= SURE_FROM and not doubts else "review"
        relation = "broader" if state.stepped_up and relation != "exact" else relation
        return Choice(status, confidence, " ".join(reasons + doubts), reading, term, relation, candidates)  # type: ignore[arg-type]


def _wire(nodes: Nodes, off: Collection[str]) -> Any:
    """A node that is off is passed over. Without `fetch` there are only the offline mapper's candidates."""

    def first_on(*names: str) -> str:
        return next((name for name in names if name not in off or name == "fetch"), END)

    def after_search(state: State, *if_found: str) -> str:
        if state.term is not None:
            return first_on(*if_found)
        return first_on("rewrite") if len(state.searches) <= _REWRITES and "fetch" not in off else END

    routes: dict[str, Callable[[State], str]] = {
        START: lambda state: first_on("mappable", "extract", "fetch"),
        "mappable": lambda state: first_on("extract", "fetch") if state.mappable else END,
        "extract": lambda state: "fetch",
        "fetch": lambda state: after_search(state, "rank", "validate"),
        "rewrite": lambda state: "fetch",
        "rank": lambda state: after_search(state, "validate"),
        "validate": lambda state: first_on("ancestors") if (state.confidence or 0) < SURE_FROM else END,
        "ancestors": lambda state: END,
    }
    graph = StateGraph(State)
    for name in NODES:
        graph.add_node(name, getattr(nodes, name))
    for name, route in routes.items():
        graph.add_conditional_edges(name, route)
    return graph.compile()
