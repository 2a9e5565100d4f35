"""Decides whether a question asks about a phenotype at all."""

import re
from functools import cached_property

import numpy as np

from bioground.files.question import Question, choices_in
from bioground.models.embedding import Vectors
from bioground.phenotypes.notes import phrase_keys
from bioground.phenotypes.surveys import vocabulary
from bioground.phenotypes.surveys.answer_rules import effect_of, meaning_of
from bioground.phenotypes.surveys.candidates import Retriever, Views
from bioground.phenotypes.surveys.reading import Reading, read_question, split_option

_NOT_ASKED = {
    "descriptive": "It is a note to the reader, not a question.",
    "calc": "It is a calculated field.",
    "file": "It is an upload.",
    "sql": "It is a look-up in a database.",
    "identifier": "It is marked as an identifier.",
    "date": "It asks for a date or a time.",
    "number": "It asks for a number.",
    "contact": "It asks for contact details.",
}
_DETAIL = re.compile(
    r"^\W*(?:if \w+,? )?(?:when|where|who|why|(?:at|by|since|from) what age|how (?:old|long|many (?:years|months))"
    r"|(?:what (?:is|was) the )?(?:age|date|year) (?:at|of|when)|what (?:age|year))\b(?![^?]*,)",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"^\W*(?:what|which|how (?:many|did|do|does|was|were|is|are|would|far))\b", re.IGNORECASE)
_ITEM_CODE = re.compile(r"[A-Za-z]{2,8}[ -]?\d{1,3}[a-z]?")
_NEIGHBOURS = 3


def ruled_out(question: Question) -> str | None:
    """The reason, if the kind of item alone shows that it has no term."""
    stem, option = split_option(question)
    if not re.search(r"[^\W\d_]{2}", option) or _ITEM_CODE.fullmatch(option if not stem else ""):
        return "It has no words, or only an item's code."
    if question.type in _NOT_ASKED:
        return _NOT_ASKED[question.type]
    bare = re.sub(r"\(.*\)|[,:]? (?:please )?(?:specify|describe|explain).*", "", option, flags=re.IGNORECASE)
    meaning = meaning_of(bare)
    # Under a list of findings no such option names one; under one finding, "Never" and "Past" are its answers.
    is_list = not stem or bool(re.search(r"\b(which|what|following|these|all that apply)\b", stem, re.IGNORECASE))
    if (meaning == "unknown" and (question.option or "?" in stem or "other" not in bare.lower())) or (
        meaning and is_list
    ):
        return f"The option {option!r} names no finding."
    if _DETAIL.match(stem or option) and not stem.lower().startswith("where"):
        return "It asks for a detail, such as a time or a place, and not whether there is a finding."
    return None


def has_other_answers(question: Question) -> bool:
    """Whether the options are neither yes and no, nor a scale."""
    labels = [label for _, label in choices_in(question.options)]
    return bool(labels) and not any(
        effect_of(label, False) in ("present", "absent") or label[0].isdigit() for label in labels
    )


def example_questions(kind: str) -> list[str]:
    text = (vocabulary.FOLDER / "examples.txt").read_text(encoding="utf-8")
    return text.partition(f"[{kind}]\n")[2].partition("\n\n")[0].splitlines()


class Screen:
    def __init__(self, retriever: Retriever) -> None:
        self._retriever, self._space = retriever, retriever.space

    def features(self, question: Question, reading: Reading, unseen: bool = False) -> dict[str, float]:
        """`unseen` hides the question from among the examples, for fitting."""
        retriever, views = self._retriever, Views.of(reading)
        phrases = [*views.topic, *views.glosses, *views.with_stem, *reading.examples[:2]]
        stem, text = split_option(question)
        mentioned = retriever.mentioned(reading)
        features = {
            "constant": 1.0,
            "named": any(map(retriever.named, phrases)),
            "mentioned": max(mentioned.values(), default=0),
            "any_mention": bool(retriever.extractor.find(text)),
            "overlap": max(retriever.lexicon.similarity(phrase).max() for phrase in phrases),
            "vague": bool(reading.site),
            "procedure": not vocabulary.keys("procedure").isdisjoint(phrase_keys(reading.topic)),
            "stem_procedure": not vocabulary.keys("procedure").isdisjoint(phrase_keys(reading.stem)),
            "open_question": bool(_OPEN_QUESTION.match(text)),
            "sentence": reading.is_sentence,
        }
        if self._space:
            features["nearest_name"] = max(self._space.similarity(phrase).max() for phrase in phrases)
            features["nearest_definition"] = self._space.to_definitions(phrases[0]).max()
            features |= self._likeness(f"{reading.whole} {reading.stem}".strip(), f"{stem} {text}".strip(), unseen)
        return {name: float(value) for name, value in features.items()}

    def _likeness(self, topic: str, text: str, unseen: bool) -> dict[str, float]:
        assert self._space
        features = {}
        for kind, (topics, texts) in self._examples.items():
            for view, cosines in (
                ("topic", topics @ self._space.vector(topic)),
                ("text", texts @ self._space.vector(text)),
            ):
                nearest = np.sort(cosines[cosines < 0.999] if unseen else cosines)[-_NEIGHBOURS:]
                features[f"{view}_like_{kind}"] = (nearest.mean() + nearest[-1]) / 2
        return features

    @cached_property
    def _examples(self) -> dict[str, tuple[Vectors, Vectors]]:
        assert self._space
        examples = {}
        for kind in ("other", "finding"):
            texts = example_questions(kind)
            topics = [read_question(Question(text=text), self._retriever.is_name).whole for text in texts]
            examples[kind] = self._space.vectors(topics), self._space.vectors(texts)
        return examples
