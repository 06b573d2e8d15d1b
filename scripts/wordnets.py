"""This module reads Open English WordNet's YAML sources, and a few tables of WordNet 3.0."""

import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import yaml

from polyseme_services.encoders.interface import Gloss
from scripts.encoder.material import part_of

OEWN = Path("oewn", "english-wordnet-2024.tar.xz")
WORDNET = Path("nltk_data", "corpora", "wordnet.zip")
SEMCOR = Path("nltk_data", "corpora", "semcor.zip")

PARTS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
_FILES = {"adj": "ADJ", "adv": "ADV", "verb": "VERB", "noun": "NOUN"}
"""WordNet 3.0's files, in the order in which the Interlingual Index numbers their synsets."""


@dataclass(frozen=True)
class Synset:
    words: list[str]
    definition: str
    examples: list[str]
    file: str
    """This is the lexicographer file, such as noun.animal."""
    links: dict[str, list[str]]
    """These are the ids of related synsets, by the relation's name."""
    index: int
    """This is its number in the Interlingual Index, or 0."""
    wikidata: str

    def linked(self, *relations: str) -> list[str]:
        return [other for relation in relations for other in self.links.get(relation, ())]


@dataclass(frozen=True)
class WordSense:
    """This is one word in one synset."""

    key: str
    written: str
    part: str
    synset: str
    homograph: str
    """Senses that have different marks here, within a part of speech, are unrelated words."""
    rank: int
    """The dictionary lists a word's commonest sense first, at rank 0."""
    related: list[str]
    """These are the keys of the senses that it is derived from, or that derive from it."""


class Oewn:
    def __init__(self, archive: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self.senses: list[WordSense] = []
        self.irregular: dict[tuple[str, str], set[str]] = defaultdict(set)
        """These are the irregular forms of each word, as a part of speech."""
        for name, content in _yaml_files(archive):
            if name.startswith("entries-"):
                for written, entries in content.items():
                    for homograph, entry in entries.items():
                        self._add_entry(written, homograph, entry)
            elif name != "frames":
                self.synsets |= {at: _synset(name, fields) for at, fields in content.items()}
        self.synsets = dict(sorted(self.synsets.items()))
        self.senses.sort(key=lambda sense: (sense.written, sense.homograph, sense.rank))

    def gloss(self, at: str) -> Gloss:
        """Return a synset's gloss, which names its lexicographer file and its hypernym."""
        synset = self.synsets[at]
        above = [self.synsets[one].words[0] for one in self.above(at)[:1]]
        return Gloss(synset.words, synset.definition, [synset.file.replace(".", " "), *above])

    def above(self, at: str) -> list[str]:
        return self.synsets[at].linked("hypernym", "instance_hypernym")

    def _add_entry(self, written: str, homograph: str, entry: dict[str, Any]) -> None:
        part = PARTS[homograph[0]]
        self.irregular[written, part].update(entry.get("form", ()))
        for rank, sense in enumerate(entry["sense"]):
            related = [key for kind in ("derivation", "pertainym") for key in sense.get(kind, ())]
            self.senses.append(
                WordSense(sense["id"], written, part, sense["synset"], homograph, rank, related)
            )


class PrincetonWordNet:
    """This reads NLTK's wordnet.zip, which is WordNet 3.0."""

    def __init__(self, archive: Path) -> None:
        self._archive = archive

    def irregular_forms(self) -> Iterator[tuple[str, str, str]]:
        """Yield each irregular form, with its lemma and part of speech."""
        for file, part in _FILES.items():
            for form, *lemmas in self._rows(f"{file}.exc"):
                yield from ((form, lemma, part) for lemma in lemmas)

    def first_senses(self) -> set[str]:
        """Return the keys that are listed first for their lemma and part of speech."""
        return {key for key, _, number, _ in self._rows("index.sense") if number == "1"}

    def keys(self) -> dict[str, int]:
        """Return the number of each sense key's synset."""
        numbers = {(PARTS[row[2]], row[0]): number for number, row in enumerate(self._synsets, 1)}
        return {
            key: numbers[part_of(key), offset] for key, offset, _, _ in self._rows("index.sense")
        }

    def synset(self, number: int, files: list[str]) -> Synset:
        """Return a synset without its links. `files` names the lexicographer files."""
        row = self._synsets[number - 1]
        words = [
            word.partition("(")[0].replace("_", " ") for word in row[4:][: 2 * int(row[3], 16) : 2]
        ]
        definition, *examples = " ".join(row[row.index("|") + 1 :]).split('; "')
        examples = [example.partition('"')[0] for example in examples]
        return Synset(words, definition.strip("; "), examples, files[int(row[1])], {}, number, "")

    def files(self) -> list[str]:
        return [name for _, name, _ in self._rows("lexnames")]

    @cached_property
    def _synsets(self) -> list[list[str]]:
        return [row for file in _FILES for row in self._rows(f"data.{file}")]

    def _rows(self, name: str) -> list[list[str]]:
        with ZipFile(self._archive) as archive:
            lines = archive.read(f"wordnet/{name}").decode().splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]


def _synset(file: str, fields: dict[str, Any]) -> Synset:
    examples = [one["text"] if isinstance(one, dict) else one for one in fields.get("example", ())]
    links = {
        name: found
        for name, found in fields.items()
        if isinstance(found, list) and name not in ("members", "definition", "example", "wikidata")
    }
    index, wikidata = fields.get("ili", "")[1:], fields.get("wikidata", "")
    return Synset(
        fields["members"],
        fields["definition"][0],
        examples,
        file,
        links,
        int(index) if index.isdigit() else 0,
        wikidata if isinstance(wikidata, str) else wikidata[0],
    )


def _yaml_files(archive: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    # The base loader keeps every scalar a string, where others would read "no" as false.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    with tarfile.open(archive) as files:
        for member in files:
            if member.name.endswith(".yaml") and (file := files.extractfile(member)):
                yield Path(member.name).stem, yaml.load(file, loader)
