"""This module defines the material that tuning reads, and stores it in one compressed file."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple


class Use(NamedTuple):
    """A use is a word at a span of characters, with the sense keys that are right for it."""

    start: int
    end: int
    lemma: str
    part: str
    keys: list[str]


class Sentence(NamedTuple):
    text: str
    uses: list[Use]


class Material(NamedTuple):
    glosses: list[str]
    """Each synset has one, and is known by its place in this list."""
    bare_glosses: list[str]
    """These have a word and a definition alone, as a user would write them."""
    synsets: dict[str, int]
    """This gives the synset of each sense key."""
    semcor: list[Sentence]
    examples: list[Sentence]
    development: list[Sentence]
    first_sense_f1: float
    """WordNet's first sense scores this on the development set."""
    unlabelled: list[str]

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(json.dumps(self._asdict()).encode(), 6))

    @classmethod
    def load(cls, path: Path) -> "Material":
        fields = json.loads(gzip.decompress(path.read_bytes()))
        for name in ("semcor", "examples", "development"):
            fields[name] = [
                Sentence(text, [Use(*use) for use in uses]) for text, uses in fields[name]
            ]
        return cls(**fields)


PARTS = ("NOUN", "VERB", "ADJ", "ADV")


def lemma_of(key: str) -> str:
    return key.partition("%")[0]


def part_of(key: str) -> str:
    """Return a sense key's part of speech. Type 5, the satellite, is an adjective too."""
    return (*PARTS, "ADJ")[int(key.partition("%")[2][0]) - 1]
