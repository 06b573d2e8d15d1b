from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from polyseme import InvalidArgumentError
from polyseme_services.clustering.drawing import plots
from polyseme_services.clustering.drawing.pictures import WordMap
from tests.made import invented_words, random_matrix


@pytest.mark.parametrize("dimensions", [2, 3])
def test_labels_cover_no_other_label_and_the_first_asked_is_there(dimensions):
    places, words = random_matrix(250, dimensions), invented_words(250)
    axes = plots.new_figure(8, 6).add_subplot(projection="3d" if dimensions == 3 else None)
    plots.draw_groups(axes, places, ["a", "b"] * 125)
    plots.label_points(axes, places, words, range(249, -1, -1))
    plots.as_image(axes.figure, "png")
    boxes = [label.get_window_extent() for label in axes.texts]
    assert (axes.texts[0].get_text(), 15 < len(boxes) < 250) == (words[-1], True)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_words_and_groups_stay_text():
    words = ["$\\frac$", "<script>", "a&b", "東京"]
    picture = WordMap(words, random_matrix(4), "pca", 2, 0, np.arange(4), ["_$x^$"] * 4).image(
        "svg"
    )
    shown = {element.text for element in ElementTree.fromstring(picture).iter()}
    assert {*words, "_$x^$ (4)"} <= shown


def test_a_png_of_empty_boxes_is_refused():
    def draw(words, image_format):
        return WordMap(words, random_matrix(3), "pca", 2, 0, np.arange(3), [""] * 3).image(
            image_format
        )

    with pytest.raises(InvalidArgumentError, match=r"東京.*\.svg"):
        draw(["東京", "दिल्ली", "Oslo"], "png")
    assert draw(["東京", "दिल्ली", "Oslo"], "svg")
    assert draw(["東京", "Αθήνα", "Київ"], "png")
