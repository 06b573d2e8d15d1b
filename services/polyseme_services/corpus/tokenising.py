"""Tokenising a batch of text into a shard.

Text repeats itself. So it is first split at spaces into numbered pieces, each distinct piece is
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
class ShardSummary:
    """What tokenising one shard gave.

    Attributes:
        words: The word that each of the shard's ids stands for, until the corpus has one
            vocabulary.
        sentences: The number of sentences that were kept.
        too_short: The number that were left out for having too few words.
    """

    words: list[str]
    sentences: int
    too_short: int


def tokenise(
    work: tuple[Path, Shard], splitter: SentenceSplitter, normaliser: Normaliser
) -> ShardSummary:
    """Split a saved batch into sentences and normalised words, and write them as a shard.

    `work` holds the batch's path and the shard. A passage that does not run on also ends a
    sentence. The shard gets token ids of its own, the original sentences, and the file and line of
    each.
    """
    path, shard = work
    batch = TextBatch.load_prose(path)
    pieces, (passage_ends, files, lines, run_on) = split_pieces(batch.utf8), batch.table.T
    del batch
    pieces_so_far = np.searchsorted(pieces.original_ends, passage_ends)
    ends = splitter.ends(pieces.distinct, pieces.text)
    ends[pieces_so_far[(run_on == 0) & (pieces_so_far > 0)] - 1] = True
    ends[-1:] = True
    lasts = _last_pieces(ends)

    words, tokens, tokens_so_far = _normalise_pieces(pieces, normaliser)
    lengths = np.diff(tokens_so_far[lasts], prepend=0)
    kept = lengths >= normaliser.shortest_sentence
    tokens = np.insert(tokens[np.repeat(kept, lengths)], np.cumsum(lengths[kept]), END)

    pieces.compact[pieces.spaces[lasts]] = ord("\n")
    offsets = np.append(0, pieces.spaces[lasts] + 1)[:-1]
    passages = np.searchsorted(pieces_so_far, np.append(0, lasts + 1)[:-1], side="right")
    places = np.column_stack([offsets, files[passages], lines[passages]])
    shard.write(tokens, places[kept], pieces.compact)
    return ShardSummary(words, int(kept.sum()), int(np.sum(~kept & (lengths > 0))))


def _last_pieces(ends: Mask) -> Ints:
    """Return the position of each sentence's last piece, after cutting sentences that are too long.

    `ends` marks the pieces that end a sentence, and the cuts are added to it. So a text without
    punctuation still gets sentences, of about `LONGEST_SENTENCE` pieces.
    """
    lasts = np.flatnonzero(ends)
    lengths = np.diff(lasts, prepend=-1)
    for long in np.flatnonzero(lengths > LONGEST_SENTENCE):
        # Counted from the end, so that a remainder too short to keep is never the text's end.
        ends[lasts[long] : lasts[long] - lengths[long] + 1 : -LONGEST_SENTENCE] = True
    return np.flatnonzero(ends)


def _normalise_pieces(pieces: Pieces, normaliser: Normaliser) -> tuple[list[str], Ints, Ints]:
    """Turn a text of pieces into a text of word ids, normalising each distinct piece only once.

    Returns:
        The distinct words; the text as indices into them, shape (words in the text,); and how many
        words the text has up to and including each piece, shape (pieces in the text,).
    """
    ids: dict[str, int] = defaultdict(count().__next__)
    words: list[str] = []
    bounds = array("i", [0])
    for piece in pieces.distinct:
        words += normaliser.words_of(piece)
        bounds.append(len(words))
    word_ids = np.fromiter(map(ids.__getitem__, words), np.int32, len(words))
    sizes = np.diff(bounds)[pieces.text]
    so_far = np.cumsum(sizes, dtype=np.int32)
    indices = np.repeat(np.asarray(bounds)[1:][pieces.text] - so_far, sizes)
    indices += np.arange(len(indices), dtype=np.int32)
    return list(ids), word_ids[indices], so_far
