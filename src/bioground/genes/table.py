"""For any term, its best match in every group of findings at once.

A match is one 32-bit code: its value in thousandths above, and the term it goes through below. So the maximum of
two codes is the better match, and the evidence that is shown is read from the very numbers that were added up.
"""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bioground.genes.entries import Entries, conflict_strength, group_features, match_features
from bioground.genes.findings import Findings
from bioground.genes.weights import Features, Floats, Numbers, Weights, weigh
from bioground.reference.index import Part
from bioground.reference.ontology import Ontology

Codes = NDArray[np.int32]

TERM_BITS = 16
TERM_MASK = (1 << TERM_BITS) - 1
VALUE_UNIT = 0.001
_LARGEST_VALUE = 8.0
_NO_MATCH = -(1 << 30)
# A term that this share of the groups have gets a ready-made row, which is faster than scattering its entries.
_COMMON_SHARE = 0.1
_REMEMBERED_TERMS = 400  # 140 kB each


def compile_table(
    findings: Findings, entries: Entries, groups: int, information: Floats, weights: Weights, ontology: Ontology
) -> Part:
    if len(ontology) > TERM_MASK:
        raise ValueError(f"the ranker handles at most {TERM_MASK:,} terms, and this ontology has {len(ontology):,}")
    features = match_features(entries, findings, information)
    own, ancestor = (weigh(prefixed(kind, features), weights) for kind in ("own", "ancestor"))
    part: Part = {
        "starts": np.searchsorted(entries.term, np.arange(len(ontology) + 1)),
        "group": entries.group.astype(np.min_scalar_type(groups)),
        "finding": entries.finding.astype(np.int32),
        # Having the patient's very term always counts for something.
        "own": _encode(np.maximum(own, VALUE_UNIT), entries.term),
        "ancestor": _encode(ancestor, entries.term),
        "conflict": conflict_strength(entries, findings).astype(np.float16),
        "ancestor_shift": _encode(weights.get("ancestor.patient_information", 0) * information, 0),
        "cost_per_term": weigh(group_features(findings, groups), weights).astype(np.float32),
        "finding_term": findings.term.astype(np.uint16),
        "finding_source": findings.source.astype(np.int32),
        "finding_frequency": findings.frequency.astype(np.float32),
        "finding_sex": findings.sex.astype(np.int8),
    }
    return part | _common_rows(part, groups, ontology)


def prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix}.{name}": values for name, values in features.items()}


def _encode(values: Floats, terms: Numbers | int) -> Codes:
    units = np.rint(np.clip(values, -_LARGEST_VALUE, _LARGEST_VALUE) / VALUE_UNIT).astype(np.int32)
    return np.asarray(units << TERM_BITS | terms, np.int32)


def _common_rows(part: Part, groups: int, ontology: Ontology) -> Part:
    starts = part["starts"]
    terms = np.flatnonzero(np.diff(starts) > _COMMON_SHARE * groups).tolist()
    rows = np.full((len(terms), groups), _NO_MATCH, np.int32)
    for row, term in zip(rows, terms, strict=True):
        for ancestor in ontology.ancestors[term]:
            span = slice(starts[ancestor], starts[ancestor + 1])
            np.maximum.at(row, part["group"][span], part["ancestor"][span])
    return {"common_terms": terms, "common_rows": rows}


class MatchTable:
    def __init__(self, part: Part, ontology: Ontology) -> None:
        self._parents = ontology.parents
        self._starts: list[int] = part["starts"].tolist()
        self._group: Numbers = part["group"]
        self._own: Codes = part["own"]
        self._ancestor: Codes = part["ancestor"]
        self._ancestor_shift: Codes = part["ancestor_shift"]
        self._common: dict[int, Codes] = dict(zip(part["common_terms"], part["common_rows"], strict=True))
        self._finding: Numbers = part["finding"]
        self._conflict: Floats = part["conflict"]
        self._sex: Numbers = part["finding_sex"]
        self.cost_per_term: Floats = part["cost_per_term"]
        # Memory views give single values several times as fast as arrays do.
        self._views = [part[name].data for name in ("group", "finding")]
        self._finding_views = [part[f"finding_{name}"].data for name in ("term", "source", "frequency")]
        # For a term, a code and its value for each group; 0 where nothing matches. A few terms fill most cases.
        self.matches = lru_cache(maxsize=_REMEMBERED_TERMS)(self._match)

    def _match(self, term: int) -> tuple[memoryview, Floats]:
        codes = np.full(len(self.cost_per_term), _NO_MATCH, np.int32)
        self._match_ancestors(term, codes)
        codes += self._ancestor_shift[term]
        span = self._span(term)
        codes.put(self._group[span], self._own[span])
        codes *= codes > TERM_MASK
        return codes.data, (codes >> TERM_BITS).astype(np.float32)

    def conflicts(self, term: int, other_sex: int | None) -> tuple[Numbers, Floats]:
        """The groups that have a term which the patient lacks, and how strongly each expects it."""
        span = self._span(term)
        groups, strengths = self._group[span], self._conflict[span].astype(np.float32)
        if other_sex is None:
            return groups, strengths
        applies = self._sex[self._finding[span]] != other_sex
        return groups[applies], strengths[applies]

    def finding(self, term: int, group: int) -> tuple[int, int, float]:
        """The term, source and frequency of the finding by which `group` has `term`."""
        groups, findings = self._views
        row = findings[bisect_left(groups, group, self._starts[term], self._starts[term + 1])]
        terms, sources, frequencies = self._finding_views
        return terms[row], sources[row], frequencies[row]

    def _match_ancestors(self, term: int, row: Codes) -> None:
        waiting = self._parents[term]
        seen = set(waiting)
        while waiting:
            ancestor = waiting.pop()
            if ancestor in self._common:  # its row holds its own ancestors too
                np.maximum(row, self._common[ancestor], out=row)
                continue
            span = self._span(ancestor)
            np.maximum.at(row, self._group[span], self._ancestor[span])
            parents = [parent for parent in self._parents[ancestor] if parent not in seen]
            seen.update(parents)
            waiting += parents

    def _span(self, term: int) -> slice:
        return slice(self._starts[term], self._starts[term + 1])
