"""A model with a dictionary that is small enough to work out every answer by hand.

Each fine sense belongs to one topic, which is also its key: "bass%fish". A sentence with a word of
that topic chooses it.
"""

import re

import numpy as np

from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.work import silent
from polyseme_services.senses.inventory.entries import (
    DICTIONARY,
    VECTORS,
    Entry,
    FineSense,
    Form,
    Reading,
    Sense,
)
from polyseme_services.senses.inventory.revisions import write_revision
from polyseme_services.vectors.model import Embedding, write_model
from tests.made import invented_words, random_matrix, unit

DIMENSIONS = 64
TOPICS = {
    "fish": ["trout", "perch"],
    "music": ["guitar", "drum"],
    "plant": ["twig", "bud"],
    "money": ["loan", "debt"],
    "building": ["roof", "porch"],
    "river": ["mud", "shore"],
    "story": ["novel", "author"],
    "travel": ["ticket", "airport"],
    "politics": ["veto", "senate"],
}


def entry(lemma, *senses, ambiguity=None, rare=0):
    """Each sense is a list of `(topic, prior[, part[, is_name]])`. The last `rare` are rare."""

    def fine(topic, prior, part="NOUN", is_name=False):
        gloss = Gloss([lemma], " or ".join(TOPICS[topic]))
        return FineSense(gloss, prior, part, is_name, f"{lemma}%{topic}")

    main, priors = len(senses) - rare, [sum(one[1] for one in sense) for sense in senses]
    described = [
        Sense(
            number=at + 1,
            origin=DICTIONARY,
            label=sense[0][0],
            is_main=at < main,
            weight=priors[at] / sum(priors[:main]),
            share=None,
            words=TOPICS[sense[0][0]],
            fine=[fine(*one) for one in sense],
        )
        for at, sense in enumerate(senses)
    ]
    return Entry(lemma, ambiguity or (0.6 if main > 1 else 0.1), described)


ENTRIES = [
    entry("bass", [("fish", 0.6)], [("music", 0.3)], [("plant", 0.1)], ambiguity=0.9, rare=1),
    entry("bank", [("money", 0.5), ("building", 0.2)], [("river", 0.3)], ambiguity=0.7),
    entry("house", [("building", 0.7)], [("politics", 0.3)], ambiguity=0.8),
    entry("book", [("story", 0.8)], [("travel", 0.2, "VERB")]),
    entry("booked", [("travel", 1, "ADJ")]),
    entry("banks", [("money", 1)]),
    entry("ha", [("story", 0.6)], [("music", 0.4)]),
    entry("has", [("building", 1)]),
    entry("leaf", [("plant", 1)]),
    entry("leave", [("travel", 0.7, "VERB")], [("politics", 0.3)]),
    entry("apple", [("plant", 0.5)], [("money", 0.5, "NOUN", True)]),
    entry("can", [("fish", 0.6)], [("money", 0.4, "VERB")]),
    entry("in", [("building", 0.6, "ADV")], [("politics", 0.4, "ADJ")]),
    entry("airport", [("travel", 0.6)], [("building", 0.4)]),
    *(entry(word, [(topic, 1)]) for topic in TOPICS for word in TOPICS[topic] if word != "airport"),
]
WITHOUT_VECTORS = [
    entry("ling", [("fish", 0.6)], [("plant", 0.4)]),
    entry("central_bank", [("money", 1)]),
    entry("white_house", [("politics", 1, "NOUN", True)]),
    entry("by_the_book", [("politics", 1, "ADV")]),
]
FORMS = {
    "leaves": Form([Reading("leaf", (), 0.6), Reading("leave", ["VERB"], 0.4)]),
    "booked": Form([Reading("book", ["VERB"], 0.8), Reading("booked", (), 0.2, [1])]),
    "banks": Form([Reading("bank")]),
    "central": Form(phrases={"bank": 0.5}),
    "white": Form(phrases={"house": 0.9}),
    "by": Form(phrases={"the_book": 0.7}),
}


def write_small_model(folder, has_dictionary):
    """A word lies along its topics' axes. Invented words fill the space, and "the" the text.

    Without the dictionary, the senses are as if they had been found in those vectors.
    """
    words = ["the", *(one.lemma for one in ENTRIES), *invented_words(300)]
    matrix = unit(random_matrix(len(words), DIMENSIONS))
    for row, one in enumerate(ENTRIES, 1):
        matrix[row] *= 0.1
        matrix[row, [list(TOPICS).index(sense.label) for sense in one.senses]] += 1
    counts = np.array([10**6] + [100] * (len(words) - 1))
    folder.mkdir(parents=True)
    write_model(folder, Embedding(words, matrix, counts, int(counts.sum())), silent, language="en")
    centre = np.zeros(DIMENSIONS, np.float32)
    if has_dictionary:
        entries = ENTRIES + WITHOUT_VECTORS
        write_revision(folder / "senses", entries, centre, forms=FORMS, dictionary="small")
    else:
        write_revision(folder / "senses", list(map(_from_vectors, ENTRIES)), centre)


def _from_vectors(entry):
    senses = [
        one._replace(origin=VECTORS, fine=[FineSense(Gloss([entry.lemma], ""), one.weight)])
        for one in entry.senses
        if one.is_main
    ]
    return entry._replace(senses=senses)


class TopicTransformer:
    """Gives a text the axes of the topics that it has words of. It keeps the `calls` for uses."""

    def __init__(self):
        self.calls = []

    def encode_uses(self, spans):
        self.calls.append(spans)
        return self._encode([span.text for span in spans])

    def encode_glosses(self, glosses):
        return self._encode([gloss.definition for gloss in glosses])

    def _encode(self, texts):
        found = [set(re.findall(r"\w+", text.lower())) for text in texts]
        axes = [[len(words & set(topic)) for topic in TOPICS.values()] for words in found]
        return unit(np.array([[*row, not any(row)] for row in axes], np.float32))
