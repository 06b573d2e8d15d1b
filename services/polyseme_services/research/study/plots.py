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

BLUE, ORANGE, RED, GREY = "#0072b2", "#e69f00", "#d55e00", "#b0b0b0"
"""Colours of Okabe and Ito's palette, which colour-blind readers can tell apart, and a grey."""
_KIND_COLOURS = (GREY, BLUE, RED)
_MOST_UNCROWDED_POINTS = 500


def panels(columns: int, rows: int = 1, width: float = 3.7, height: float = 3.2) -> list[Any]:
    """Create a figure with a grid of panels, and return their axes row by row.

    `width` and `height` are those of one panel, in inches.
    """
    figure = Figure((width * columns, height * rows), layout="constrained")
    return list(figure.subplots(rows, columns, squeeze=False).flat)


def render(axes: Sequence[Any], caption: str) -> Plot:
    """Render the figure that holds these `axes` as a PNG, and return it as a captioned `Plot`."""
    png = io.BytesIO()
    axes[0].figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
    return Plot(caption, png.getvalue())


def correlation(
    axes: Any, x: Floats, y: Floats | Ints, labels: tuple[str, str], log: bool = False
) -> None:
    """Draw a scatter plot of `y` against `x` on `axes`, with Pearson's r as its title.

    Both arrays have shape (n,), and pairs that are not finite are left out. In a crowded plot, a
    line follows the means of 20 equally large groups along x. `labels` names the x and the y axis,
    and `log` makes the y axis logarithmic.
    """
    r, known = pearson(x, y), np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) <= _MOST_UNCROWDED_POINTS:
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


def gad_classes(axes: Any, places: Floats, kinds: Ints) -> None:
    """Draw points on `axes`, coloured by their class in Geometric Anomaly Detection.

    `places` has shape (n, 2), and `kinds` holds each point's index into `KINDS`, shape (n,). Rarer
    classes are drawn over commoner ones, and the legend gives each one's count.
    """
    counts = np.bincount(kinds, minlength=len(KINDS))
    for kind, name in enumerate(KINDS):
        label, above = f"{name} ({counts[kind]:,})", 1 + (counts > counts[kind]).sum()
        colour = _KIND_COLOURS[kind]
        axes.scatter(*places[kinds == kind].T, 7, colour, label=label, zorder=above, linewidths=0)
    axes.legend(markerscale=2, loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=3, fontsize=8)


def heatmap(axes: Any, values: Floats, names: Iterable[str], spec: str, **colours: Any) -> None:
    """Draw a square matrix on `axes` as coloured cells, each of which shows its number.

    `names` labels both the rows and the columns. `spec` formats the numbers, as in ".2f", and
    `colours` is passed to Matplotlib's `imshow`.
    """
    image, names = axes.imshow(values, **colours), list(names)
    axes.set_xticks(range(len(names)), names, rotation=30 * (len(names) > 2))
    axes.set_yticks(range(len(names)), names)
    for (row, column), value in np.ndenumerate(values):
        is_dark = np.isfinite(value) and sum(image.to_rgba(value)[:3]) < 1.5
        ink = "white" if is_dark else "black"
        axes.text(column, row, format(value, spec), ha="center", va="center", color=ink)
