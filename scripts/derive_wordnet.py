"""Derive the packaged tables from WordNet 3.0, as NLTK distributes it (wordnet.zip)."""

import argparse
import json
import lzma
import re
import zipfile
from pathlib import Path

from polyseme_services.senses.dictionary.wordnet import SUFFIX_RULES, TABLE, relations


def entries(file: zipfile.Path) -> list[list[str]]:
    return [line.split() for line in file.read_text().splitlines() if not line.startswith(" ")]


def counts(wordnet: zipfile.Path, part: str) -> dict[str, object]:
    return {
        "senses": {lemma: int(n) for lemma, _, n, *_ in entries(wordnet / f"index.{part}")},
        "irregular": {form: lemmas for form, *lemmas in entries(wordnet / f"{part}.exc")},
    }


def synsets(wordnet: zipfile.Path, part: str) -> list[object]:
    """A line has an offset, a count of words, the words, and pointers of four fields each."""
    words, pointers = {}, {}
    for offset, _, _, count, *rest in entries(wordnet / f"data.{part}"):
        end = 2 * int(count, 16)
        words[offset] = [re.sub(r"\(\w+\)$", "", word) for word in rest[:end:2]]
        pointers[offset] = [rest[end + 1 + 4 * i :][:4] for i in range(int(rest[end]))]
    places = {offset: place for place, offset in enumerate(words)}
    return [
        [
            words[offset],
            [places[target] - place for kind, target, _, _ in pointers[offset] if kind == "@"],
            [
                [words[offset][int(pair[:2], 16) - 1], words[target][int(pair[2:], 16) - 1]]
                for kind, target, _, pair in pointers[offset]
                if kind == "!"
            ],
        ]
        for offset, place in places.items()
    ]


def write(path: Path, table: object) -> None:
    path.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    wordnet = zipfile.Path(parser.parse_args().archive, "wordnet/")
    write(TABLE, {part: counts(wordnet, part) for part in SUFFIX_RULES})
    write(relations.TABLE, {part: synsets(wordnet, part) for part in SUFFIX_RULES})
    TABLE.with_name("LICENSE").write_bytes((wordnet / "LICENSE").read_bytes())


if __name__ == "__main__":
    main()
