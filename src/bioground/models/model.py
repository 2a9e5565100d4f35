"""The one door to a language model."""

import base64
import copy
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bioground.errors import DryRun, InputError, ModelError, NoReply, TooLong, WaitingForBatch
from bioground.models.endpoint import Endpoint
from bioground.models.ledger import Ledger, Usage
from bioground.models.prices import BATCH_DISCOUNT, Price, listed_price
from bioground.models.requests import Prompt, Reply, Request, Role
from bioground.models.store import ReplyStore, key_of
from bioground.models.workers import in_order

if TYPE_CHECKING:
    from bioground.models.client import Client
    from bioground.models.embedding import Vectors
    from bioground.models.typed import R

T = TypeVar("T")
U = TypeVar("U")

_REPAIRS = 1
_REASONING_TOKENS, _USUAL_REASONING_TOKENS = 8000, 600
_NO_REPLY = {"length": "the reply was cut off; raise --max-tokens", "refusal": "the model refused"}


class Deferred(Exception):
    """The request waits in a batch file, or was only counted. Its row ends here for now."""


class Call(NamedTuple):
    model: str
    request: Request
    reply: Reply
    cost: float | None


@dataclass
class _Run:
    """What the models of one run share."""

    ledger: Ledger
    slots: threading.Semaphore
    store: ReplyStore | None
    waiting: dict[str, tuple[Endpoint, Request]] = field(default_factory=dict)
    estimate: Usage = field(default_factory=Usage)
    clients: dict[Endpoint, "Client"] = field(default_factory=dict)
    in_flight: weakref.WeakValueDictionary[str, threading.Condition] = field(
        default_factory=weakref.WeakValueDictionary
    )
    fatal: ModelError | None = None
    estimating: bool = False


