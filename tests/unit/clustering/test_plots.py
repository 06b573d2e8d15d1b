from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from polyseme import InvalidArgumentError
from polyseme_services.clustering.drawing import plots
from polyseme_services.clustering.drawing.pictures import WordMap
from polyseme_services.clustering.items import Items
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


def drawn(words, image_format, group=""):
    items, count = Items(random_matrix(len(words)), words, True), len(words)
    return WordMap(items, "pca", 2, 0, np.arange(count), [group] * count).image(image_format)


def test_words_and_groups_stay_text():
    words = ["$\\frac$", "<script>", "a&b", "東京"]
    picture, _ = drawn(words, "svg", "_$x^$")
    shown = {element.text for element in ElementTree.fromstring(picture).iter()}
    assert {*words, "_$x^$ (4)"} <= shown


def test_letters_that_no_font_has_are_refused_or_noted(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.raises(InvalidArgumentError, match=r"東京.*\.svg"):
        drawn(["東京", "दिल्ली", "Oslo"], "png")
    picture, note = drawn(["東", "Αθήνα", "Київ"], "png")
    assert '"東"' in note
    assert (picture, "") == drawn(["<U+6771>", "Αθήνα", "Київ"], "png")


def test_an_installed_font_draws_the_letters_that_the_usual_one_lacks(monkeypatch, tmp_path):
    font = TTFont(font_manager.findfont("DejaVu Serif"), lazy=True)
    for table in font["cmap"].tables:
        table.cmap = {ord("東"): "A", ord("西"): "B"} if table.isUnicode() else {}
    for record in font["name"].names:
        record.string = str(record).replace("DejaVu", "Eastern")
    font.save(tmp_path / "eastern.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(tmp_path / "eastern.ttf")])
    (east, note), (west, _) = (drawn([word, word * 2], "png") for word in "東西")
    assert (note, east != west) == ("", True)
