"""Asks papers typed questions, and checks each quote."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from bioground.errors import InputError, NoReply, TooLong
from bioground.models.requests import estimate_tokens, fill
from bioground.papers.paper import Paper
from bioground.papers.passages import PaperIndex
from bioground.papers.questions import PaperQuestion, answer_text, typed_answer
from bioground.results import AnswerValue, PaperAnswer

if TYPE_CHECKING:
    from bioground.models.model import Model

_TEMPLATE = Path(__file__).with_name("prompts") / "ask.j2"
_ROUNDS = 3
_SMALLEST_CONTEXT = 300  # tokens
_PASSAGES_SHOWN = 3


@dataclass
class _Said:
    """One repeat's answer to one question."""

    answer: AnswerValue = None
    quotes: Sequence[str] = ()
    failure: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Asker:
    questions: Sequence[PaperQuestion]
    model: "Model | None"
    instructions: str = ""
    one_by_one: bool = False
    repeats: int = 1
    context: int = 100_000

    def __post_init__(self) -> None:
        if self.repeats < 1 or self.context < _SMALLEST_CONTEXT:
            raise InputError(f"repeats must be at least 1, and the context at least {_SMALLEST_CONTEXT} tokens")

    def ask_all(self, papers: Iterable[Paper]) -> Iterator[PaperAnswer]:
        """Papers are asked at once, and so are their questions when they go one by one."""
        groups = [[question] for question in self.questions] if self.one_by_one else [self.questions]
        jobs = ((index, group) for index in map(PaperIndex, papers) for group in groups)

        def work(job: tuple[PaperIndex, Sequence[PaperQuestion]]) -> list[PaperAnswer]:
            return self._answers(*job)

        return chain.from_iterable(self.model.each(work, jobs) if self.model else map(work, jobs))

    def _answers(self, index: PaperIndex, questions: Sequence[PaperQuestion]) -> list[PaperAnswer]:
        paper, model = index.paper, self.model
        blanks = [
            PaperAnswer(
                id=f"{paper.id}/{q.id}",
                paper=paper.id,
                question_id=q.id,
                question=q.text,
                type=q.type,
                status="failed",
                problems=paper.problems,
            )
            for q in questions
        ]
        if paper.unreadable or not paper.blocks:
            return blanks
        if model is None:
            return [
                replace(b, status="passages", quotes=tuple(index.best(b.question, _PASSAGES_SHOWN))) for b in blanks
            ]
        from bioground.models.model import together

        repeats = together([partial(self._ask, model, index, questions, repeat) for repeat in range(self.repeats)])
        return [
            _settled(replace(b, model=model.name), [said[n] for said in repeats], index) for n, b in enumerate(blanks)
        ]

    def _ask(self, model: "Model", index: PaperIndex, questions: Sequence[PaperQuestion], repeat: int) -> list[_Said]:
        keyed = {f"q{number}": question for number, question in enumerate(questions, 1)}
        said = {key: _Said(failure="the model left it unanswered") for key in keyed}
        tokens, asked = self.context, 0
        while asked < _ROUNDS and (waiting := {key: keyed[key] for key in keyed if said[key].failure}):
            text, note = index.within(tokens, [question.text for question in waiting.values()])
            prompt = fill(
                _TEMPLATE,
                reply_tokens=120 * len(waiting),
                repeat=repeat,
                instructions=self.instructions.strip(),
                one_by_one=self.one_by_one,
                questions=waiting,
                paper=text,
            )
            # The same request again would get the same stored reply.
            again = f"\n\nAttempt {asked + 1}: answer each of {', '.join(waiting)} in the form of its type." * bool(
                asked
            )
            try:
                entries = model.ask(replace(prompt, user=prompt.user + again), _reply_type(list(waiting))).answers
            except NoReply as error:
                tokens = min(tokens, estimate_tokens(text)) // 2
                if isinstance(error, TooLong) and tokens >= _SMALLEST_CONTEXT:
                    model.note_recovery()
                    continue
                return [_Said(failure=str(error)) if one.failure else one for one in said.values()]
            asked += 1
            for key, own in groupby(sorted(entries, key=lambda entry: entry.id), lambda entry: entry.id):
                said[key] = _read(list(own), keyed[key], note)
        return list(said.values())


def _reply_type(keys: list[str]) -> Any:
    from pydantic import Field

    from bioground.models.typed import one_of, reply_type

    quotes = Annotated[list[str], Field(max_length=10)]
    entry = reply_type(id=one_of(keys), quotes=quotes, answer=bool | float | str | list[str] | None)
    return reply_type(answers=Annotated[list[entry], Field(max_length=2 * len(keys))])  # type: ignore[valid-type]


def _read(entries: Sequence[Any], question: PaperQuestion, note: str | None) -> _Said:
    try:
        answers = {typed_answer(entry.answer, question) for entry in entries}
    except ValueError as error:
        return _Said(failure=str(error))
    if len(answers) > 1:
        return _Said(failure="the model gave it several answers")
    return _Said(answers.pop(), [quote for quote in entries[0].quotes if quote.strip()], notes=[note] if note else [])


def _settled(blank: PaperAnswer, repeats: Sequence[_Said], index: PaperIndex) -> PaperAnswer:
    def gist(said: _Said) -> object:
        return (
            frozenset(map(str.casefold, said.answer))
            if isinstance(said.answer, tuple)
            else answer_text(said.answer).casefold()
        )

    failures = [
        f"No answer{' in one repeat' * (len(repeats) > 1)}: {said.failure}." for said in repeats if said.failure
    ]
    if not (answered := [said for said in repeats if not said.failure]):
        return replace(blank, problems=(*blank.problems, *dict.fromkeys(failures)))
    votes = Counter(map(gist, answered))
    agreeing = [said for said in answered if gist(said) == votes.most_common(1)[0][0]]
    answer = agreeing[0].answer
    quotes = tuple(dict.fromkeys(index.verify(quote) for said in agreeing for quote in said.quotes))
    doubts = []
    if answer and not any(quote.verified for quote in quotes):
        doubts.append("No quote for this answer was found in the paper.")
    if len(votes) > 1:
        doubts.append(
            f"The repeats disagree: {' / '.join(answer_text(said.answer) or 'not reported' for said in answered)}."
        )
    if not answer and agreeing[0].notes:
        doubts.append("The answer may stand in a part that the model did not see.")
    problems = (*blank.problems, *agreeing[0].notes, *dict.fromkeys(failures), *doubts)
    status: Literal["answered", "not_reported"] = "not_reported" if answer is None else "answered"
    return replace(
        blank, status=status, answer=answer, review=bool(doubts or failures), quotes=quotes, problems=problems
    )
