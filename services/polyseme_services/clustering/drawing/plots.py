"""Maps of words, dendrograms and validation curves, drawn on Matplotlib's axes."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text
from mpl_toolkits.mplot3d import proj3d
from scipy.cluster.hierarchy import dendrogram, to_tree

from polyseme.errors import printable
from polyseme_services.clustering.algorithms import FIND_OWN_COUNT
from polyseme_services.runtime.arrays import Floats, Ints

SCORE_TITLES = {
    "silhouette": "Silhouette (higher is better)",
    "davies_bouldin": "Davies–Bouldin (lower is better)",
    "calinski_harabasz": "Caliński–Harabasz (higher is better)",
}
_GREY = "#c8c8c8"
_PALETTE = [colormaps["tab20"](i) for i in (*range(0, 20, 2), *range(1, 20, 2)) if i // 2 != 7]
"""Matplotlib's tab20 colours, with the strong ones first, and without its greys."""
_MOST_LABELS = 150
_MOST_LABELS_TRIED = 1_500
_MOST_WORDS_ALL_LABELLED = 300
"""A map of up to this many words labels all that fit, even beyond `_MOST_LABELS`."""
_LABEL_FONT_SIZE = 8
_LONGEST_TEXT = 40
"""The most characters in a label or in a group's name."""
MOST_LEAVES = 60
"""The most leaves that a dendrogram shows."""


def new_figure(width: float, height: float) -> Figure:
    """Create an empty Matplotlib figure of this size in inches, which lays itself out."""
    return Figure((width, height), dpi=130, layout="constrained")


def as_image(figure: Figure, image_format: str) -> bytes:
    """Render a figure as the bytes of a "png" or "svg" file, the same on every run.

    An SVG keeps its words as text, which a viewer can show in any script.
    """
    file, undated = io.BytesIO(), {"Date": None} if image_format == "svg" else {}
    _disable_math_text(figure)
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "polyseme"}),
        _ignoring_missing_glyphs(),
    ):
        figure.savefig(file, format=image_format, metadata=undated)
    return file.getvalue()


def draw_groups(axes: Any, places: Floats, groups: Sequence[str]) -> None:
    """Draw a dot at each of `places`, shape (n, 2 or 3), coloured by group, with a legend.

    `groups` names each dot's group. The largest groups get a colour each. The others, and dots
    whose group is "", are grey, unless no dot has a group.
    """
    sizes, names = Counter(filter(None, groups)), np.array(groups, object)
    shown, size = dict(sizes.most_common(len(_PALETTE))), _dot_size(places)
    rest = np.array([name not in shown for name in groups])
    dots, labels = [], []
    for (name, count), colour in zip(shown.items(), _PALETTE, strict=False):
        dots.append(axes.scatter(*places[names == name].T, s=size, color=colour, lw=0, zorder=2))
        labels.append(f"{_shortened(name)} ({count:,})")
    if rest.any():
        colour = _GREY if shown else _PALETTE[0]
        dots.append(axes.scatter(*places[rest].T, s=size, color=colour, lw=0, zorder=1))
        labels.append(f"others ({rest.sum():,})")
    if shown:
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        axes.legend(dots, labels, fontsize=8, frameon=False, markerscale=7 / size**0.5, **place)


def draw_scores(axes: Any, places: Floats, scores: Floats, label: str = "") -> None:
    """Draw a dot at each of `places`, shape (n, 2 or 3), coloured by `scores`, shape (n,).

    `label` is the title of the colour bar. A dot whose score is not finite is grey.
    """
    known, size = np.isfinite(scores), _dot_size(places)
    axes.scatter(*places[~known].T, s=size, color=_GREY, lw=0)
    dots = axes.scatter(*places[known].T, s=size, c=scores[known], lw=0)
    axes.figure.colorbar(dots, ax=axes, label=label, shrink=0.7)


def draw_arrows(axes: Any, places: Floats, pairs: Ints) -> None:
    """Draw an arrow for each row of `pairs`, which holds two indices into `places` (n, 2)."""
    style = {"arrowstyle": "->", "color": "#888888", "shrinkA": 4, "shrinkB": 4}
    for start, end in places[pairs]:
        axes.annotate("", end, start, arrowprops=style)


