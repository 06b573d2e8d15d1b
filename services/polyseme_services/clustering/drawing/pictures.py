"""Whole pictures, each as the bytes of a PNG or SVG file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from polyseme_services.clustering.drawing import plots
from polyseme_services.clustering.drawing.fonts import Fonts
from polyseme_services.clustering.drawing.projection import project
from polyseme_services.clustering.items import Items
from polyseme_services.runtime.arrays import Floats, Ints

Drawn = tuple[bytes, str]
"""The bytes of a "png" or "svg" file, and a note on what it could not show, or ""."""


@dataclass(frozen=True)
class WordMap:
    """A scatter plot of labelled words or points."""

    items: Items
    """What is drawn, which `project` places by the next three fields."""
    method: str
    dimensions: int
    seed: int
    labelled_first: Ints
    """The indices of the items, in the order in which they get room for a label."""
    groups: Sequence[str]
    """Each item's group, which gives its colour, or "" for none."""
    scores: Floats | None = None
    """Each item's score, shape (n,). If given, scores colour the items in place of groups."""
    pairs: Ints | None = None
    """The indices of the items that arrows join, shape (pairs, 2)."""

    def image(self, image_format: str) -> Drawn:
        """Project and draw the items, as a "png" or "svg" file."""
        items = self.items
        fonts = Fonts.for_labels([*items.names, *sorted(set(self.groups))], image_format)
        places = project(items.points, self.method, self.dimensions, self.seed, items.is_unit)
        with fonts.in_use():
            figure = plots.new_figure(12, 8.5)
            space = {"projection": "3d", "computed_zorder": False} if self.dimensions == 3 else {}
            axes: Any = figure.add_subplot(**space)
            axes.set_title(f"{self.method.upper()} of {len(places):,} {items.noun}")
            axes.tick_params(labelbottom=False, labelleft=False, bottom=False, left=False)
            if self.scores is None:
                plots.draw_groups(axes, places, fonts.spelt(self.groups))
            else:
                plots.draw_scores(axes, places, self.scores)
            if self.pairs is not None:
                plots.draw_arrows(axes, places, self.pairs)
            plots.label_points(axes, places, fonts.spelt(items.names), self.labelled_first)
            return plots.as_image(figure, image_format), fonts.note


def dendrogram_image(tree: Floats, items: Items, clusters: int, image_format: str) -> Drawn:
    """Draw the linkage matrix of the items with its cut into `clusters`, as a "png" or "svg"."""
    fonts = Fonts.for_labels(items.names, image_format)
    with fonts.in_use():
        figure = plots.new_figure(8, 1.5 + 0.16 * min(len(items.names), plots.MOST_LEAVES))
        names = fonts.spelt(items.names)
        plots.draw_dendrogram(figure.add_subplot(), tree, items.points, names, clusters)
        return plots.as_image(figure, image_format), fonts.note


def validation_image(trials: Sequence[dict[str, Any]], image_format: str) -> Drawn:
    """Plot a search's three validity scores, as a "png" or "svg" file.

    `trials` holds the fields of each `Trial` message, with the best first.
    """
    figure = plots.new_figure(13, 4)
    plots.draw_validation(figure, trials)
    return plots.as_image(figure, image_format), ""