class Model:
    """A language model: `Model("openai:gpt-4.1")`, or `Model("NAME", base_url=URL)` for a server of your own.

    `rate` is in requests a minute, `timeout` in seconds, `max_cost` in US dollars, and `price` in dollars for a
    million input and output tokens. With `batch`, missing replies are written to that file and `WaitingForBatch` is
    raised; with `dry_run`, `DryRun` is raised with an estimate. It may be shared between threads.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        concurrency: int = 8,
        rate: float | None = None,
        timeout: float = 120,
        retries: int = 3,
        cache: bool = True,
        batch: str | os.PathLike[str] | None = None,
        dry_run: bool = False,
        max_cost: float | None = None,
        price: tuple[float, float] | None = None,
    ) -> None:
        limits = {"concurrency": concurrency, "rate": rate, "timeout": timeout, "max_tokens": max_tokens}
        if wrong := [setting for setting, value in limits.items() if value is not None and not value > 0]:
            raise InputError(f"{wrong[0]} must be more than 0")
        if batch and not cache:
            raise InputError("batch replies come back through the store, so --batch cannot go with --no-cache")
        self.concurrency, self._rate, self._timeout, self._retries = concurrency, rate, timeout, max(retries, 0)
        self._batch, self._dry_run, self._max_cost = Path(batch) if batch else None, dry_run, max_cost
        self.temperature, self._max_tokens = temperature, max_tokens
        self._log: list[Call] | None = None
        self._repeat, self._stores = 0, True
        self._aim(name, base_url, price)
        self._run = _Run(Ledger(max_cost), threading.Semaphore(concurrency), ReplyStore() if cache else None)

    def sibling(
        self,
        name: str,
        base_url: str | None = None,
        price: tuple[float, float] | None = None,
        temperature: float | None = None,
    ) -> "Model":
        """Another model in the same run: it shares the limits, the usage and the batch."""
        other = copy.copy(self)
        other._aim(name, base_url, price)
        other.temperature = temperature
        return other

    def _aim(self, name: str, base_url: str | None, price: tuple[float, float] | None) -> None:
        self.endpoint = endpoint = Endpoint.of(name, base_url)
        self.name = str(endpoint)
        if not (endpoint.provider or endpoint.address or self._batch or self._dry_run):
            raise InputError(f"write the model as PROVIDER:NAME, such as openai:{name}, or add --base-url or --batch")
        self.price = Price(*price) if price else listed_price(endpoint)
        if self._max_cost is not None and self.price is None:
            raise InputError(f"the price of {self.name} is unknown, so no cost limit can be kept; add --price")

    @property
    def usage(self) -> Usage:
        return self._run.ledger.usage

    @property
    def defers(self) -> bool:
        """Whether missing replies are only noted, for a batch or an estimate."""
        return bool(self._batch or self._dry_run or self._run.estimating)

    @property
    def waits(self) -> bool:
        return self._dry_run or bool(self._run.waiting)

    def note_failure(self) -> None:
        """For a row that failed for another reason than a request of ours, so that the run still ends as failed."""
        with self._run.ledger.lock:
            self.usage.failed = self.usage.failed or 1

    def note_recovery(self) -> None:
        """A request failed, but another has made up for it."""
        with self._run.ledger.lock:
            self.usage.failed -= 1

    def summary(self) -> str:
        return self._run.ledger.summary()

    def cost_of(self, reply: Reply) -> float | None:
        share = BATCH_DISCOUNT if reply.batched and self.endpoint.provider else 1
        return None if self.price is None else share * self.price.of(reply.input_tokens, reply.output_tokens)

    def recording(self, log: list[Call], repeat: int) -> "Model":
        """The same model for one trial of a study: its calls are added to `log`, and count as that repeat."""
        other = copy.copy(self)
        other._log, other._repeat = log, repeat
        return other

    def unstored(self) -> "Model":
        """The same model, for text that must not be kept: the store is neither read nor written."""
        other = copy.copy(self)
        other._stores = False
        return other

    def check(self) -> None:
        """Raise `ModelError` now if a key or a package is missing. Nothing is sent."""
        if not self.defers:
            self._client()

    def each(self, work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
        """Run `work`, which asks this model or its siblings, on many items at once. Results keep their order."""
        run = self._run
        if self._log is not None:  # within a trial, which is itself one item of many
            return iter(together([partial(work, item) for item in items]))
        if not self.defers:
            return in_order(work, items, self.concurrency)
        results = self._rehearse(work, items)
        estimate = f"about {run.estimate.tokens_and_cost()}"
        if self._dry_run:
            stored = f"{self.usage.stored:,} stored"
            raise DryRun(f"{len(run.waiting):,} requests to start with, and {stored}; in all {estimate}.")
        if run.waiting and self._batch:
            from bioground.models.batch import write_batch

            if self._max_cost is not None and (run.estimate.cost or 0) > self._max_cost:
                raise InputError(f"the batch was not written: with {estimate}, it would pass the cost limit")
            files = ", ".join(map(str, write_batch(self._batch, run.waiting)))
            raise WaitingForBatch(
                f"{len(run.waiting):,} requests wait in {files}; with those that follow from them, {estimate}. "
                "Run them, then `bioground cache import RESULTS`, then this command again."
            )
        return iter(results)

    def estimate(self, work: Callable[[T], U], items: Iterable[T]) -> Usage:
        """What `each` would spend. Call it while nothing else uses the model."""
        run, counts = self._run, (self.usage.stored, self.usage.failed)
        run.estimating = True
        try:
            self._rehearse(work, items)
        finally:
            run.estimating, (self.usage.stored, self.usage.failed) = False, counts
            run.waiting.clear()
        return run.estimate

    def _rehearse(self, work: Callable[[T], U], items: Iterable[T]) -> list[U]:
        self._run.waiting.clear()
        self._run.estimate = Usage()
        results = []
        for item in items:
            with suppress(Deferred):
                results.append(work(item))
        return results

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """For an embedding model. Its vectors are stored and counted like any reply."""
        import numpy as np

        request = Request(tuple(("embed", text) for text in texts), None, None, 0, 0)
        packed = self._whole(request, Prompt("", reply_tokens=0)).text
        return np.frombuffer(base64.b64decode(packed), "<f4").reshape(len(texts), -1)

    def text(self, prompt: Prompt) -> str:
        """Raises `NoReply` if this request fails, and `ModelError` if none can succeed."""
        return self._whole(self._request(prompt, None), prompt).text

    def reply(self, prompt: Prompt) -> Reply:
        """Like `text`, but a refusal or a reply that was cut off is returned, for a study to count."""
        try:
            return self._reply(self._request(prompt, None), prompt)
        except NoReply:
            self._count_failure()
            raise

    def ask(self, prompt: Prompt, kind: "type[R]") -> "R":
        """Like `text`, with a reply of that type."""
        from bioground.models.typed import parse, schema_of

        request = self._request(prompt, schema_of(kind))
        for _ in range(_REPAIRS + 1):
            text = self._whole(request, prompt).text
            if not isinstance(parsed := parse(text, kind), str):
                return parsed
            complaint = f"That reply cannot be used ({parsed}). Reply again, with only JSON that fits the schema."
            repair: list[tuple[Role, str]] = [("assistant", text[:4000] or "(nothing)"), ("user", complaint)]
            request = replace(request, messages=(*request.messages, *repair))
        self._count_failure()
        raise NoReply(f"the reply was not valid, even when asked again ({parsed})")

    def _request(self, prompt: Prompt, schema: dict[str, object] | None) -> Request:
        messages: list[tuple[Role, str]] = [("system", prompt.system), ("user", prompt.user)]
        reasons = self.endpoint.reasons
        temperature = float(self.temperature) if self.temperature is not None else None if reasons else 0.0
        most = self._max_tokens or max(4 * prompt.reply_tokens, 512) + _REASONING_TOKENS * reasons
        return Request(tuple(messages[not prompt.system :]), schema, temperature, most, self._repeat + prompt.repeat)

    def _whole(self, request: Request, prompt: Prompt) -> Reply:
        try:
            reply = self._reply(request, prompt)
            if reply.finish != "stop":
                raise NoReply(_NO_REPLY[reply.finish])
        except NoReply:
            self._count_failure()
            raise
        return reply

    def _count_failure(self) -> None:
        with self._run.ledger.lock:
            self.usage.failed += 1

    def _reply(self, request: Request, prompt: Prompt) -> Reply:
        run, key = self._run, key_of(self.endpoint, request)
        with run.ledger.lock:
            twin = run.in_flight.setdefault(key, threading.Condition())
        with twin:  # two rows with the same request pay once
            if self._stores and run.store and (reply := run.store.get(key)):
                with run.ledger.lock:
                    self.usage.stored += 1
            elif self.defers:
                raise self._defer(key, request, prompt)
            else:
                reply = self._send(key, request)
        if self._log is not None:
            self._log.append(Call(self.name, request, reply, self.cost_of(reply)))
        if reply.finish == "rejected":
            raise TooLong(reply.text)
        return reply

    def _defer(self, key: str, request: Request, prompt: Prompt) -> Deferred:
        if key not in self._run.waiting:
            self._run.waiting[key] = self.endpoint, request
            calls = 1 + prompt.later_tokens // 400
            tokens = request.estimated_tokens + prompt.later_tokens
            replies = calls * (prompt.reply_tokens + _USUAL_REASONING_TOKENS * self.endpoint.reasons)
            self._run.estimate.add(
                tokens, replies, self.cost_of(Reply("", "stop", tokens, replies, 0, bool(self._batch)))
            )
        return Deferred()

    def _send(self, key: str, request: Request) -> Reply:
        run, worst = self._run, Reply("", "stop", 2 * request.estimated_tokens, request.max_tokens)
        with run.slots, run.ledger.reserving(self.cost_of(worst) or 0):
            try:
                if run.fatal:
                    raise run.fatal
                reply = self._client().send(request)
            except ModelError as error:
                run.fatal = error
                for client in run.clients.values():
                    client.stopped = True
                raise
            except NoReply:
                if run.fatal:
                    raise run.fatal from None
                raise
            if not reply.input_tokens:  # some servers do not count
                reply = replace(reply, input_tokens=request.estimated_tokens, output_tokens=len(reply.text) // 3)
            if self._stores and run.store:
                run.store.put(key, self.name, reply)
            with run.ledger.lock:
                self.usage.add(reply.input_tokens, reply.output_tokens, self.cost_of(reply))
        return reply

    def _client(self) -> "Client":
        with self._run.ledger.lock:
            if self.endpoint not in self._run.clients:
                from bioground.models.client import Client

                self._run.clients[self.endpoint] = Client(self.endpoint, self._timeout, self._retries, self._rate)
            return self._run.clients[self.endpoint]


def together(calls: Sequence[Callable[[], T]]) -> list[T]:
    """Make calls that do not depend on each other, so that in a batch they all wait in the same round."""
    results, deferred = [], False
    for call in calls:
        try:
            results.append(call())
        except Deferred:
            deferred = True
    if deferred:
        raise Deferred
    return results
