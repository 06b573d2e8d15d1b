"""This command fits the multilingual network's head, and installs it in the package.

The head is a ridge regression from that network's states to the English network's vectors, on
the content words of English sentences. Each word's mean is first taken from both sides, so that
the head learns how a word's uses differ, and not which word it is.
"""

import argparse
import random
import re
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.tuned.english import EnglishNetwork
from polyseme_services.encoders.tuned.multilingual import MultilingualNetwork
from polyseme_services.encoders.tuned.pretrained import ENGLISH, MULTILINGUAL
from polyseme_services.encoders.tuned.session import DIMENSIONS
from polyseme_services.encoders.tuned.weights import MULTILINGUAL_HEAD
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from scripts.encoder.corpora import wikipedia

_SENTENCES = 20_000
_RIDGE = 0.05  # Times the states' mean variance.
_OF_THE_WORD = 0.01  # The weight of the regression in which the words keep their means.


class States(MultilingualNetwork):
    """This gives what the head reads, in place of what it makes of that."""

    dimensions = 4 * DIMENSIONS
    _vectors = MultilingualNetwork.states


def within_words(vectors: Floats, words: Ints) -> Floats:
    sums = np.zeros((words.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, words, vectors)
    return vectors - (sums / np.bincount(words)[:, None].astype(np.float32))[words]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m scripts.encoder.multilingual", description=__doc__
    )
    parser.add_argument("articles", type=Path, help="a WikiExtractor file in bzip2")
    sentences = random.Random(0).sample(list(wikipedia(parser.parse_args().articles)), _SENTENCES)
    found = [word for text in sentences for word in re.finditer(r"\b[a-z]{3,}\b", text)]
    found = [word for word in found if word[0] not in FUNCTION_WORDS]
    spans = [Span(word.string, *word.span()) for word in found]
    words = np.unique([word[0] for word in found], return_inverse=True)[1]
    states = States(MULTILINGUAL.find(download=True)).encode_uses(spans)
    wanted = EnglishNetwork(ENGLISH.find(download=True)).encode_uses(spans)
    states -= (centre := states.mean(axis=0))
    inner, gram = within_words(states, words), states.T @ states
    ridge = _RIDGE * np.trace(gram) / len(gram) * np.eye(len(gram))
    weight = np.linalg.solve(
        inner.T @ inner + _OF_THE_WORD * gram + ridge,
        inner.T @ within_words(wanted, words) + _OF_THE_WORD * states.T @ wanted,
    )
    save_file({"centre": centre, "weight": weight.astype(np.float16, "C")}, MULTILINGUAL_HEAD)


if __name__ == "__main__":
    main()
