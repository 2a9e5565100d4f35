"""Counts a run's tokens, cost and time, and keeps it under its limit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bioground.errors import NoReply
from bioground.models.prices import dollars


@dataclass(slots=True)
class Usage:
    """Tokens and cost are those of the requests that were sent. `cost` is None if a price is unknown."""

    sent: int = 0
    stored: int = 0  # answered from the store
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def add(self, input_tokens: int, output_tokens: int, cost: float | None) -> None:
        self.sent += 1
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens
        self.cost = None if cost is None or self.cost is None else self.cost + cost

    def scaled(self, factor: float) -> "Usage":
        tokens = round(self.input_tokens * factor), round(self.output_tokens * factor)
        return Usage(round(self.sent * factor), 0, 0, *tokens, self.cost and self.cost * factor)

    def tokens_and_cost(self) -> str:
        return f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens, cost {dollars(self.cost)}"


class Ledger:
    def __init__(self, max_cost: float | None) -> None:
        self.usage, self.lock = Usage(), threading.Condition()
        self._max_cost, self._reserved, self._in_flight = max_cost, 0.0, 0
        self._started = time.monotonic()

    @contextmanager
    def reserving(self, worst_cost: float) -> Iterator[None]:
        """Wait until a request fits under the limit even if it, and all in flight, cost the most that they can."""
        with self.lock:
            while self._max_cost is not None and (self.usage.cost or 0) + self._reserved + worst_cost > self._max_cost:
                if not self._in_flight:
                    raise NoReply(f"it was not asked, as that could pass the cost limit of {dollars(self._max_cost)}")
                self.lock.wait()
            self._reserved += worst_cost
            self._in_flight += 1
        try:
            yield
        finally:
            with self.lock:
                self._reserved -= worst_cost
                self._in_flight -= 1
                self.lock.notify_all()

    def summary(self) -> str:
        usage, seconds = self.usage, time.monotonic() - self._started
        counts = f"{usage.sent:,} requests sent, {usage.stored:,} answered from the store, {usage.failed:,} failed"
        return f"{counts}; {usage.tokens_and_cost()}; {seconds:.1f} s."
