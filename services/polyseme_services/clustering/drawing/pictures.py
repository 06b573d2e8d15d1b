"""Whole pictures, each as the bytes of a PNG or SVG file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from polyseme_services.clustering.drawing import plots
from polyseme_services.clustering.drawing.projection import project
from polyseme_services.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Map:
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
    figure = plots.new_figure(8, 1.5 + 0.16 * min(len(words), plots.MOST_LEAVES))
    plots.draw_dendrogram(figure.add_subplot(), tree, points, words, clusters)
    return plots.as_image(figure, image_format)


def validation_image(trials: Sequence[dict[str, Any]], image_format: str) -> bytes:
    figure = plots.new_figure(13, 4)
    plots.draw_validation(figure, trials)
    return plots.as_image(figure, image_format)
