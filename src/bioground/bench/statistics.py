"""Intervals and tests. The unit is the case, since the repeats of a case are not independent."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from bioground.bench.task import Metric, Verdict
from bioground.bench.verdicts import Verdicts
from bioground.errors import InputError
from bioground.extras import needs

with needs("bench"):
    from scipy import stats

_RESAMPLES = 2000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A share with its 95% interval. All are None where there is nothing to count."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    def __str__(self) -> str:
        if self.value is None or self.low is None or self.high is None:
            return "–"
        return f"{self.value:.1%} ({100 * self.low:.1f}–{100 * self.high:.1f})"


@dataclass(frozen=True, slots=True)
class Paired:
    """`b` pairs have only the first system right, and `c` only the second."""

    b: int
    c: int
    difference: float
    p: float
    n: int
    test: str


def by_case(rows: Iterable[Verdict], metric: Metric) -> NDArray[np.float64]:
    """The counts, and what they are out of, with a column for each case."""
    sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for row in rows:
        if of := metric.of(row):
            pair = sums[row["case"]]
            pair[0] += metric.part(row) or 0
            pair[1] += of
    return np.array([sums[case] for case in sorted(sums)]).reshape(-1, 2).T


def estimate(rows: Iterable[Verdict], metric: Metric) -> Estimate:
    """Wilson's interval where each case counts once, and otherwise a bootstrap over cases."""
    counts, totals = by_case(rows, metric)
    if not len(totals):
        return Estimate(None, None, None, 0)
    value = float(counts.sum() / totals.sum())
    # Where all cases agree, every resample would too, and the interval would have no width.
    if ((totals == 1).all() and np.isin(counts, (0, 1)).all()) or np.allclose(counts, value * totals):
        interval = stats.binomtest(round(value * len(totals)), len(totals)).proportion_ci(method="wilson")
    else:
        interval = stats.bootstrap(
            (counts, totals), _ratio, paired=True, n_resamples=_RESAMPLES, method="percentile", rng=0, batch=200
        ).confidence_interval
    return Estimate(value, min(float(interval.low), value), max(float(interval.high), value), round(totals.sum()))


def _ratio(counts: NDArray[np.float64], totals: NDArray[np.float64], axis: int = -1) -> NDArray[np.float64]:
    return counts.sum(axis) / totals.sum(axis)  # type: ignore[no-any-return]


def column_of(verdicts: Verdicts, first: str, second: str) -> str:
    for column in dict.fromkeys(["model", *verdicts.factors]):
        if first != second and {first, second} <= set(verdicts.levels(column)):
            return column
    raise InputError(
        f"{first!r} and {second!r} are not two levels of one factor; "
        f"the models are {', '.join(verdicts.levels('model'))}"
    )


def pairs_of(verdicts: Verdicts, column: str, first: str, second: str) -> list[tuple[Verdict, Verdict]]:
    """Verdicts that differ only in `column`. An offline system's one verdict meets each of a model's."""
    sides = [[row for row in verdicts.rows if row[column] == level] for level in (first, second)]
    shared = [
        name for name in verdicts.factors if name != column and all(row[name] != "" for side in sides for row in side)
    ]
    matched: dict[tuple[str, ...], tuple[list[Verdict], list[Verdict]]] = defaultdict(lambda: ([], []))
    for number, side in enumerate(sides):
        for row in sorted(side, key=lambda row: row.get("repeat", "")):
            matched[tuple(row.get(name, "") for name in ("case", *verdicts.task.items, *shared))][number].append(row)
    return [
        pair
        for ones, others in matched.values()
        for pair in (zip(ones, cycle(others)) if len(ones) >= len(others) else zip(cycle(ones), others))
    ]


def paired_test(verdicts: Verdicts, column: str, first: str, second: str) -> Paired | None:
    """McNemar's exact test where each case has one pair, and otherwise a permutation test over cases."""
    if not (pairs := pairs_of(verdicts, column, first, second)):
        return None
    gains = [(one["case"], verdicts.task.is_right(one) - verdicts.task.is_right(other)) for one, other in pairs]
    b, c = (sum(gain == sign for _, gain in gains) for sign in (1, -1))
    net = Counter[str]()
    for case, gain in gains:
        net[case] += gain
    if len(net) == len(pairs):
        return Paired(
            b, c, (b - c) / len(pairs), float(stats.binomtest(b, b + c).pvalue) if b + c else 1.0, len(pairs), "McNemar"
        )
    return Paired(
        b,
        c,
        (b - c) / len(pairs),
        _sign_flip([net[case] for case in sorted(net) if net[case]]),
        len(pairs),
        "permutation",
    )


def _sign_flip(gains: Sequence[int]) -> float:
    if len(gains) < 2:
        return 1.0
    test = stats.permutation_test(
        (gains,), np.sum, permutation_type="samples", vectorized=True, n_resamples=9999, rng=0, batch=1000
    )
    return float(test.pvalue)


def unpaired_difference(
    ones: Iterable[Verdict], others: Iterable[Verdict], metric: Metric
) -> tuple[float, float, float] | None:
    """The first share less the second, with a bootstrap interval, for different cases."""
    first, second = by_case(ones, metric), by_case(others, metric)
    if min(first.shape[1], second.shape[1]) < 2:
        return None

    def difference(a: NDArray[np.intp], b: NDArray[np.intp]) -> NDArray[np.float64]:
        return _ratio(first[0][a], first[1][a]) - _ratio(second[0][b], second[1][b])

    cases = np.arange(first.shape[1]), np.arange(second.shape[1])
    draws = np.random.default_rng(0)
    low, high = np.percentile(difference(*(draws.choice(c, (_RESAMPLES, len(c))) for c in cases)), [2.5, 97.5])
    return float(difference(*cases)), float(low), float(high)


def p_value(p: float) -> str:
    return "–" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
