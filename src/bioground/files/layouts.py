"""How extractions, rankings and terms lie in flat tables."""

import math
from collections.abc import Iterable, Iterator, Sequence

from bioground.files.writers import Cell, Layout
from bioground.results import Evidence, Extraction, Participant, RankedDisease, RankedGene, Ranking, TermInfo

Rows = Iterator[Sequence[Cell]]


def explain(evidence: Evidence) -> str:
    """One match in words."""
    if evidence.match == "exact":
        return evidence.label
    if evidence.match == "conflict":
        return f"against: lacks {evidence.annotation_label}"
    via = f" (via {evidence.via_label})" if evidence.match == "related" else ""
    return f"{evidence.label} ~ {evidence.annotation_label}{via}"


def suggested_by(candidate: RankedGene | RankedDisease) -> list[str]:
    suggestions = candidate.suggestions if isinstance(candidate, RankedGene) else ()
    return [f"suggested by {s.source} (place {s.place}, +{s.gain:.1f})" for s in suggestions]


def unexplained_labels(ranking: Ranking, candidate: RankedGene | RankedDisease) -> list[str]:
    return [term.label for term in ranking.terms if term.hpo_id in candidate.unexplained]


def _result_rows(result: Extraction | Ranking, rows: Iterable[Sequence[Cell]], width: int) -> Rows:
    """A result with nothing in it still gets a row, and its problems stand on its first."""
    for number, row in enumerate(list(rows) or [[None] * width]):
        yield result.id, *row, "" if number else " ".join(result.problems), result.releases.hpo, result.releases.model


def _mention_rows(extraction: Extraction) -> Rows:
    rows = (
        (m.hpo_id, m.label, m.text, m.start, m.end, m.status, m.subject, m.source, m.confidence)
        for m in extraction.mentions
    )
    return _result_rows(extraction, rows, 9)


def _reasons(ranking: Ranking, candidate: RankedGene | RankedDisease) -> tuple[str, str]:
    return "; ".join([*suggested_by(candidate), *map(explain, candidate.evidence)]), "; ".join(
        unexplained_labels(ranking, candidate)
    )


def _gene_rows(ranking: Ranking) -> Rows:
    rows = (
        (g.rank, g.symbol, g.score, "; ".join(f"{d.name} ({d.id})" for d in g.diseases), *_reasons(ranking, g))
        for g in ranking.genes
    )
    return _result_rows(ranking, rows, 6)


def _disease_rows(ranking: Ranking) -> Rows:
    rows = ((d.rank, d.id, d.name, d.score, "; ".join(d.genes), *_reasons(ranking, d)) for d in ranking.diseases)
    return _result_rows(ranking, rows, 7)


def _phen2gene_rows(ranking: Ranking) -> Rows:
    for gene in ranking.genes:
        relative_score = math.exp(gene.score - ranking.genes[0].score)
        annotated = any(evidence.match in ("exact", "narrower") for evidence in gene.evidence)
        yield (
            gene.rank,
            gene.symbol,
            gene.ncbi_id,
            float(f"{relative_score:.6g}"),
            "SeedGene" if annotated else "Predicted",
        )


def _term_rows(term: TermInfo) -> Rows:
    lists = ("; ".join(items) for items in (term.synonyms, term.parents, term.umls))
    yield term.hpo_id, term.label, term.matched, term.definition, *lists, " ".join(term.problems)


def _participant_rows(p: Participant) -> Rows:
    lists = (",".join(ids) for ids in (p.hpo_ids, p.excluded_hpo_ids, p.uncertain_hpo_ids))
    answers = "; ".join(f"{a.label} {a.status} ({a.item}: {a.answer})" for a in p.answers)
    yield p.id, p.sex, *lists, answers, " ".join(p.problems), p.releases.hpo, p.releases.model


_TAIL = ("problems", "hpo_release", "model")
MENTIONS = Layout(
    "Phenotypes",
    ("id", "hpo_id", "label", "text", "start", "end", "status", "subject", "source", "confidence", *_TAIL),
    _mention_rows,
)
GENES = Layout("Genes", ("id", "rank", "symbol", "score", "diseases", "evidence", "unexplained", *_TAIL), _gene_rows)
DISEASES = Layout(
    "Diseases",
    ("id", "rank", "disease_id", "disease", "score", "genes", "evidence", "unexplained", *_TAIL),
    _disease_rows,
)
PHEN2GENE = Layout("Genes", ("Rank", "Gene", "ID", "Score", "Status"), _phen2gene_rows)
PHEN2GENE_COHORT: Layout[Ranking] = Layout(
    "Genes", (*PHEN2GENE.columns, "Case"), lambda ranking: ((*row, ranking.id) for row in _phen2gene_rows(ranking))
)
TERMS = Layout(
    "Terms", ("hpo_id", "label", "matched", "definition", "synonyms", "parents", "umls", "problems"), _term_rows
)
PARTICIPANTS = Layout(
    "Participants",
    ("id", "sex", "hpo_ids", "excluded_hpo_ids", "uncertain_hpo_ids", "answers", *_TAIL),
    _participant_rows,
)
