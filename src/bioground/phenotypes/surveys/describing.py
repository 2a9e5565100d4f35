"""From the choice of a term to a whole mapping: whom the item is about, and what each answer means."""

import re
from dataclasses import replace

from bioground.files.question import Question, choices_in
from bioground.phenotypes.retrieval.lexicon import PREGNANCY_HISTORY
from bioground.phenotypes.surveys.answer_rules import ANY_OTHER, USUAL_ANSWERS, Rule, effect_of, rule_for, write_rule
from bioground.phenotypes.surveys.candidates import Retriever
from bioground.phenotypes.surveys.offline import Choice
from bioground.phenotypes.surveys.reading import split_option
from bioground.phenotypes.surveys.vocabulary import pattern
from bioground.results import Candidate, Mapping, Releases, Subject

_OF_THE_PREGNANCY = ("HP:0001197", PREGNANCY_HISTORY)
_BUILT_IN_OPTIONS = {"yesno": "1, Yes | 0, No", "truefalse": "1, True | 0, False"}
_IN_PASSING = re.compile(
    r"\b(?:than|from|by|with|to|towards?|around|like|as|about|per|are you)(?: \w+(?:'s)?){0,2} $", re.I
)
_RESPONDENT = re.compile(r"[ -](?:report|rat|question|survey|form|version|observ|proxy|concern|complet)", re.I)
_PICK_ANY = re.compile(r"all that apply|which of|which (?:type|kind)s", re.I)
_ASKS_FOR_FINDINGS = re.compile(
    r"symptom|condition|diagnos|problem|concern|finding|feature|specify|describe|explain|\bother\b|anything else", re.I
)
_ASKS_FOR_MORE = re.compile(
    r"medicat|medicine|drug|therap|treat|surg|\bname|occupation|\bjob|hospital|\btest|vaccin|fear|worr|risk|reason",
    re.I,
)


def describe(question: Question, choice: Choice, retriever: Retriever, releases: Releases) -> Mapping:
    ontology, umls = retriever.reference.ontology, retriever.reference.wording.umls
    term, kind = choice.term, _type_of(question)
    options = question.options or _BUILT_IN_OPTIONS.get(kind, "")
    rule = _rule(question, kind, options, choice, retriever)
    problems = [*question.problems, *choice.problems]
    status = choice.status
    if term is not None and "present" not in rule.values() and "absent" not in rule.values():
        status = "review" if choice.source != "curator" else status
        problems.append("None of its answers is understood, so it gives no finding; say what they mean in `answers`.")
    of_pregnancy = term is not None and any(
        ontology.ids[above] in _OF_THE_PREGNANCY for above in ontology.ancestors[term]
    )
    return Mapping(
        id=question.id,
        section=question.section,
        question=question.text,
        status=status,
        hpo_id=None if term is None else ontology.ids[term],
        label=None if term is None else ontology.labels[term],
        relation=choice.relation,
        confidence=round(choice.confidence, 3),
        reason=choice.reason,
        umls=() if term is None else tuple(umls[term]),
        candidates=tuple(
            Candidate(ontology.ids[t], ontology.labels[t], round(score, 3), tuple(umls[t]))
            for t, score in choice.candidates
        ),
        subject=_subject(question, of_pregnancy),
        answers=write_rule(rule),
        type=kind,
        options=options,
        shown_if=question.shown_if,
        source=choice.source,
        problems=tuple(problems),
        releases=releases if choice.source in ("automatic", "curator") else replace(releases, model=choice.source),
        trace=choice.trace,
    )


def _type_of(question: Question) -> str:
    is_option = not question.type and not question.options and _PICK_ANY.search(split_option(question)[0])
    return "checkbox" if is_option else question.type


def _subject(question: Question, of_pregnancy: bool) -> Subject:
    def names_relative(text: str) -> bool:
        return any(
            not _RESPONDENT.match(text, cue.end())
            and (
                cue[0].lower().startswith("famil")
                or not _IN_PASSING.search(text[max(0, cue.start() - 60) : cue.start()])
            )
            and not (of_pregnancy and cue[0].lower() in ("mother", "mom", "mum", "maternal"))
            for cue in pattern("relative").finditer(text)
        )

    if names_relative(question.text):
        return "family"
    # A heading or an earlier question decides only where the question itself does not say.
    if re.search(r"\b(participant|patient|proband|your (child|baby|son|daughter))\b", question.text, re.I):
        return "patient"
    follows = () if pattern("person").search(question.text) else question.follows
    in_family_form = re.search("family (?:history|hx|health|medical|member)|relative|sibling", question.form, re.I)
    return "family" if in_family_form or any(map(names_relative, (question.section, *follows))) else "patient"


def _rule(question: Question, kind: str, options: str, choice: Choice, retriever: Retriever) -> Rule:
    inverted, has_term = choice.reading.is_inverted, choice.term is not None
    if kind == "checkbox":
        ticked = effect_of(split_option(question)[1], inverted) or ("absent" if inverted else "present")
        return {"Checked": ticked, "Unchecked": "unknown"} if has_term else {}
    asks_for_more = _ASKS_FOR_MORE.search(" ".join([question.text, *question.follows]))
    if labels := [label for _, label in choices_in(options)]:
        rule = rule_for(labels, inverted) if has_term else {}
        # The options of "Main diagnosis" are findings themselves.
        named = [label for label in labels if effect_of(label, False) is None and retriever.extractor.find(label)]
        return rule | dict.fromkeys(
            named if not asks_for_more and _ASKS_FOR_FINDINGS.search(question.text) else (), "text"
        )
    if kind not in ("", "text", "notes", "radio", "dropdown"):
        return {}
    is_open = not asks_for_more and (has_term or _ASKS_FOR_FINDINGS.search(question.text))
    return (rule_for(USUAL_ANSWERS, inverted) if has_term else {}) | ({ANY_OTHER: "text"} if is_open else {})
