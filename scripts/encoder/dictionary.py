"""This module reads glosses, sense keys and examples from Open English WordNet's YAML sources."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import yaml

from scripts.encoder.material import Sentence, Use, lemma_of, part_of

_MOST_WORDS = 4
_WORD = re.compile(r"[^\W_]+")
_ENDINGS = [(ending, "") for ending in ("s", "es", "ed", "ing", "er", "est")]
_ENDINGS += [(ending, "e") for ending in ("ed", "ing", "er", "est")] + [("ies", "y")]


def gloss(words: Sequence[str], definition: str, kinds: Sequence[str] = ()) -> str:
    """Write the text from which a sense's vector is computed. The "=" tells it from a sentence."""
    kind = f" ({', '.join(kinds)})" if kinds else ""
    return f"= {', '.join(words[:_MOST_WORDS])}{kind}: {definition}"


class Dictionary:
    def __init__(self, archive: Path) -> None:
        self._synsets: dict[str, dict[str, Any]] = {}
        self._keys: dict[str, list[str]] = defaultdict(list)
        for name, content in _files(archive):
            if name.startswith("entries-"):
                for entry in (entry for parts in content.values() for entry in parts.values()):
                    for sense in entry["sense"]:
                        self._keys[sense["synset"]].append(sense["id"])
            elif name != "frames":
                self._synsets |= {at: synset | {"file": name} for at, synset in content.items()}
        self._synsets = dict(sorted(self._synsets.items()))

    def synsets(self) -> dict[str, int]:
        """Return the place of each sense key's synset among the glosses."""
        return {key: n for n, at in enumerate(self._synsets) for key in sorted(self._keys[at])}

    def glosses(self) -> list[str]:
        """Return each synset's gloss, which names its lexicographer file and its hypernym."""
        return [
            gloss(synset["members"], synset["definition"][0], self._kinds(synset))
            for synset in self._synsets.values()
        ]

    def bare_glosses(self) -> list[str]:
        return [gloss(s["members"][:1], s["definition"][0]) for s in self._synsets.values()]

    def examples(self, irregular: dict[str, set[str]]) -> Iterator[Sentence]:
        """Yield each example in which one of its synset's words is found."""
        for at, synset in self._synsets.items():
            keys = sorted(self._keys[at], key=lambda key: (-len(lemma_of(key)), key))
            for example in synset.get("example", ()):
                text = example["text"] if isinstance(example, dict) else example
                if use := next(_uses(text, keys, irregular), None):
                    yield Sentence(text, [use])

    def _kinds(self, synset: dict[str, Any]) -> list[str]:
        above = synset.get("hypernym", []) + synset.get("instance_hypernym", [])
        names = [self._synsets[at]["members"][0] for at in above[:1]]
        return [synset["file"].replace(".", " "), *names]


def irregular_forms(wordnet: Path) -> dict[str, set[str]]:
    """Return the lemmas of each irregular form that NLTK's wordnet.zip lists."""
    lemmas = defaultdict(set)
    with ZipFile(wordnet) as archive:
        for part in ("noun", "verb", "adj", "adv"):
            for form, *found in map(str.split, _lines(archive, f"{part}.exc")):
                lemmas[form].update(found)
    return dict(lemmas)


def first_senses(wordnet: Path) -> set[str]:
    """Return the keys that WordNet 3.0 lists first for their lemma and part of speech."""
    with ZipFile(wordnet) as archive:
        rows = map(str.split, _lines(archive, "index.sense"))
        return {key for key, _, number, _ in rows if number == "1"}


def _lines(archive: ZipFile, name: str) -> list[str]:
    return archive.read(f"wordnet/{name}").decode().splitlines()


def _files(archive: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    # The base loader keeps every scalar a string, where others would read "no" as false.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    with tarfile.open(archive) as files:
        for member in files:
            if member.name.endswith(".yaml") and (file := files.extractfile(member)):
                yield Path(member.name).stem, yaml.load(file, loader)


def _uses(text: str, keys: list[str], irregular: dict[str, set[str]]) -> Iterator[Use]:
    words = list(_WORD.finditer(text))
    lemmas = [_possible_lemmas(word[0].lower(), irregular) for word in words]
    for key in keys:
        wanted = _WORD.findall(lemma_of(key))
        for first in range(len(words) - len(wanted) + 1):
            if wanted and all(word in lemmas[first + n] for n, word in enumerate(wanted)):
                start, end = words[first].start(), words[first + len(wanted) - 1].end()
                yield Use(start, end, lemma_of(key), part_of(key), [key])


def _possible_lemmas(form: str, irregular: dict[str, set[str]]) -> set[str]:
    regular = {form.removesuffix(old) + new for old, new in _ENDINGS if form.endswith(old)}
    return {form} | regular | irregular.get(form, set())
