"""Tokenising a batch of text into a shard.

Text repeats itself. So Arrow splits it at spaces into numbered pieces, each distinct piece is
normalised once, and the rest is arithmetic on arrays.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polyseme.garbage import collection_paused
from polyseme_services.corpus.batches import TextBatch
from polyseme_services.corpus.shards import END, Shard
from polyseme_services.runtime.arrays import Ints
from polyseme_services.text.language import detect_language
from polyseme_services.text.normalisation import COLOUR_CODE, OUTER_PUNCTUATION, RULES, Normaliser
from polyseme_services.text.prose import Prose
from polyseme_services.text.sentences import sentence_starts
from polyseme_services.text.words import is_already_split

_CONTROLS_TO_SPACES = bytes(max(byte, ord(" ")) for byte in range(256))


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


def normaliser_for(sample: str, normalisation: str, language: str) -> Normaliser:
    """Make the normaliser for a corpus, given a sample of its text.

    If `language` is empty, it is detected from the sample. Chinese, Japanese or Thai that has
    already been split into words is not split any further.
    """
    normaliser = Normaliser(normalisation, "", _always if is_already_split(sample) else None)
    if not language:
        counts = Counter(normaliser.words(sample))
        language = detect_language([word for word, _ in counts.most_common()])
    return replace(normaliser, language=language)


def _always(_: str) -> bool:
    """Accept any word. Unlike a lambda, this can be sent to another process."""
    return True


@collection_paused()
def tokenise(work: tuple[Path, Shard], normaliser: Normaliser) -> ShardSummary:
    """Split a saved batch into sentences and normalised words, and write them as a shard.

    `work` holds the batch's path and the shard. The shard gets token ids of its own, the original
    sentences, and the place of each.
    """
    path, shard = work
    sentences, origins = _sentences(TextBatch.load_prose(path), normaliser.language)
    pieces = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(sentences))
    numbered = pc.utf8_trim(pieces.flatten(), OUTER_PUNCTUATION).dictionary_encode()
    words_of = map(normaliser.words_of, numbered.dictionary.to_pylist())
    words = pa.array(words_of, pa.list_(pa.string()), size=len(numbered.dictionary))
    vocabulary = words.flatten().dictionary_encode()
    ids = pa.ListArray.from_arrays(words.offsets, vocabulary.indices).take(numbered.indices)

    lengths = np.diff(ids.offsets.to_numpy()[pieces.offsets.to_numpy()])
    kept = lengths >= RULES[normaliser.normalisation].shortest_sentence
    tokens = ids.flatten().to_numpy()[np.repeat(kept, lengths)]
    lines = pc.binary_join_element_wise(pc.binary_join(pieces, " ").filter(kept), "", "\n")
    _, offsets, text = lines.buffers()
    offsets = np.frombuffer(offsets, np.int32, len(lines) + 1)
    shard.write(
        np.insert(tokens, np.cumsum(lengths[kept]), END),
        np.column_stack([offsets[:-1], origins[kept]]),
        np.frombuffer(text, np.uint8, offsets[-1]),
    )
    too_short = int(np.sum(~kept & (lengths > 0)))
    return ShardSummary(vocabulary.dictionary.to_pylist(), int(kept.sum()), too_short)


def _sentences(batch: TextBatch, language: str) -> tuple[pa.StringArray, Ints]:
    """Split a batch into n sentences, and return them with the file and line of each, shape (n, 2).

    A passage that does not run on also ends a sentence.
    """
    uncoloured = re.sub(COLOUR_CODE.encode(), lambda code: b" " * len(code[0]), batch.utf8)
    table, utf8 = batch.table, uncoloured.translate(_CONTROLS_TO_SPACES)
    passages = [utf8[start:end].decode() for start, end in pairwise([0, *table[:, 0].tolist()])]
    prose = Prose(passages, table[:, 3].tolist(), language)
    starts = sentence_starts(prose.text, language)
    sentences = pa.array((prose.text[a:b] for a, b in pairwise(starts)), pa.string())
    return sentences, table[np.searchsorted(prose.line_starts[:-1], starts[:-1], "right") - 1, 1:3]
