"""Finds what a question is about: its topic, apart from its frame, its explanations and its examples."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from bioground.files.question import Question
from bioground.phenotypes.notes import phrase_keys
from bioground.phenotypes.surveys import vocabulary
from bioground.phenotypes.surveys.answer_rules import meaning_of
from bioground.phenotypes.surveys.vocabulary import pattern

_LONGEST_QUESTION = 600
_MOST_PARTS = 6
_NUMBERING = re.compile(r"^\s*(?:(?:Q|Question )?\d+[a-z]?(?:\.\d+)*[.):]|\(?[a-z][.)])\s+|^[\s.*•-]+")
_OPTION = re.compile(r"(.*[^\s-])(?:\s+[-–—]+\s+|\s*\(choice=(?=.*\)$))(.+)|(.+[?:])\s+([^?]+[^?.])")
_BRACKETS = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_PERIOD = re.compile(
    r"\b(?:(?:in|during|over|within|for) )?(?:the )?(?:past|last|previous) (?:\w+ ){0,2}?"
    r"(?:hour|day|week|month|year)s?\b"
    r"|\bsince (?:the|your) last \w+|\b(?:this|last) (?:week|month|year|night)\b|\bright now\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"\?|^(?:ha(?:s|ve)|do(?:es)?|did|is|are|was|were|can|how|i|my)\b", re.IGNORECASE)
_ABILITY = re.compile(r"^(?:can|could) (?!not\b)", re.IGNORECASE)
_DENIAL = re.compile(r"^(?:no|free (?:of|from)|absence of|without|never)\b(?! longer)|[ -]free$", re.IGNORECASE)
_DANGLING = re.compile(r"(?: (?:has|have|does|do|did|is|are|was|were|been|experienced|to|of|with))+$", re.IGNORECASE)
_LIST_MARK = re.compile(r"\s*(?:[,;]\s*(?:and/or|and|or)\b|\b(?:and/or|and|or)\b|[,;+&/])\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reading:
    topic: str
    whole: str = ""  # the topic with all that explains it
    stem: str = ""  # the topic of the question that an option belongs to
    section: str = ""
    glosses: tuple[str, ...] = ()  # other words for the topic
    examples: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()  # of a topic that may name several findings
    site: str = ""  # of a vague topic: "liver" in "liver problems"
    is_sentence: bool = False
    is_inverted: bool = False  # "yes" means that all is well
    is_narrowed: bool = False  # it asks for less than the whole finding: "other", "in the past week"


def split_option(question: Question) -> tuple[str, str]:
    """The stem and the option. A question that stands alone has no stem."""
    text = " ".join(unicodedata.normalize("NFKC", question.text[:_LONGEST_QUESTION]).replace("’", "'").split())
    if question.option and question.text.endswith(f" - {question.option}"):
        return question.text.removesuffix(f" - {question.option}")[:_LONGEST_QUESTION], question.option[
            :_LONGEST_QUESTION
        ]
    # A dash or colon inside brackets divides nothing.
    masked = text if "(choice=" in text else _BRACKETS.sub(lambda inside: "_" * len(inside[0]), text)
    if not (found := _OPTION.fullmatch(masked)):
        return "", text
    stem, option = (text[slice(*found.span(group))] for group in ((1, 2) if found[1] else (3, 4)))
    if not _without_frame(_BRACKETS.sub("", option)) and option.startswith(("(", "[")):
        return "", text
    return stem, option.removesuffix(")") if "(choice=" in text else option


def read_question(question: Question, is_name: Callable[[str], bool]) -> Reading:
    """`is_name` tells whether some words name a term as they stand, and so must not be taken apart."""
    stem, text = split_option(question)
    section = _spelt_out(_without_frame(_BRACKETS.sub(" ", question.section[-_LONGEST_QUESTION:])))
    narrowed = bool(_PERIOD.search(f"{question.section} {stem}") or pattern("narrowing").search(f"{section} {stem}"))
    if stem and (meaning_of(text) or not _without_frame(text) or text.lower() in ("any", "general")):
        # In "Asthma - Current" the option is an answer, and the stem is the finding.
        narrowed, stem, text = narrowed or text.lower() not in ("yes", "ever", "never", "no", "any"), "", stem
    reading = _read(text, is_name)
    about = _read(stem, is_name) if stem else Reading("")
    if about.topic and (reading.is_inverted or reading.topic.lower() == "abnormal") and not is_name(reading.topic):
        reading = replace(reading, topic=f"{reading.topic} {about.site or about.topic}")
    reading = replace(
        reading, stem=about.site or about.topic, section=section, is_narrowed=narrowed or reading.is_narrowed
    )
    return _completed(reading, is_name)


def organs_in(section: str) -> list[str]:
    organs = (_tidy(pattern("vague").sub(" ", organ)) for organ in re.split("[/,&]| and ", section))
    return [organ for organ in organs if organ][:3] if len(section) < 60 else []


def _completed(reading: Reading, is_name: Callable[[str], bool]) -> Reading:
    """A topic may leave its organ to the heading, and all the rest to its examples."""
    organs = [reading.stem] if reading.stem else organs_in(reading.section)
    if not _tidy(pattern("vague").sub(" ", reading.topic)):
        if len(reading.examples) > 1:
            return replace(reading, topic=" or ".join(reading.examples), parts=reading.examples)
        if len(organs) == 1 and reading.topic:
            return replace(reading, topic=f"{organs[0]} {reading.topic}", site=organs[0])
        return replace(reading, topic="".join(reading.examples))
    own = set(phrase_keys(reading.topic))
    placed = [f"{organ} {reading.topic}" for organ in organs if own.isdisjoint(phrase_keys(organ))]
    if len(placed := [topic for topic in placed if is_name(topic)]) == 1:
        return replace(reading, topic=placed[0], whole=reading.whole.replace(reading.topic, placed[0]), parts=())
    return reading


def _read(text: str, is_name: Callable[[str], bool]) -> Reading:
    text = _NUMBERING.sub("", text).replace("(s)", "s")
    main, asides = _set_aside(text)
    is_sentence = bool(_SENTENCE.search(main))
    main, periods = _PERIOD.subn(" ", main)
    topic = _tidy(main) if is_name(main) and not is_sentence else _without_frame(main, is_name)
    narrowed = bool(periods) or (not is_name(main) and _narrows(main, topic, is_name))
    inverted = False
    if not is_name(topic):
        topic, inverted = _turned_round(_spelt_out(_tidy(pattern("dropped narrowing").sub(" ", topic))))
    glosses, examples = _sort_asides(asides)
    site = (
        ""
        if (bare := _tidy(pattern("vague", after=r"(?: (?:with|in|of|affecting)\b)?").sub(" ", topic))) == topic
        else bare
    )
    return Reading(
        topic=topic,
        whole=" ".join([topic, *(f"({_without_frame(aside)})" for aside in asides if _without_frame(aside))]),
        glosses=glosses,
        examples=examples,
        parts=_parts(topic),
        site=_without_frame(site),
        is_sentence=is_sentence,
        is_inverted=inverted,
        is_narrowed=narrowed or any(re.search(r"\d+ \w|[<>]", aside) for aside in asides),
    )


def _narrows(text: str, topic: str, is_name: Callable[[str], bool]) -> bool:
    """A word such as "severe" narrows nothing where it belongs to the term's own name."""
    return bool(pattern("narrowing").search(text.replace(topic, " ") if is_name(topic) else text))


