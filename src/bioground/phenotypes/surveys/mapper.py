"""Maps survey items, with a curator's decisions taking the place of the automatic ones."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from bioground.files.question import Question
from bioground.phenotypes.retrieval import open_space
from bioground.phenotypes.surveys.answer_rules import answer_key, read_rule, write_rule
from bioground.phenotypes.surveys.checking import relation_of
from bioground.phenotypes.surveys.decisions import Decision
from bioground.phenotypes.surveys.describing import describe
from bioground.phenotypes.surveys.offline import Choice, OfflineMapper
from bioground.reference import Reference
from bioground.reference.names import plain
from bioground.results import Mapping, Releases

if TYPE_CHECKING:
    from bioground.phenotypes.agent.graph import Agent


class Mapper:
    def __init__(self, reference: Reference, *, fast: bool = False, embedder: str | None = None) -> None:
        space, self._problems = (None, ()) if fast else open_space(reference, embedder)
        self.offline = OfflineMapper(reference, space)
        self.releases = Releases(reference.ontology.version, embedder=space.name if space else None)

    def describe(self, question: Question, choice: Choice) -> Mapping:
        choice = replace(choice, problems=(*self._problems, *choice.problems))
        return describe(question, choice, self.offline.retriever, self.releases)

    def map(self, question: Question, curated: "Curated | None" = None, agent: "Agent | None" = None) -> Mapping:
        choice = self.offline.choose(question)
        decision = curated.decision_for(question) if curated else None
        if agent and (not decision or decision.is_open) and agent.wants(question, choice):
            choice = agent.choose(question, choice)
        return self.as_decided(question, decision, choice) if decision else self.describe(question, choice)

    def as_decided(self, question: Question, decision: Decision, automatic: Choice | None = None) -> Mapping:
        """The decision, with what it leaves open filled in as `map` would."""
        reading, term = self.offline.read(question), decision.term
        others = dict(automatic.candidates) if automatic else {}
        choice = Choice(
            decision.status,
            1.0 if decision.status != "review" else 0.5,
            "The curated file says so.",
            reading,
            term,
            None if term is None else decision.relation or relation_of(reading, term, self.offline.retriever),
            tuple(({} if term is None else {term: 0.0} | others).items())[:10],
            "curator",
            decision.problems,
        )
        if automatic and term is not None and term == automatic.term and not decision.relation:
            choice = replace(choice, relation=automatic.relation)
        # A row that nobody changed is not the curator's work, and an undecided one is decided afresh.
        same = automatic and (automatic.status, automatic.term, automatic.relation) == (
            choice.status,
            term,
            choice.relation,
        )
        if automatic and (decision.is_open or (same and not decision.by_curator)):
            choice = replace(automatic, problems=(*automatic.problems, *decision.problems))
        elif automatic and decision.model and not decision.by_curator:
            choice = replace(choice, source=decision.model, reason="The curated file has the model's choice.")
        mapping = self.describe(question, choice)
        rule = read_rule(mapping.answers)
        if decision.rule is not None and (decision.rule.keys() != {"*"} or term is None):
            # The curator's rule stands whole; only options that the survey has gained since are added.
            known = {answer_key(answer) for answer in decision.rule}
            gained = mapping.options != decision.question.options
            rule = decision.rule | {a: e for a, e in rule.items() if gained and answer_key(a) not in known}
        else:
            rule |= decision.rule or {}
        return replace(mapping, answers=write_rule(rule), subject=decision.subject or mapping.subject)


class Curated:
    """Finds the decision for an item, also in a later version of the survey."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._by_wording: dict[str, list[Decision]] = defaultdict(list)
        self._by_id: dict[str, Decision] = {}
        for decision in decisions:
            self._by_wording[_wording(decision.question.text)].append(decision)
            self._by_id[decision.question.id.casefold()] = decision

    def decision_for(self, question: Question) -> Decision | None:
        same_id = self._by_id.get(question.id.casefold())
        if same_id and not same_id.question.text:
            return same_id
        alike = self._by_wording.get(_wording(question.text), []) if question.text else []
        # "Pain" under Eyes is not "Pain" under Joints.
        placed = [d for d in alike if not d.question.section or plain(d.question.section) == plain(question.section)]
        has_own_id = same_id is not None and not question.id.rpartition(":")[2].isdigit()
        if same_id and (same_id in placed or (has_own_id and same_id in alike)):
            return same_id
        if len({(d.status, d.term, d.subject) for d in placed}) == 1:
            return placed[0]
        earlier = same_id if has_own_id else alike[0] if len(alike) == 1 else None
        if earlier is None or earlier.term is None or earlier.status != "mapped":
            return None
        # Whom it is about and what "yes" means may have changed with the words.
        was = " / ".join(filter(None, (earlier.question.section, earlier.question.text)))
        note = f"The curated term was chosen for {was!r}; check that it still fits."
        return Decision(question, "review", earlier.term, None, None, None, True, (note,))


def _wording(text: str) -> str:
    return answer_key(text.lstrip("0123456789.) ") if text[:1].isdigit() and ". " in text[:5] else text)
