"""Save a spaCy model's vectors as word2vec binary, in row order, which is not frequency order.

Needs `pip install spacy`, and the model's name or folder. A row takes its first word.
"""

import argparse
from pathlib import Path

import spacy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("file", type=Path)
given = parser.parse_args()

vocab = spacy.load(given.model).vocab
words = {row: vocab.strings[key] for key, row in reversed(vocab.vectors.key2row.items())}
rows = [row for row in sorted(words) if len(words[row].split()) == 1]
with given.file.open("wb") as file:
    file.write(b"%d %d\n" % (len(rows), vocab.vectors.shape[1]))
    for row in rows:
        file.write(words[row].encode() + b" " + vocab.vectors.data[row].tobytes())
