"""Results as readable tables, for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from bioground.cli.stderr import harmless
from bioground.files.layouts import explain, suggested_by, unexplained_labels
from bioground.files.output import as_text
from bioground.files.writers import Layout
from bioground.reference.ontology import Ontology
from bioground.results import Extraction, Mapping, Participant, RankedDisease, RankedGene, Ranking, Releases, TermInfo

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from bioground.bench.task import Table as ReportTable

T = TypeVar("T")

_MOST_ROWS = 60
_STATUS_STYLES = {"present": "green", "excluded": "red", "uncertain": "yellow"}
_MAPPING_STYLES = {"mapped": "green", "review": "yellow", "no_match": "red", "not_mappable": "dim"}
_MATCH_STYLES = {"exact": "green", "conflict": "red"}


@contextmanager
def console_on(file: BinaryIO) -> Iterator["Console"]:
    from rich.console import Console

    with as_text(file) as text:
        yield Console(file=text, markup=False, emoji=False, highlight=False)


def new_table(*columns: str) -> "Table":
    from rich import box
    from rich.table import Column, Table

    return Table(*(Column(name, overflow="fold") for name in columns), box=box.SIMPLE_HEAD, pad_edge=False)


def styled(*parts: tuple[str, str], separator: str = "") -> "Text":
    from rich.text import Text

    return Text(separator).join(Text(harmless(text), style) for text, style in parts if text)


def show_problems(console: "Console", problems: Iterable[str]) -> None:
    for problem in problems:
        console.print(styled((f"! {problem}", "yellow")))


def show_releases(console: "Console", releases: Releases) -> None:
    hgnc = f", HGNC {releases.hgnc}" if releases.hgnc else ""
    models = "".join(f", {name}" for name in (releases.embedder, releases.model) if name)
    console.print(f"HPO {releases.hpo}{hgnc}{models}. For research; not a diagnosis.", style="dim")


def show_extractions(results: Iterable[Extraction], file: BinaryIO) -> None:
    with console_on(file) as console:
        for result in results:
            console.print(styled((f"Note {result.id}", "bold")))
            show_problems(console, result.problems)
            table = new_table("Words", "At", "HPO id", "Term", "Status", "Subject")
            for m in result.mentions:
                status = styled((m.status, _STATUS_STYLES[m.status]))
                table.add_row(
                    " ".join(harmless(m.text).split()), f"{m.start}-{m.end}", m.hpo_id, m.label, status, m.subject
                )
            console.print(table if result.mentions else "No phenotype was found.\n")
        show_releases(console, result.releases)


def show_rankings(results: Iterable[Ranking], file: BinaryIO) -> None:
    with console_on(file) as console:
        for result in results:
            console.print(styled((f"Case {result.id}", "bold")))
            groups = {
                status.title(): [t.label for t in result.terms if t.status == status] for status in _STATUS_STYLES
            }
            groups["In relatives, not used"] = [m.label for m in result.mentions if m.subject == "family"]
            for heading, labels in groups.items():
                if labels:
                    console.print(
                        styled((f"{heading}: ", _STATUS_STYLES.get(heading.lower(), "dim")), ("; ".join(labels), ""))
                    )
            show_problems(console, result.problems)
            table = new_table("#", "Disease" if result.diseases else "Gene", "Score", "Evidence")
            table.leading = 1
            for candidate in result.diseases or result.genes:
                table.add_row(
                    str(candidate.rank), _name(candidate), f"{candidate.score:.2f}", _reasons(result, candidate)
                )
            table.expand, table.columns[1].ratio, table.columns[3].ratio = True, 1, 3
            console.print(table if table.rows else "")
        show_releases(console, result.releases)


def _name(candidate: RankedGene | RankedDisease) -> "Text":
    if isinstance(candidate, RankedDisease):
        return styled((candidate.name, "bold"), (candidate.id, "dim"), (", ".join(candidate.genes), ""), separator="\n")
    return styled(
        (candidate.symbol, "bold"), *((disease.name, "") for disease in candidate.diseases[:1]), separator="\n"
    )


def _reasons(result: Ranking, candidate: RankedGene | RankedDisease) -> "Text":
    parts = [(words, "cyan") for words in suggested_by(candidate)]
    parts += [(explain(evidence), _MATCH_STYLES.get(evidence.match, "")) for evidence in candidate.evidence]
    if unexplained := unexplained_labels(result, candidate):
        parts.append((f"unexplained: {', '.join(unexplained)}", "dim"))
    return styled(*parts, separator="; ")


def show_mappings(results: Iterable[Mapping], file: BinaryIO) -> None:
    results = list(results)
    table = new_table("Id", "Question", "Status", "Term", "Reason")
    table.leading, table.expand = 1, True
    table.columns[1].ratio = table.columns[3].ratio = table.columns[4].ratio = 1
    for m in results:
        status = styled((m.status, _MAPPING_STYLES[m.status]), (f"{m.confidence:.2f}", "dim"), separator="\n")
        about = " ".join(filter(None, (m.hpo_id, m.relation, "(of relatives)" * (m.subject == "family"))))
        term = styled((m.label or "", "bold"), (about, "dim"), separator="\n")
        reason = styled((m.reason, ""), *((problem, "yellow") for problem in m.problems), separator=" ")
        table.add_row(styled((m.id, "")), styled((m.question, "")), status, term, reason)
    with console_on(file) as console:
        console.print(table)
        if len(results) == 1 and results[0].candidates:
            candidates = new_table("Candidate", "Term", "Score", "UMLS")
            for c in results[0].candidates:
                candidates.add_row(c.hpo_id, c.label, f"{c.score:.2f}", ", ".join(c.umls))
            console.print(candidates)
        counts = Counter[str](m.status for m in results)
        console.print(", ".join(f"{counts[status]:,} {status}" for status in _MAPPING_STYLES if counts[status]))
        show_releases(console, results[0].releases)


def show_participants(results: Iterable[Participant], file: BinaryIO) -> None:
    with console_on(file) as console:
        for result in results:
            console.print(styled((f"Participant {result.id}", "bold")))
            show_problems(console, result.problems)
            table = new_table("Term", "Status", "Item", "Answer")
            for a in result.answers:
                status = styled((a.status, _STATUS_STYLES[a.status]))
                table.add_row(f"{a.hpo_id} {a.label}", status, styled((a.item, "")), styled((a.answer, "")))
            console.print(table if result.answers else "No answer gives a term.\n")
        show_releases(console, result.releases)


def show_terms(ontology: Ontology, terms: Iterable[TermInfo], file: BinaryIO) -> None:
    def described(ids: Iterable[str]) -> str:
        return "; ".join(ontology.describe(ontology.numbers[hpo_id]) for hpo_id in ids)

    if not (terms := list(terms)):
        return
    best, *others = terms
    with console_on(file) as console:
        show_problems(console, best.problems)
        console.print(styled((f"{best.hpo_id}  {best.label}", "bold"), (best.definition, ""), separator="\n"))
        facts = {
            "Synonyms": "; ".join(best.synonyms),
            "Parents": described(best.parents),
            "Children": described(best.children),
            "UMLS": ", ".join(best.umls),
        }
        for heading, text in facts.items():
            if text:
                console.print(styled((f"{heading}: ", "dim"), (text, "")))
        table = new_table("Also", "Term", "Matched")
        for other in others:
            table.add_row(other.hpo_id, other.label, " ".join(other.problems) or other.matched)
        console.print(table if others else "")
        show_releases(console, Releases(ontology.version))


def show_layout(layout: Layout[T], results: Iterable[T], file: BinaryIO) -> None:
    with console_on(file) as console:
        console.print(_plain_table(layout.columns, layout.rows(results)))


def show_tables(tables: Iterable["ReportTable"], file: BinaryIO) -> None:
    with console_on(file) as console:
        for table in tables:
            more = f"{len(table.rows) - _MOST_ROWS:,} more rows are in the HTML report." * (
                len(table.rows) > _MOST_ROWS
            )
            console.print(styled((table.title, "bold"), (table.note, "dim"), (more, "dim"), separator="\n"))
            console.print(_plain_table(table.columns, table.rows[:_MOST_ROWS]))


def _plain_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> "Table":
    table = new_table(*map(harmless, columns))
    for row in rows:
        cells = ("" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in row)
        table.add_row(*(styled((cell, "")) for cell in cells))
    return table
