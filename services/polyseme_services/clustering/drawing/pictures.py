"""Whole pictures, each as the bytes of a PNG or SVG file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import font_manager

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.clustering.drawing import plots
from polyseme_services.clustering.drawing.projection import project
from polyseme_services.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class WordMap:
    """A scatter plot of labelled words, with all that is needed to draw it in another process."""

    words: list[str]
    points: Floats
    """The words' unit vectors, shape (n, d), which `project` places by the next three fields."""
    method: str
    dimensions: int
    seed: int
    labelled_first: Ints
    """The indices of the words, in the order in which they get room for a label."""
    groups: Sequence[str]
    """Each word's group, which gives its colour, or "" for none."""
    scores: Floats | None = None
    """Each word's score, shape (n,). If given, scores colour the words in place of groups."""
    pairs: Ints | None = None
    """The indices of the words that arrows join, shape (pairs, 2)."""

    def image(self, image_format: str) -> bytes:
        """Project and draw the words, and return the bytes of a "png" or "svg" file."""
        _check_legible(self.words, image_format)
        places = project(self.points, self.method, self.dimensions, self.seed)
        figure = plots.new_figure(12, 8.5)
        space = {"projection": "3d", "computed_zorder": False} if self.dimensions == 3 else {}
        axes: Any = figure.add_subplot(**space)
        axes.set_title(f"{self.method.upper()} of {len(self.words):,} words")
        axes.tick_params(labelbottom=False, labelleft=False, bottom=False, left=False)
        if self.scores is None:
            plots.draw_groups(axes, places, self.groups)
        else:
            plots.draw_scores(axes, places, self.scores)
        if self.pairs is not None:
            plots.draw_arrows(axes, places, self.pairs)
        plots.label_points(axes, places, self.words, self.labelled_first)
        return plots.as_image(figure, image_format)


def dendrogram_image(
    tree: Floats, points: Floats, words: list[str], clusters: int, image_format: str
) -> bytes:
    """Draw a linkage matrix with its cut into `clusters`, as the bytes of a "png" or "svg".

    `words` and their unit vectors `points`, shape (n, d), are in the order of the tree's leaves'
    indices.
    """
    _check_legible(words, image_format)
    figure = plots.new_figure(8, 1.5 + 0.16 * min(len(words), plots.MOST_LEAVES))
    plots.draw_dendrogram(figure.add_subplot(), tree, points, words, clusters)
    return plots.as_image(figure, image_format)


def validation_image(trials: Sequence[dict[str, Any]], image_format: str) -> bytes:
    """Plot a search's three validity scores, as the bytes of a "png" or "svg" file.

    `trials` holds the fields of each `Trial` message, with the best first.
    """
    figure = plots.new_figure(13, 4)
    plots.draw_validation(figure, trials)
    return plots.as_image(figure, image_format)


def _check_legible(words: list[str], image_format: str) -> None:
    """Refuse a PNG in which most words would be empty boxes. An SVG uses its viewer's fonts."""
    if image_format != "png":
        return
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    letters = set(map(chr, font.get_charmap()))
    illegible = [word for word in words if not letters.issuperset(word)]
    if 2 * len(illegible) > len(words):
        raise InvalidArgumentError(
            f"The font for .png lacks the letters of most of these words, such as "
            f"{quoted(illegible[0])}. Save the picture as .svg."
        )
