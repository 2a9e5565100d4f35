"""The seven nodes of the mapping agent, after GenOMA. Each returns what it changes in the state."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from bioground.files.question import Question, choices_in
from bioground.models.model import Model, together
from bioground.models.requests import fill
from bioground.models.typed import R, Typed, one_of, reply_type
from bioground.phenotypes.agent.terminology import Terminology
from bioground.phenotypes.surveys.candidates import Retriever
from bioground.phenotypes.surveys.offline import Choice

PROMPTS = Path(__file__).with_name("prompts")
NODES = ("mappable", "extract", "fetch", "rewrite", "rank", "validate", "ancestors")
NONE = "none"

_SHOWN, _ANCESTORS_SHOWN = 12, 8
_LATER_TOKENS = 550  # of the requests after the first two, usually
_KINDS = {
    "checkbox": "one option of a tick-all-that-apply question; judge the option, which follows the dash",
    "radio": "a question with one answer among its options",
    "dropdown": "a question with one answer among its options",
    "yesno": "a yes-or-no question",
    "text": "a free-text box; judge what it asks for",
    "notes": "a free-text box; judge what it asks for",
    "slider": "a rating on a scale",
}

Change = dict[str, Any]


@dataclass
class State:
    question: Question
    offline: Choice
    mappable: bool = True
    inverted: bool = False
    searches: tuple[str, ...] = ()
    candidates: tuple[int, ...] = ()
    term: int | None = None
    confidence: float | None = None
    stepped_up: bool = False
    step: str = ""  # what the last node did, for the trace


class Mappable(Typed):
    mappable: bool


class Extracted(Typed):
    term: str
    inverted: bool


class Rewritten(Typed):
    term: str


class Validated(Typed):
    confidence: Annotated[float, Field(ge=0, le=1)]


class Nodes:
    def __init__(
        self,
        models: Mapping[str, Model],
        terminology: Terminology,
        retriever: Retriever,
        off: Collection[str],
        local: bool,
    ) -> None:
        self._models, self._terminology, self._off, self._local = models, terminology, off, local
        self._ontology, self._retriever = retriever.reference.ontology, retriever

    def mappable(self, state: State) -> Change:
        calls = [lambda: self._ask("mappable", state, Mappable)]
        # In a batch the next node's request joins this one, which saves a round.
        if self._models["mappable"].defers and "extract" not in self._off:
            calls.append(lambda: self.extract(state))  # type: ignore[arg-type, return-value]
        mappable = together(calls)[0].mappable
        return {"mappable": mappable, "step": "yes" if mappable else "no"}

    def extract(self, state: State) -> Change:
        found = self._ask("extract", state, Extracted, later_tokens=_LATER_TOKENS)
        return {
            "searches": (found.term,),
            "inverted": found.inverted,
            "step": repr(found.term) + ", inverted" * found.inverted,
        }

    def fetch(self, state: State) -> Change:
        searches = state.searches or (state.offline.reading.topic or state.question.text,)
        found = [] if "fetch" in self._off else self._terminology.search(searches[-1])
        # The offline mapper's own candidates get one chance.
        own = (
            [term for term, _ in state.offline.candidates]
            if (self._local or "fetch" in self._off) and not searches[1:]
            else []
        )
        usable = self._retriever.lexicon.has_term
        merged = (term for term in chain(*zip_longest(found, own)) if term is not None and usable[term])
        candidates = tuple(dict.fromkeys(merged))[:_SHOWN]
        step = "; ".join(self._ontology.labels[term] for term in candidates) or "nothing"
        return {"searches": searches, "candidates": candidates, "term": next(iter(candidates), None), "step": step}

    def rewrite(self, state: State) -> Change:
        words = self._ask("rewrite", state, Rewritten, tried=state.searches).term
        return {"searches": (*state.searches, words), "step": repr(words)}

    def rank(self, state: State) -> Change:
        term = self._choose("rank", state, state.candidates)
        return {"term": term, "step": NONE if term is None else self._ontology.describe(term)}

    def validate(self, state: State) -> Change:
        assert state.term is not None
        definition = self._retriever.reference.wording.definitions[state.term].partition(". ")[0][:300]
        judged = self._ask("validate", state, Validated, label=self._ontology.labels[state.term], definition=definition)
        return {"confidence": judged.confidence, "step": f"{judged.confidence:.2f}"}

    def ancestors(self, state: State) -> Change:
        assert state.term is not None
        usable, below = self._retriever.lexicon.has_term, self._ontology.descendants
        above = {term for term in self._terminology.ancestors(state.term) if usable[term] and term != state.term}
        nearest = sorted(above, key=lambda term: (len(below[term]), term))[:_ANCESTORS_SHOWN]
        term = self._choose("ancestors", state, [state.term, *nearest])
        step = NONE if term is None else self._ontology.describe(term)
        return {"term": term, "stepped_up": term != state.term, "step": step}

    def _choose(self, node: str, state: State, terms: Sequence[int]) -> int | None:
        shown = {self._ontology.ids[term]: self._ontology.labels[term] for term in terms}
        reply: Any = self._ask(node, state, reply_type(hpo_id=one_of([*shown, NONE])), terms=shown.items())
        return None if reply.hpo_id == NONE else self._ontology.numbers[reply.hpo_id]

    def _ask(self, node: str, state: State, kind: type[R], **values: Any) -> R:
        prompt = fill(PROMPTS / f"{node}.j2", item=describe_item(state.question), reply_tokens=15, **values)
        return self._models[node].ask(prompt, kind)


def describe_item(question: Question) -> str:
    options = "; ".join(label for _, label in choices_in(question.options)[:12])
    facts = {"Section": question.section, "Item": question.text, "Kind": _KINDS.get(question.type), "Options": options}
    return "\n".join(f"{name}: {text}" for name, text in facts.items() if text)