def _set_aside(text: str) -> tuple[str, list[str]]:
    """The text itself, and what stands in brackets, after "such as" or in a later sentence."""
    asides = [found[1] or found[2] or "" for found in _BRACKETS.finditer(text)]
    main = _BRACKETS.sub(" ", text)
    if "?" in main.rstrip(" ?"):
        main, _, later = main.partition("?")
        main, asides = f"{main}?", [*asides, later]
    # "Like" gives examples only after a comma; "feel like vomiting" does not.
    cues = (cue for kind in ("examples", "gloss") for cue in pattern(kind, before=r"(?<=[ ,])").finditer(main))
    if starts := [
        cue.start() for cue in cues if cue[0].lower() != "like" or main[: cue.start()].rstrip().endswith(",")
    ]:
        main, asides = main[: min(starts)] + "?" * ("?" in main), [*asides, main[min(starts) :]]
    return main, asides


def _sort_asides(asides: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    glosses: list[str] = []
    examples: list[str] = []
    for aside in asides:
        listed, cues = pattern("examples").subn(" ", pattern("gloss").sub(" ", aside))
        items = [item for piece in _LIST_MARK.split(listed) if (item := _spelt_out(_without_frame(piece)))]
        (examples if cues or len(items) > 1 else glosses).extend(item for item in items if item != "etc")
    return tuple(glosses[:2]), tuple(examples[:_MOST_PARTS])


def _parts(topic: str) -> tuple[str, ...]:
    """The items of a list, each with the words that it shares: "renal cysts or stones" has "renal stones"."""
    items = [words for piece in _LIST_MARK.split(topic) if (words := _without_frame(piece).split())][:_MOST_PARTS]
    if len(items) < 2:
        return ()
    head, tail = items[0][:-1], items[-1][1:]
    return tuple(
        " ".join(
            words if len(words) > 1 else [*(head if number else []), *words, *(tail if words != items[-1] else [])]
        )
        for number, words in enumerate(items)
    )


def _turned_round(topic: str) -> tuple[str, bool]:
    """For a question that asks whether all is well, the finding that "no" would report."""
    if _DENIAL.search(topic):
        return _without_frame(_DENIAL.sub(" ", topic)), True
    if re.search(r"\b(?:not|than|above|below|outside|beyond|unable)\b|n't\b", topic, re.IGNORECASE):
        return topic, False
    turned = vocabulary.replace_pairs("well", _ABILITY.sub("able to ", topic))
    turned = re.sub(r"^(.+) (?:well|within abnormal limits)$", r"poor \1", turned)
    return re.sub(r"^(.+) abnormal$", r"abnormal \1", turned), turned != topic


def _without_frame(text: str, is_name: Callable[[str], bool] = lambda _: False) -> str:
    text = _tidy(pattern("person", after=r"(?:'s?(?!\w))?").sub(_unless_numeral, pattern("padding").sub(" ", text)))
    while (opening := pattern("opening").match(text) or pattern("dropped narrowing").match(text)) and not is_name(text):
        text = _tidy(text[opening.end() :])
    return _DANGLING.sub("", text)


def _unless_numeral(person: re.Match[str]) -> str:
    """The "I" of "type I diabetes" is no person."""
    return person[0] if person[0] == "I" and re.search(r"\w $", person.string[: person.start()]) else " "


def _spelt_out(text: str) -> str:
    return vocabulary.replace_pairs("spelt out", text).replace(". ", " ")


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(" ,.:;?!-–—*'\"")
