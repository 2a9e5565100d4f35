"""The report's plots, as SVG."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bioground.bench.statistics import Estimate
from bioground.bench.task import Table
from bioground.extras import needs

with needs("bench"):
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

_COLOUR = "#14635b"
_STYLE: Any = {
    **{"svg.fonttype": "none", "svg.hashsalt": "bioground", "text.parse_math": False, "font.size": 9},
    **{
        "font.family": "sans-serif",
        "font.sans-serif": ["DejaVu Sans", "Arial"],
        "axes.spines.top": False,
        "axes.spines.right": False,
    },
}
_MOST_ROWS, _MOST_PANELS = 60, 4


def plots_of(tables: Sequence[Table]) -> Iterator[tuple[Table, str]]:
    for table in tables:
        with matplotlib.rc_context(_STYLE):
            figure = _scatter(table) if table.scatter else _intervals(table)
            if figure is None:
                continue
            figure.savefig(
                svg := io.StringIO(),
                format="svg",
                bbox_inches="tight",
                metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")),
            )
        yield table, re.sub(r"^.*?(?=<svg)", "", svg.getvalue(), flags=re.DOTALL)


def _intervals(table: Table) -> Figure | None:
    shares = [n for n, cell in enumerate(table.rows[0] if table.rows else ()) if isinstance(cell, Estimate)]
    if not shares or len(table.rows) > _MOST_ROWS or len(shares) > 2 * _MOST_PANELS:
        return None
    labels = [" · ".join(str(cell)[:40] for cell in row[: shares[0]] if cell != "") for row in table.rows]
    shares = shares[:_MOST_PANELS]
    figure = Figure(figsize=(2.3 * len(shares) + 0.6, 0.26 * len(labels) + 0.5))
    for axes, column in zip(
        figure.subplots(1, len(shares), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.25})[0],
        shares,
        strict=True,
    ):
        known = [(place, row[column]) for place, row in enumerate(table.rows) if row[column].value is not None]
        places = [place for place, _ in known]
        axes.hlines(
            places, [e.low for _, e in known], [e.high for _, e in known], _COLOUR, linewidth=1.3, clip_on=False
        )
        axes.plot([e.value for _, e in known], places, "o", color=_COLOUR, markersize=4, clip_on=False)
        axes.set(
            xlim=(0, min(1.1 * max((e.high for _, e in known), default=1), 1) or 1), ylim=(len(labels) - 0.5, -0.5)
        )
        axes.set_yticks(range(len(labels)), labels)
        axes.set_title(table.columns[column], fontsize=9)
        axes.locator_params("x", nbins=4)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(color="#e6e9ed", linewidth=0.6)
        axes.set_axisbelow(True)
    return figure


def _scatter(table: Table) -> Figure:
    assert table.scatter
    figure = Figure(figsize=(5, 3.4))
    axes = figure.subplots()
    axes.plot(
        *([float(row[column]) for row in table.rows] for column in table.scatter),
        "o",
        color=_COLOUR,
        markersize=3,
        alpha=0.6,
    )
    axes.set(xlabel=table.columns[table.scatter[0]], ylabel=table.columns[table.scatter[1]])
    for axis, column in zip(("x", "y"), table.scatter, strict=True):
        if max(float(row[column]) for row in table.rows) > 200:
            axes.set(**{f"{axis}scale": "symlog"})
            getattr(axes, f"{axis}axis").set_major_formatter("{x:,.0f}")
    return figure
