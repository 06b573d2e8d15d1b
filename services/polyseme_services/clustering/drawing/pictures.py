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
    words: list[str]
    points: Floats
    method: str
    dimensions: int
    seed: int
    labelled_first: Ints
    groups: Sequence[str]
    scores: Floats | None = None
    """They colour the words in place of the groups."""
    pairs: Ints | None = None

    def image(self, image_format: str) -> bytes:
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
    _check_legible(words, image_format)
    figure = plots.new_figure(8, 1.5 + 0.16 * min(len(words), plots.MOST_LEAVES))
    plots.draw_dendrogram(figure.add_subplot(), tree, points, words, clusters)
    return plots.as_image(figure, image_format)


def validation_image(trials: Sequence[dict[str, Any]], image_format: str) -> bytes:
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
