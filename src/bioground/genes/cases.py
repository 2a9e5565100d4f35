"""From a case as the user gave it to its ranking."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from bioground import progress
from bioground.errors import InputError, NoReply
from bioground.files.case import Case, read_sex
from bioground.genes.candidates import listing, resolve_genes
from bioground.genes.inheritance import MODES
from bioground.genes.profile import Profile, SolvedCase
from bioground.genes.ranker import Ranker
from bioground.phenotypes import findings
from bioground.phenotypes.term_lists import TermListReader
from bioground.reference import Reference
from bioground.results import Mention, RankedDisease, RankedGene, Ranking, Status, Term

if TYPE_CHECKING:
    from bioground.models.model import Model
    from bioground.phenotypes.notes import Extractor

UNCERTAIN_WEIGHT = 0.5
_SURE = 0.8  # a mention with this confidence counts in full

_MODE_ABBREVIATIONS = {
    "ad": "autosomal-dominant",
    "ar": "autosomal-recessive",
    "xl": "x-linked",
    "xld": "x-linked-dominant",
    "xlr": "x-linked-recessive",
    "yl": "y-linked",
    "mt": "mitochondrial",
}
_usual_ranker = lru_cache(maxsize=2)(Ranker)


class CaseRanker:
    """Ranks any number of cases under one set of options."""

    def __init__(
        self,
        reference: Reference,
        *,
        top: int | None = 10,
        by: Literal["gene", "disease"] = "gene",
        inheritance: Iterable[str] = (),
        candidates: Sequence[str] | None = None,
        solved: Iterable[Case] | None = None,
        fast: bool = False,
        model: "Model | None" = None,
    ) -> None:
        if top is not None and top < 0:
            raise InputError("top must be a number of genes, or 0 for all")
        if by not in ("gene", "disease"):
            raise InputError(f"results are ranked by gene or by disease, not by {by!r}")
        if model and by == "disease":
            raise InputError("a model suggests genes, so it cannot help to rank by disease")
        self._model, self._fast = model, fast
        self._releases = replace(reference.releases, model=model.name if model else None)
        self._reference, self._top, self._by = reference, top or None, by
        self._modes = [_mode(name) for names in inheritance for name in names.split(",")]
        self._lists = TermListReader(reference, self._find_names)
        self._ranker = _usual_ranker(reference) if solved is None else Ranker(reference, self._learn_from(solved))
        self._shared_problems: list[str] = []
        self._candidates = None if candidates is None else self._rankable(candidates, self._shared_problems)

    def rank(self, case: Case) -> Ranking:
        problems = list(case.problems)
        mentions = tuple(self._extractor.find(case.text)) if case.text else ()
        found = self._findings(case, mentions, problems)
        genes: Sequence[RankedGene] = ()
        diseases: Sequence[RankedDisease] = ()
        terms = findings.as_terms(self._reference.ontology, found)
        if profile := _profile(found, case, problems, self._doubts(case, mentions)):
            genes, diseases = self._ranked(profile, terms, case, problems)
        elif not case.unreadable:
            problems.append(self._why_no_terms(case, mentions, found))
        return Ranking(case.id, terms, tuple(genes), tuple(diseases), mentions, tuple(problems), self._releases)

    @cached_property
    def _extractor(self) -> "Extractor":
        from bioground.phenotypes.tiers import extractor_for

        return extractor_for(self._reference, self._fast, None)

    def _find_names(self, text: str) -> list[Mention]:
        """A list of terms is read by the dictionary alone: a near miss there is reported, not guessed at."""
        from bioground.phenotypes.tiers import extractor_for

        return extractor_for(self._reference, True, None).find(text)

    def _findings(self, case: Case, mentions: Sequence[Mention], problems: list[str]) -> findings.Findings:
        ontology = self._reference.ontology
        lists: dict[Status, list[int]] = {
            "present": self._lists.read(case.hpo_ids, problems),
            "excluded": self._lists.read(case.excluded_hpo_ids, problems),
            "uncertain": self._lists.read(case.uncertain_hpo_ids, problems),
        }
        found = findings.from_lists(ontology, lists, problems)
        for term, status in findings.from_mentions(ontology, mentions, problems).items():
            if found.setdefault(term, status) != status:
                problems.append(
                    f"{ontology.describe(term)} is {status} in the text, but counts as listed: {found[term]}."
                )
        return findings.consistent(ontology, found, problems)

    def _doubts(self, case: Case, mentions: Sequence[Mention]) -> dict[int, float]:
        """The weight of each term that only the text gives, from its surest mention."""
        numbers, weights = self._reference.ontology.numbers, dict[int, float]()
        for mention in mentions:
            if mention.confidence is not None and mention.status != "excluded" and mention.subject == "patient":
                term = numbers[mention.hpo_id]
                weights[term] = max(weights.get(term, 0), min(1, mention.confidence / _SURE))
        listed = self._lists.read(case.hpo_ids, []) if weights else ()
        return {term: weight for term, weight in weights.items() if term not in listed}

    def _ranked(
        self, profile: Profile, terms: Sequence[Term], case: Case, problems: list[str]
    ) -> tuple[list[RankedGene], list[RankedDisease]]:
        problems += self._shared_problems
        candidates = self._candidates
        if case.candidate_genes:
            own = self._rankable(case.candidate_genes, problems)
            if candidates is not None and (outside := sorted(own - candidates)):
                problems.append(
                    f"These candidates are not in the list for all cases, and are not ranked: {listing(outside)}."
                )
            candidates = own if candidates is None else own & candidates
        suggested = self._suggested(profile, terms, case, candidates or (), problems)
        genes = self._ranker.rank_genes(
            profile, self._top, inheritance=self._modes, candidates=candidates, suggested=suggested
        )
        diseases = []
        if self._by == "disease":
            diseases = self._ranker.rank_diseases(profile, self._top, inheritance=self._modes, candidates=candidates)
        shown: Sequence[RankedGene | RankedDisease] = diseases or genes
        if not shown:
            problems.append(
                "Nothing is ranked: no annotated gene is left among these candidates and inheritance modes."
            )
        elif not any(evidence.match != "conflict" for candidate in shown for evidence in candidate.evidence):
            problems.append("None of these explains any of the patient's terms, so their order means little.")
        return genes, diseases

    def _suggested(
        self, profile: Profile, terms: Sequence[Term], case: Case, candidates: Collection[str], problems: list[str]
    ) -> dict[str, list[str]]:
        lists = {"suggested_genes": case.suggested_genes} if case.suggested_genes else {}
        if lists and self._by == "disease":
            problems.append("Suggested genes play no part in the order of diseases.")
        if self._model:
            from bioground.genes.suggesting import suggest

            try:
                lists[self._model.name] = suggest(self._model, terms, profile.sex, case.text, candidates)
            except NoReply as error:
                problems.append(f"The model gave no genes, so it plays no part in this ranking: {error}.")
        suggested = {}
        for source, names in lists.items():
            messages: list[str] = []
            suggested[source] = resolve_genes(self._reference.hgnc, names, messages)
            problems += (f"From {source}: {message}" for message in messages)
        return suggested

    def _rankable(self, names: Sequence[str], problems: list[str]) -> set[str]:
        symbols = resolve_genes(self._reference.hgnc, names, problems)
        if silent := [symbol for symbol in symbols if symbol not in self._ranker.symbols]:
            version = self._reference.ontology.version
            problems.append(
                f"These candidates have no annotations in HPO {version}, so cannot be ranked "
                f"unless they are suggested: {listing(silent)}."
            )
        return set(symbols)

    def _why_no_terms(self, case: Case, mentions: Sequence[Mention], found: findings.Findings) -> str:
        if found or mentions:
            return "No genes are ranked: every finding is excluded or a relative's, and one must be present."
        if case.text.strip():
            advice = self._lists.disease_advice(case.text) if len(case.text) < 200 else None
            return f"No genes are ranked: {advice or 'no phenotype was found in the text.'}"
        if case.hpo_ids or case.excluded_hpo_ids or case.uncertain_hpo_ids:
            return "No genes are ranked: none of the terms can be used."
        return "No genes are ranked: the case has no terms and no text."

    def _learn_from(self, cases: Iterable[Case]) -> list[SolvedCase]:
        solved, skipped, altered = [], [], []
        for case in cases:
            problems: list[str] = []
            symbols = resolve_genes(self._reference.hgnc, case.causal_genes, problems)
            found = self._findings(case, self._extractor.find(case.text) if case.text else (), problems)
            if symbols and (profile := _profile(found, case, problems, {})):
                solved += [SolvedCase(case.id, symbol, profile) for symbol in symbols]
                altered += [case.id] if problems else []
            else:
                skipped.append(case.id)
            for problem in problems:
                progress.log.info(f"Solved case {case.id}: {problem}")
        if not solved:
            raise InputError("none of the solved cases has both a known `gene` and usable `hpo_ids`")
        if skipped:
            progress.log.warning(
                f"Solved cases with no known gene or no usable term were left out: {listing(skipped)}."
            )
        if altered:
            progress.log.warning(
                f"{len(altered):,} solved cases had a term or gene replaced or set aside; --verbose lists them."
            )
        return solved


def _profile(found: findings.Findings, case: Case, problems: list[str], weights: dict[int, float]) -> Profile | None:
    present = {
        term: weights.get(term, 1) * (1.0 if status == "present" else UNCERTAIN_WEIGHT)
        for term, status in found.items()
        if status != "excluded"
    }
    sex, messages = read_sex(case.sex)
    problems += messages
    return Profile(present, tuple(term for term in found if term not in present), sex) if present else None


def _mode(name: str) -> str:
    key = "-".join(name.lower().replace("_", " ").split()).removesuffix("-inheritance")
    key = _MODE_ABBREVIATIONS.get(key, key)
    if key not in MODES:
        raise InputError(f"{name!r} is not a mode of inheritance; use {', '.join(MODES)}")
    return key
