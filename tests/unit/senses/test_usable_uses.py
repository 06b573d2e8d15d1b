import numpy as np

from polyseme_services.senses.induction.reading import is_usable

PROSE = [
    "The first argument is a table's name.",
    "A function may have a default for any argument that comes last.",
    "There is a good argument for keeping the index small.",
    "If the argument is null, so is the result.",
]
TEMPLATE = "Show help about {} command line arguments, and exit."
PROGRAMS = ["psql", "dropdb", "initdb"]


def usable(sentences):
    records = np.ones(len(sentences), [("is_plain", bool), ("window", np.int32, 10)])
    records["window"] = np.arange(len(sentences))[:, None]
    return is_usable(records, sentences).tolist()


def test_a_stock_sentence_counts_once_and_a_heading_never():
    sentences = [*PROSE, *map(TEMPLATE.format, PROGRAMS), "Arguments"]
    assert usable(sentences) == [True] * 5 + [False] * 3


def test_a_text_that_is_made_of_stock_sentences_keeps_them():
    assert usable(list(map(TEMPLATE.format, PROGRAMS))) == [True] * 3
