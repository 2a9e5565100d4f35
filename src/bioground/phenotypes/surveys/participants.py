"""Applies a mapping to answers, and gathers each participant's terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bioground import progress
from bioground.files.case import read_sex
from bioground.files.inputs import InputFile
from bioground.files.question import Question, choices_in
from bioground.files.records import Record, RecordReader
from bioground.phenotypes import findings
from bioground.phenotypes.notes import Extractor
from bioground.phenotypes.surveys.answer_rules import ANY_OTHER, Effect, answer_key, meaning_of, opening_of, read_rule
from bioground.phenotypes.surveys.branching import is_hidden
from bioground.reference import Reference
from bioground.results import Answer, Mapping, Participant, Releases, Sex, Status

_SHORT_FORMS = {"y": "yes", "true": "yes", "present": "yes", "n": "no", "false": "no", "absent": "no", "none": "no"}
# An answer that a rule does not list follows the usual one that it is like.
_USUAL = {"present": "often", "absent": "never", "well": "normal", "amiss": "abnormal"}
_BINARY = {"1": "Yes", "0": "No"}


class _Item:
    def __init__(self, mapping: Mapping, include_review: bool) -> None:
        self.mapping = mapping
        self.labels = {code.casefold(): label for code, label in choices_in(mapping.options)}
        self.codes = {answer_key(label): code for code, label in choices_in(mapping.options)}
        self.rule = {answer_key(answer): effect for answer, effect in read_rule(mapping.answers).items()}
        self.gives_term = bool(mapping.hpo_id) and (mapping.status == "mapped" or include_review)
        self.is_read = mapping.subject == "patient" and (self.gives_term or "text" in self.rule.values())
        self.numbers_seen: set[str] = set()

    def label(self, answer: str, coded: bool) -> str:
        if not self.labels:
            # 1 and 2 may be either way round, so numbers mean yes and no only where the column has no others.
            return _BINARY[answer] if answer in _BINARY and self._is_binary and answer not in self.rule else answer
        return self.labels.get(answer.casefold(), answer) if coded or answer_key(answer) not in self.codes else answer

    def effect(self, label: str) -> Effect | None:
        opening = answer_key(opening_of(label))
        for key in (answer_key(label), self.codes.get(answer_key(label)), opening, _SHORT_FORMS.get(opening)):
            if key in self.rule:
                return self.rule[key]
        meaning = meaning_of(opening_of(label))
        if meaning in _USUAL and not self.labels and _USUAL[meaning] in self.rule:
            return self.rule[_USUAL[meaning]]
        return "unknown" if meaning == "unknown" else self.rule.get(ANY_OTHER)

    @property
    def _is_binary(self) -> bool:
        return self.numbers_seen <= _BINARY.keys()


@dataclass(slots=True)
class _Gathered:
    answers: dict[tuple[str, Status, str], Answer] = field(default_factory=dict)  # the first for each term and item
    sexes: set[Sex] = field(default_factory=set)
    problems: dict[str, None] = field(default_factory=dict)


class Phenotyper:
    def __init__(self, reference: Reference, mappings: Sequence[Mapping], include_review: bool) -> None:
        self._ontology, self._extractor = reference.ontology, Extractor(reference)
        self._items = [_Item(mapping, include_review) for mapping in mappings]
        self._by_id = {mapping.id.casefold(): number for number, mapping in enumerate(mappings)}

    def participants(
        self, files: Sequence[InputFile], id_column: str | None, sheet: str | None
    ) -> Iterator[Participant]:
        """In the order in which they first appear. All files are read before the first is given."""
        questions = [Question(id=i.mapping.id, text=i.mapping.question, type=i.mapping.type) for i in self._items]
        reader, people = RecordReader(questions, id_column, sheet), defaultdict[str, _Gathered](_Gathered)
        for file in files:
            coded = self._survey_values(reader.read(file))
            for record in reader.read(file):
                self._gather(record, coded, people[record.participant])
        self._warn_of_unused(reader.seen)
        return (self._settle(name, gathered) for name, gathered in people.items())

    def _survey_values(self, records: Iterator[Record]) -> bool:
        """Note the numbers in each column, and tell whether the file has codes and not labels.

        It matters for options such as "1, 0 | 2, 1", where a value could be either.
        """
        for item in self._items:
            item.numbers_seen.clear()
        votes = 0
        for record in records:
            for number, answer in record.answers.items():
                item = self._items[number]
                if item.labels:
                    votes += (answer.casefold() in item.labels) - (answer_key(answer) in item.codes)
                elif len(answer) == 1 and answer.isdigit():
                    item.numbers_seen.add(answer)
        return votes >= 0

    def _gather(self, record: Record, coded: bool, person: _Gathered) -> None:
        sex_item, sex_answer = record.sex
        sex, messages = read_sex(sex_answer if sex_item is None else self._items[sex_item].label(sex_answer, coded))
        person.sexes.update([sex] if sex else [])
        person.problems |= dict.fromkeys(messages)

        def code_of(name: str) -> str | None:
            number = self._by_id.get(name.casefold())
            if number is None or (answer := record.answers.get(number)) is None:
                return None
            item = self._items[number]
            if item.mapping.type == "checkbox":
                return "1" if answer == "Checked" else "0"
            return item.codes.get(answer_key(item.label(answer, coded))) if item.labels else answer

        for number, answer in record.answers.items():
            item = self._items[number]
            if not item.is_read:
                continue
            label, mapping = item.label(answer, coded), item.mapping
            said = list(self._terms(item, label, person))
            if said and mapping.shown_if and is_hidden(mapping.shown_if, code_of):
                person.problems[f"{mapping.id} has the answer {label!r}, but was hidden; it is not used."] = None
                continue
            for hpo_id, status in said:
                name = self._ontology.labels[self._ontology.numbers[hpo_id]]
                found = Answer(
                    hpo_id, name, status, mapping.id, mapping.question, label, record.row.file, record.row.number
                )
                person.answers.setdefault((hpo_id, status, mapping.id), found)

    def _terms(self, item: _Item, label: str, person: _Gathered) -> Iterator[tuple[str, Status]]:
        effect, mapping = item.effect(label), item.mapping
        # "Yes, and tremor too" is an answer and a note.
        is_text = effect == "text" or (item.rule.get(ANY_OTHER) == "text" and opening_of(label) != label)
        mentions = self._extractor.find(label) if is_text else []
        yield from ((mention.hpo_id, mention.status) for mention in mentions if mention.subject == "patient")
        if not item.gives_term or not mapping.hpo_id:
            return
        if effect == "present" and mapping.relation in ("exact", "close", "broader"):
            yield mapping.hpo_id, "present"
        elif effect == "absent" and mapping.relation in ("exact", "narrower"):
            yield mapping.hpo_id, "excluded"
        elif effect in (None, "text") and not mentions:
            person.problems[f"The answer {label[:80]!r} to {mapping.id} was not understood; add it to `answers`."] = (
                None
            )

    def _settle(self, name: str, person: _Gathered) -> Participant:
        ontology, problems = self._ontology, list(person.problems)
        by_term: dict[int, dict[Status, Answer]] = defaultdict(dict)
        for answer in person.answers.values():
            by_term[ontology.numbers[answer.hpo_id]].setdefault(answer.status, answer)
        found: findings.Findings = {}
        for term, said in by_term.items():
            found[term] = "present" if "present" in said else "excluded" if "excluded" in said else "uncertain"
            if "present" in said and "excluded" in said:
                yes, no = (f"{said[s].item}, row {said[s].row}" for s in ("present", "excluded"))
                problems.append(
                    f"{ontology.describe(term)} is both reported ({yes}) and denied ({no}); it counts as present."
                )
        found = findings.consistent(ontology, found, problems)
        if len(person.sexes) > 1:
            problems.append("The rows disagree about the sex, so it is left out.")

        def ids(wanted: Status) -> tuple[str, ...]:
            return tuple(ontology.ids[term] for term, status in found.items() if status == wanted)

        sex = next(iter(person.sexes)) if len(person.sexes) == 1 else None
        lists = ids("present"), ids("excluded"), ids("uncertain")
        return Participant(
            name, sex, *lists, tuple(person.answers.values()), tuple(problems), Releases(ontology.version)
        )

    def _warn_of_unused(self, seen: set[int]) -> None:
        with_terms = [(number, item) for number, item in enumerate(self._items) if item.mapping.hpo_id]
        groups = {
            "are still marked review, and are left out; --include-review uses them": [
                item for number, item in with_terms if not item.gives_term and number in seen
            ],
            "are about relatives, and are left out": [
                item for number, item in with_terms if item.mapping.subject == "family" and number in seen
            ],
            "have no column among the answers": [item for number, item in with_terms if number not in seen],
        }
        for fate, items in groups.items():
            if items:
                names = ", ".join(item.mapping.id for item in items[:10]) + ", ..." * (len(items) > 10)
                progress.log.warning(f"{len(items):,} of the mapping's items {fate}: {names}")
