"""Has a model read a note. Each finding must quote the note, and gets its term from among real candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from bioground.errors import NoReply
from bioground.models.model import Model, together
from bioground.models.requests import fill
from bioground.models.typed import Typed, one_of, reply_type
from bioground.phenotypes.agent.nodes import NONE, PROMPTS
from bioground.phenotypes.agent.terminology import LocalIndex
from bioground.phenotypes.notes.tokens import passages
from bioground.phenotypes.surveys.offline import OfflineMapper
from bioground.quotes import Searchable
from bioground.results import Mention, Status, Subject

_PIECE = 3000  # characters
_SHOWN, _GROUNDED_AT_ONCE = 8, 15
_LONGEST_QUOTE = 300


class Finding(Typed):
    quote: str
    term: str
    status: Status
    subject: Subject


class Findings(Typed):
    findings: Annotated[list[Finding], Field(max_length=120)]


class NoteReader:
    def __init__(self, mapper: OfflineMapper, model: Model) -> None:
        self._model, self._index, self._retriever = model, LocalIndex(mapper), mapper.retriever
        self._ontology = mapper.retriever.reference.ontology

    def read(self, text: str, offline: Sequence[Mention], nested: bool, problems: list[str]) -> list[Mention]:
        pieces = [(offset, piece) for offset, piece in passages(text, _PIECE) if piece.strip()]
        found = together([partial(self._read_piece, offset, piece, problems) for offset, piece in pieces])
        mentions = list(offline)
        for mention in (mention for mentions_of_piece in found for mention in mentions_of_piece):
            self._merge(mention, mentions, nested, problems)
        return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention.hpo_id))

    def _read_piece(self, offset: int, piece: str, problems: list[str]) -> list[Mention]:
        try:
            prompt = fill(
                PROMPTS / "findings.j2", text=piece, reply_tokens=100 + len(piece) // 4, later_tokens=len(piece) // 3
            )
            located = list(self._locate(self._model.ask(prompt, Findings).findings, piece, problems))
            terms = self._ground([(piece[start:end], finding.term) for finding, start, end in located])
        except NoReply as error:
            problems.append(f"The model was not used for characters {offset} to {offset + len(piece)}: {error}.")
            return []
        ids, labels, mentions = self._ontology.ids, self._ontology.labels, []
        for (finding, start, end), term in zip(located, terms, strict=True):
            if term is None:
                problems.append(f"No term was found for the model's finding {piece[start:end]!r}.")
                continue
            place = piece[start:end], offset + start, offset + end
            mentions.append(Mention(ids[term], labels[term], *place, finding.status, finding.subject, "model"))
        return mentions

    def _locate(
        self, findings: Sequence[Finding], piece: str, problems: list[str]
    ) -> Iterator[tuple[Finding, int, int]]:
        """Findings come in the note's order, which tells where a quote that occurs twice belongs."""
        searchable, last_start, ends = Searchable(piece), 0, dict[tuple[str, str], int]()
        for finding in findings:
            same = finding.quote.lower(), finding.term.lower()
            span = searchable.find(finding.quote, max(last_start, ends.get(same, 0)))
            if span is None or span[1] - span[0] > _LONGEST_QUOTE:
                fault = "is too long" if span else "is not in the note"
                problems.append(f"The model's quote {finding.quote[:80]!r} {fault}, and was dropped.")
                continue
            last_start, ends[same] = span
            yield finding, *span

    def _ground(self, findings: Sequence[tuple[str, str]]) -> list[int | None]:
        terms: dict[int, int | None] = {}
        unsettled = []
        for number, (quote, name) in enumerate(findings):
            by_quote, named = self._index.search(quote), self._retriever.named(name)
            if len(named) == 1 and named[0] in by_quote and self._ontology.is_phenotype[named[0]]:
                terms[number] = named[0]  # the model's name and the note's words agree
                continue
            choices = dict.fromkeys([*self._index.search(name)[: _SHOWN // 2 + 1], *by_quote])
            if shown := [term for term in choices if self._ontology.is_phenotype[term]][:_SHOWN]:
                unsettled.append((number, quote, name, shown))
        groups = [unsettled[n : n + _GROUNDED_AT_ONCE] for n in range(0, len(unsettled), _GROUNDED_AT_ONCE)]
        for chosen in together([partial(self._choose, group) for group in groups]):
            terms |= chosen
        return [terms.get(number) for number in range(len(findings))]

    def _choose(self, group: Sequence[tuple[int, str, str, list[int]]]) -> dict[int, int | None]:
        ids, labels = self._ontology.ids, self._ontology.labels
        shown = [(f"q{n}", quote, name, [(ids[t], labels[t]) for t in terms]) for n, quote, name, terms in group]
        kind = reply_type(**{f"q{n}": one_of([*(ids[term] for term in terms), NONE]) for n, _, _, terms in group})
        reply: Any = self._model.ask(fill(PROMPTS / "ground.j2", findings=shown, reply_tokens=15 * len(group)), kind)
        return {n: self._ontology.numbers.get(getattr(reply, f"q{n}")) for n, *_ in group}

    def _merge(self, new: Mention, mentions: list[Mention], nested: bool, problems: list[str]) -> None:
        numbers, ancestors = self._ontology.numbers, self._ontology.ancestors
        for position, old in enumerate(mentions):
            if old.start >= new.end or new.start >= old.end:
                continue
            is_covered = numbers[new.hpo_id] in ancestors[numbers[old.hpo_id]]
            if not is_covered and numbers[old.hpo_id] not in ancestors[numbers[new.hpo_id]]:
                continue
            merged = old if is_covered else new
            if old.hpo_id == new.hpo_id and old.source == "offline":
                merged = replace(merged, source="both")
            if (old.status, old.subject) != (new.status, new.subject):
                problems.append(
                    f"{old.text!r} at {old.start} was read as {old.status} ({old.subject}), and by the model as "
                    f"{new.status} ({new.subject}); it is marked uncertain."
                )
                merged = replace(merged, status="uncertain", subject=old.subject)
            mentions[position : position + 1] = [merged, old] if nested and not is_covered else [merged]
            return
        mentions.append(new)
