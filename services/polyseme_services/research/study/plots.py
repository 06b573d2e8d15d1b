"""The kinds of plot that a study draws."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from polyseme_services.polysemy.counts.scores import pearson
from polyseme_services.research.study.report import Plot
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.gad import KINDS

# Okabe and Ito's, which the colour-blind can tell apart.
BLUE, ORANGE, RED, GREY = "#0072b2", "#e69f00", "#d55e00", "#b0b0b0"
_KIND_COLOURS = (GREY, BLUE, RED)
_FEW_POINTS = 500


def panels(columns: int, rows: int = 1, width: float = 3.7, height: float = 3.2) -> list[Any]:
    figure = Figure((width * columns, height * rows), layout="constrained")
    return list(figure.subplots(rows, columns, squeeze=False).flat)


def finished(axes: Sequence[Any], caption: str) -> Plot:
    png = io.BytesIO()
    axes[0].figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
    return Plot(caption, png.getvalue())


def against(
    axes: Any, x: Floats, y: Floats | Ints, labels: tuple[str, str], log: bool = False
) -> None:
    """A scatter plot with its correlation. Where it is crowded, a line follows the means."""
    r, known = pearson(x, y), np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) <= _FEW_POINTS:
        axes.scatter(x, y, 14, BLUE, alpha=0.7, linewidths=0)
    else:
        axes.scatter(x, y, 4, BLUE, alpha=0.15, linewidths=0)
        parts = np.array_split(np.argsort(x, kind="stable"), 20)
        axes.plot([x[p].mean() for p in parts], [y[p].mean() for p in parts], color=RED)
    if log and len(x):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
    title = "r is undefined" if np.isnan(r) else f"r = {r:.3f}"
    axes.set(xlabel=labels[0], ylabel=labels[1], title=title)


def by_kind(axes: Any, places: Floats, kinds: Ints) -> None:
    """The rarer kinds are drawn over the commonest."""
    counts = np.bincount(kinds, minlength=len(KINDS))
    for kind, name in enumerate(KINDS):
        label, above = f"{name} ({counts[kind]:,})", 1 + (counts > counts[kind]).sum()
        colour = _KIND_COLOURS[kind]
        axes.scatter(*places[kinds == kind].T, 7, colour, label=label, zorder=above, linewidths=0)
    axes.legend(markerscale=2, loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=3, fontsize=8)


def matrix(axes: Any, values: Floats, names: Iterable[str], layout: str, **colours: Any) -> None:
    """A square matrix, each of whose cells shows its number."""
    image, names = axes.imshow(values, **colours), list(names)
    axes.set_xticks(range(len(names)), names, rotation=30 * (len(names) > 2))
    axes.set_yticks(range(len(names)), names)
    for (row, column), value in np.ndenumerate(values):
        is_dark = np.isfinite(value) and sum(image.to_rgba(value)[:3]) < 1.5
        ink = "white" if is_dark else "black"
        axes.text(column, row, format(value, layout), ha="center", va="center", color=ink)
