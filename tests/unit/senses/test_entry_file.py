"""How an inventory's entries and vectors are stored."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polyseme_services.encoders.interface import Gloss
from polyseme_services.senses.inventory.entries import (
    Entry,
    Example,
    FineSense,
    Form,
    Reading,
    Sense,
)
from polyseme_services.senses.inventory.entry_file import EntryFile, write_entries
from polyseme_services.senses.inventory.packing import packed, unpacked
from tests.made import random_matrix, unit

TEXTS = ["", "a", "A", "007", "1e3", "null", "o'neill", '"\\', "%_", "a\0b", "\n", "größe", "水😀"]


def random_content(seed):
    """Entries and forms in which each optional field often has its default, or a value like it."""
    chance = random.Random(seed)

    def one_of(*values):
        return chance.choice(values)

    def text():
        return one_of("", chance.choice(TEXTS))

    def some(make, least=0):
        return [make() for _ in range(chance.randint(least, 2))]

    def fine():
        gloss, prior = Gloss(some(text), text(), some(text)), chance.random()
        rest = one_of("", "NOUN"), one_of(False, True), text(), one_of(0, 1), one_of(-1, 0, 7)
        return FineSense(gloss, prior, *rest)

    def example():
        return Example(text(), text(), one_of(0, 1), one_of(None, 0, 1))

    def sense():
        names = chance.randrange(99), text(), text(), one_of(False, True)
        sizes = chance.random(), one_of(None, 0, 0.25)
        return Sense(*names, *sizes, some(text), some(fine, 1), some(example), text())

    def reading():
        return Reading(text(), some(text), one_of(1, 0, 0.5), some(lambda: one_of(0, 1)))

    entries = [Entry(lemma, chance.random(), some(sense, 1)) for lemma in TEXTS]
    return entries, {key: Form(some(reading), one_of({}, {text(): 0.5})) for key in TEXTS}


@pytest.mark.parametrize("seed", range(10))
def test_whatever_is_written_is_read_back(tmp_path, seed):
    (entries, forms), redirects = random_content(seed), {"a#2": "A#1", "007#1": ""}
    write_entries(tmp_path, entries, forms, redirects)
    file = EntryFile(tmp_path)
    read = [file.entry(one.lemma) for one in entries], {key: file.form(key) for key in forms}
    assert json.dumps(read) == json.dumps([entries, forms])  # A tuple may come back as a list.
    assert read[0][0].senses[0].fine[0].gloss.definition in TEXTS
    assert file.redirects() == redirects
    ranked = sorted(entries, key=lambda one: -one.ambiguity)
    assert list(file.ambiguities().items()) == [(one.lemma, one.ambiguity) for one in ranked]
    assert (file.entry("absent"), file.form("absent")) == (None, Form())


def test_threads_read_one_file_in_a_folder_of_any_name(tmp_path):
    (folder := tmp_path / "50% of a?b#c ü").mkdir()
    write_entries(folder, random_content(0)[0], {}, {})
    file = EntryFile(folder)
    expected = list(map(file.entry, TEXTS))
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(file.entry, TEXTS)) == expected
    assert all(expected)


@pytest.mark.parametrize("dimensions", [300, 384])
def test_a_packed_vector_takes_half_a_byte_a_number_and_keeps_its_direction(dimensions):
    vectors = unit(random_matrix(200, dimensions))
    rows = packed(vectors)
    assert rows.nbytes == 200 * dimensions / 2
    assert np.linalg.norm(unpacked(rows), axis=1) == pytest.approx(1)
    assert np.vecdot(unpacked(rows), vectors).mean() > 0.99


def test_the_first_number_is_in_the_high_bits_and_a_large_one_is_clipped():
    # With d = 16, a step is 1 / (2.6 × 4), and the sixteen steps start at −8.
    vector = np.array([[0.99, 0.1, -0.1, *[0] * 13]])
    assert packed(vector).tobytes().hex() == "f968" + "88" * 6