def label_points(axes: Any, places: Floats, words: Sequence[str], order: Iterable[int]) -> None:
    """Write words beside their dots, wherever a label covers no earlier one.

    Call this last, since it measures the finished layout. Each label tries the four corners of its
    dot, and is left out if none is free and inside the axes.

    Args:
        axes: Matplotlib's axes, on which the dots are drawn.
        places: The dots' coordinates, shape (n, 2 or 3).
        words: Each dot's word.
        order: The indices of the dots to label, with the most important first.
    """
    figure = axes.figure
    axes.margins(0.08 if places.shape[1] == 2 else 0)
    _disable_math_text(figure)
    with _ignoring_missing_glyphs():
        figure.draw_without_rendering()
        if places.shape[1] == 3:
            places = np.column_stack(proj3d.proj_transform(*places.T, axes.get_proj())[:2])
        taken: list[Any] = []
        for _, point in zip(range(_MOST_LABELS_TRIED), order, strict=False):
            for x, y in ((3, 3), (-3, 3), (3, -3), (-3, -3)):
                label = axes.annotate(
                    _shortened(words[point]),
                    places[point],
                    (x, y),
                    textcoords="offset points",
                    ha="left" if x > 0 else "right",
                    va="bottom" if y > 0 else "top",
                    fontsize=_LABEL_FONT_SIZE,
                    parse_math=False,
                    in_layout=False,
                    zorder=10,
                    bbox={"facecolor": "white", "alpha": 0.6, "pad": 0, "lw": 0},
                )
                box = label.get_window_extent().padded(1)
                inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
                if inside and not box.count_overlaps(taken):
                    taken.append(box)
                    break
                label.remove()
            if len(taken) == _MOST_LABELS and len(words) > _MOST_WORDS_ALL_LABELLED:
                break


def draw_dendrogram(
    axes: Any, tree: Floats, points: Floats, words: Sequence[str], clusters: int
) -> None:
    """Draw the linkage matrix `tree` on `axes`, with a line where it is cut into `clusters`.

    Of a large tree, only the last merges are drawn. A leaf then stands for several of the `words`,
    and shows their number and the most central one, by their `points`, shape (n, d).
    """
    nodes = to_tree(tree, rd=True)[1]

    def leaf(node: int) -> str:
        """Label a node of the tree with its most central word, and its size if over 1."""
        members = nodes[node].pre_order()
        central = members[np.square(points[members] - points[members].mean(axis=0)).sum(1).argmin()]
        return _shortened(words[central]) + (f" ({len(members):,})" if len(members) > 1 else "")

    height = tree[[-clusters, 1 - clusters], 2].mean()
    dendrogram(
        tree,
        MOST_LEAVES,
        "lastp",
        color_threshold=height,
        above_threshold_color="black",
        orientation="left",
        leaf_label_func=leaf,
        leaf_font_size=_LABEL_FONT_SIZE,
        ax=axes,
    )
    axes.axvline(height, color="black", linestyle=":", label=f"cut into {clusters:,} clusters")
    axes.legend(loc="upper left")
    axes.set_xlabel("distance at which clusters merge")


def draw_validation(figure: Figure, trials: Sequence[dict[str, Any]]) -> None:
    """Plot each of the three validity scores against the number of clusters, by algorithm.

    `trials` holds the fields of each `Trial` message. The first is the best, and gets a star.
    """
    scored = sorted((t for t in trials if "silhouette" in t), key=lambda trial: trial["clusters"])
    names = list(dict.fromkeys(trial["algorithm"] for trial in scored))
    for axes, (score, title) in zip(figure.subplots(1, 3), SCORE_TITLES.items(), strict=True):
        for name, colour in zip(sorted(names), _PALETTE, strict=False):
            own = [trial for trial in scored if trial["algorithm"] == name]
            style = "." if name in FIND_OWN_COUNT else "-" if len(own) > 50 else ".-"
            x, y = ([trial[key] for trial in own] for key in ("clusters", score))
            axes.plot(x, y, style, color=colour, label=name, markersize=4, linewidth=1)
        axes.plot(trials[0]["clusters"], trials[0][score], "k*", markersize=11, label="chosen")
        is_wide = scored[-1]["clusters"] >= 100 and scored[0]["clusters"] <= 10
        axes.set(title=title, xlabel="clusters", xscale="log" if is_wide else "linear")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.xaxis.set_minor_formatter("")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)


def _dot_size(places: Floats) -> float:
    """Choose the area of a scatter plot's dots, which is smaller when there are more places."""
    return float(np.clip(10_000 / len(places), 3, 30))


def _shortened(text: str) -> str:
    """Escape a label's control characters, and cut it to `_LONGEST_TEXT` with an ellipsis."""
    text = printable(text)
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _disable_math_text(figure: Figure) -> None:
    """Stop Matplotlib from reading any of the figure's texts with dollar signs as a formula."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)


def _ignoring_missing_glyphs() -> AbstractContextManager[None]:
    """Return a context that hides user warnings, such as Matplotlib's of a missing glyph."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)
