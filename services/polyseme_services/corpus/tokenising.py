"""From a batch of text to a shard.

Text repeats itself. So it is first cut at spaces into numbered pieces, each distinct piece is
normalised once, and the rest is arithmetic on arrays.
"""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from polyseme_services.corpus.batches import TextBatch
from polyseme_services.corpus.shards import END, Shard
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.text.normalisation import Normaliser
from polyseme_services.text.pieces import Pieces, split_pieces
from polyseme_services.text.sentences import SentenceSplitter

LONGEST_SENTENCE = 1_000


@dataclass(frozen=True)
class Tokenised:
    words: list[str]
    """What the shard's ids stand for, until the corpus has one vocabulary."""
    sentences: int
    too_short: int


def tokenise(
    work: tuple[Path, Shard], splitter: SentenceSplitter, normaliser: Normaliser
) -> Tokenised:
    path, shard = work
    batch = TextBatch.load_prose(path)
    pieces, (passage_ends, files, lines, run_on) = split_pieces(batch.utf8), batch.table.T
    del batch
    pieces_so_far = np.searchsorted(pieces.origins, passage_ends)
    ends = splitter.ends(pieces.distinct, pieces.text)
    ends[pieces_so_far[(run_on == 0) & (pieces_so_far > 0)] - 1] = True
    ends[-1:] = True
    lasts = _with_long_sentences_cut(ends)

    words, tokens, tokens_so_far = _normalised(pieces, normaliser)
    lengths = np.diff(tokens_so_far[lasts], prepend=0)
    kept = lengths >= normaliser.shortest_sentence
    tokens = np.insert(tokens[np.repeat(kept, lengths)], np.cumsum(lengths[kept]), END)

    pieces.written[pieces.spaces[lasts]] = ord("\n")
    offsets = np.append(0, pieces.spaces[lasts] + 1)[:-1]
    passages = np.searchsorted(pieces_so_far, np.append(0, lasts + 1)[:-1], side="right")
    places = np.column_stack([offsets, files[passages], lines[passages]])
    shard.write(tokens, places[kept], pieces.written)
    return Tokenised(words, int(kept.sum()), int(np.sum(~kept & (lengths > 0))))


def _with_long_sentences_cut(ends: Mask) -> Ints:
    """The last piece of each sentence. A text without punctuation still gets sentences."""
    lasts = np.flatnonzero(ends)
    lengths = np.diff(lasts, prepend=-1)
    for long in np.flatnonzero(lengths > LONGEST_SENTENCE):
        # Counted from the end, so that a remainder too short to keep is never the text's end.
        ends[lasts[long] : lasts[long] - lengths[long] + 1 : -LONGEST_SENTENCE] = True
    return np.flatnonzero(ends)


def _normalised(pieces: Pieces, normaliser: Normaliser) -> tuple[list[str], Ints, Ints]:
    """The distinct words, the text as their numbers, and how many there are up to each piece."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    words: list[str] = []
    bounds = array("i", [0])
    for piece in pieces.distinct:
        words += normaliser.words_of(piece)
        bounds.append(len(words))
    spelt = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
    sizes = np.diff(bounds)[pieces.text]
    so_far = np.cumsum(sizes, dtype=np.int32)
    places = np.repeat(np.asarray(bounds)[1:][pieces.text] - so_far, sizes)
    places += np.arange(len(places), dtype=np.int32)
    return list(numbers), spelt[places], so_far
