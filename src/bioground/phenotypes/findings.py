"""Settles what a patient has and lacks, where their terms or mentions disagree."""

from collections.abc import Collection, Iterable, Mapping

from bioground.reference.ontology import Ontology
from bioground.results import Mention, Status, Term

Findings = dict[int, Status]


def from_mentions(ontology: Ontology, mentions: Iterable[Mention], problems: list[str]) -> Findings:
    """The patient's own findings. One that is both denied and reported has usually come or gone, so it counts."""
    statuses: dict[int, set[Status]] = {}
    for mention in mentions:
        if mention.subject == "patient":
            statuses.setdefault(ontology.numbers[mention.hpo_id], set()).add(mention.status)
    findings: Findings = {}
    for term, said in statuses.items():
        # A suspicion that the text also rules out is ruled out.
        findings[term] = "present" if "present" in said else "excluded" if "excluded" in said else "uncertain"
        if {"present", "excluded"} <= said:
            problems.append(f"The text both reports and denies {ontology.describe(term)}; it counts as present.")
    return findings


def from_lists(ontology: Ontology, lists: Mapping[Status, Collection[int]], problems: list[str]) -> Findings:
    """A term that is listed as both present and excluded is a mistake that we cannot settle, so neither counts."""
    findings: Findings = dict.fromkeys(lists["present"], "present")
    for term in lists["excluded"]:
        if findings.pop(term, None):
            problems.append(f"{ontology.describe(term)} is listed as both present and excluded, and was set aside.")
        else:
            findings[term] = "excluded"
    return findings | {term: "uncertain" for term in lists["uncertain"] if term not in findings}


def consistent(ontology: Ontology, findings: Findings, problems: list[str]) -> Findings:
    """Drop each exclusion of a finding that the patient has a kind of, and put the exclusions last."""
    had: Findings = {term: status for term, status in findings.items() if status != "excluded"}
    if len(had) == len(findings):
        return had
    implied_by = {above: term for term in had for above in ontology.ancestors[term]}
    excluded: Findings = {}
    for term in findings:
        if term in had:
            continue
        if term in implied_by:
            problems.append(
                f"{ontology.describe(term)} is excluded, but {ontology.describe(implied_by[term])} is a kind of it; "
                "the exclusion was set aside."
            )
        else:
            excluded[term] = "excluded"
    return had | excluded


def as_terms(ontology: Ontology, findings: Findings) -> tuple[Term, ...]:
    return tuple(Term(ontology.ids[term], ontology.labels[term], status) for term, status in findings.items())
