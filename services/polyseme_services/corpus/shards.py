"""A corpus on disk: shards of token ids, beside the sentences that they came from.

Ids number the vocabulary from its most frequent word down, so a frequency cut-off is one
comparison. `END` follows each sentence.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.manifest import read_manifest

END = -1
SHARD_TOKENS = 1 << 22


class Sentence(NamedTuple):
    text: str
    file: str
    line: int


class ShardWriter:
    """Takes sentences one at a time, and holds one shard in memory."""

    def __init__(self, folder: Path, files: list[str]) -> None:
        self._folder = folder
        self._files = {name: number for number, name in enumerate(files)}
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self.shards = self.sentences = 0
        self._start_shard()

    def add(self, sentence: Sentence, tokens: list[str]) -> None:
        self._tokens.extend(map(self._ids.__getitem__, tokens))
        self._tokens.append(END)
        self._places.extend((len(self._text), self._files[sentence.file], sentence.line))
        self._text += f"{sentence.text}\n".encode(errors="replace")
        self.sentences += 1
        if len(self._tokens) >= SHARD_TOKENS:
            self._write_shard()

    def finish(self) -> Ints:
        """Renumber the words by frequency, write the vocabulary, and return its counts."""
        if self._tokens:
            self._write_shard()
        paths = [_path(self._folder, shard, "tokens.npy") for shard in range(self.shards)]
        counts = np.zeros(len(self._ids), np.int64)
        for path in paths:
            tokens = np.load(path)
            counts += np.bincount(tokens[tokens != END], minlength=len(counts))
        order = np.argsort(-counts, kind="stable")
        renumbered = np.append(np.argsort(order), END).astype(np.int32)
        for path in paths:
            np.save(path, renumbered[np.load(path)])
        words = list(self._ids)
        (self._folder / "words.json").write_text(json.dumps([words[i] for i in order]))
        np.save(self._folder / "counts.npy", counts[order])
        return counts[order]

    def _start_shard(self) -> None:
        self._tokens, self._places, self._text = array("i"), array("q"), bytearray()

    def _write_shard(self) -> None:
        np.save(_path(self._folder, self.shards, "tokens.npy"), self._tokens)
        np.save(_path(self._folder, self.shards, "places.npy"), np.reshape(self._places, (-1, 3)))
        _path(self._folder, self.shards, "sentences.txt").write_bytes(self._text)
        self.shards += 1
        self._start_shard()


class Corpus:
    """Reads what `ShardWriter` wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)

    @cached_property
    def words(self) -> list[str]:
        return list(json.loads((self.folder / "words.json").read_bytes()))

    @cached_property
    def counts(self) -> Ints:
        return np.load(self.folder / "counts.npy")

    def shards(self) -> Iterator[Ints]:
        for shard in range(self.manifest["shards"]):
            yield np.asarray(np.load(_path(self.folder, shard, "tokens.npy"), mmap_mode="r"))

    def sentences_with(self, word_id: int) -> Iterator[Sentence]:
        """The original sentences that hold a word, in the corpus's order."""
        for shard, tokens in enumerate(self.shards()):
            found = np.searchsorted(
                np.flatnonzero(tokens == END), np.flatnonzero(tokens == word_id)
            )
            places = np.load(_path(self.folder, shard, "places.npy"), mmap_mode="r")
            with _path(self.folder, shard, "sentences.txt").open("rb") as text:
                for offset, file, line in places[np.unique(found)].tolist():
                    text.seek(offset)
                    yield Sentence(
                        text.readline()[:-1].decode(), self.manifest["files"][file], line
                    )


def _path(folder: Path, shard: int, part: str) -> Path:
    return folder / f"{shard:05}.{part}"
