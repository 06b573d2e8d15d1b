"""The task that reads sampled sentences, and describes each use of a term in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.process import cdist

from polyseme_services.corpus.occurrences import sentences_at
from polyseme_services.corpus.shards import Corpus
from polyseme_services.encoders.choice import choose_encoder
from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.static import OFFSETS, context_windows
from polyseme_services.runtime.arrays import Mask
from polyseme_services.runtime.work import on_one_core
from polyseme_services.senses.induction.sampling import Sample
from polyseme_services.senses.limits import LONGEST_PHRASE
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import Case, Mention
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import CORPUS, Model

Records = NDArray[np.void]
"""Uses of terms, with these fields and the transformer's `vector`, which may be empty."""
_FIELDS: list[Any] = [
    ("term", np.int32),
    ("shard", np.int32),
    ("sentence", np.int32),
    ("start", np.int32),
    ("end", np.int32),
    ("is_plain", bool),  # It is a word of running text, and no numeral or numbered reference.
    ("is_joined", bool, 2),  # No punctuation parts it from the word before, and the word after.
    ("is_name", bool),
    ("window", np.int32, len(OFFSETS)),  # The corpus's ids of the words around it.
]
_SYMBOL = regex.compile(r"[\d()\[\]{}<>=|*/+;:$%@→]")
_MOST_SYMBOLS = 0.08
"""A sentence with a greater share of digits and such signs is a formula, a table's row or code."""
_ENDING = regex.compile(r"[\p{Sentence_Terminal}:;…]\W*$")
"""A line that lacks this is a heading, a cell or an entry of an index."""
_LEAST_ENDED = 0.3
"""If a smaller share of a term's sentences have an ending, the text does without, as chat does."""
_MOST_IN_ONE_FRAME = 3
"""Further uses between the same words are boilerplate, and are passed over."""
_FRAME = 3
_NEARLY_THE_SAME = 85
"""A sentence that is this like an earlier one, in percent, is a template with another filling."""
_COMPARED_CHARACTERS = 128
"""Only this much of each sentence is compared with the others, which bounds the cost."""
_MOST_COPIES = 0.5
"""If a greater share of a term's sentences nearly repeat another, none is passed over for that."""


@dataclass(frozen=True)
class ReadingTask:
    """A part of a sample, to be read into a file of `Records` that are sorted by term.

    Attributes:
        folder: The folder of the model, which has the corpus.
        encoder: The encoder's name.
        numbers: The term that each run of the corpus's word ids stands for.
        is_alone: Whether no other task runs, so that this one may use all cores.
    """

    folder: Path
    encoder: str
    numbers: Mapping[tuple[int, ...], int]
    sample: Sample
    path: Path
    is_alone: bool

    def run(self) -> None:
        """Find each sampled term's first use in its sentence, encode those, and save them."""
        model, corpus = Model(self.folder, ""), Corpus(self.folder / CORPUS)
        places, mentions, text, passages, spans = [], [], list[int](), list[int](), []
        for words, found in self._sentences(Reader(model), corpus):
            for place, mention in found:
                places.append(place)
                mentions.append(mention)
                spans.append([len(text) + number for number in mention.numbers])
            text += words
            passages += [len(places)] * len(words)
        vectors = np.empty((len(mentions), 0), np.float32)
        with on_one_core(not self.is_alone):
            encoder = choose_encoder(self.encoder, model, is_local=False, exactly=True)
            if encoder.transformer:
                uses = [Span(one.passage.text, *one.span) for one in mentions]
                vectors = encoder.transformer.encode_uses(uses)
        records = np.zeros(len(places), [*_FIELDS, ("vector", np.float16, vectors.shape[1:])])
        if places:
            terms, shards, sentences, is_prose = (column[places] for column in self.sample)
            records["term"], records["shard"], records["sentence"] = terms, shards, sentences
            records["start"], records["end"] = np.array([one.span for one in mentions]).T
            records["is_plain"] = is_prose & list(map(_is_plain, mentions))
            records["is_joined"] = [list(map(m.passage.is_joined, m.numbers)) for m in mentions]
            records["is_name"] = [one.case is Case.NAME for one in mentions]
            records["window"] = context_windows(
                np.array(text), np.array(passages), *np.array(spans).T
            )
            records["vector"] = vectors
        np.save(self.path, records[np.argsort(records["term"], kind="stable")])

    def _sentences(
        self, reader: Reader, corpus: Corpus
    ) -> Iterator[tuple[list[int], list[tuple[int, Mention]]]]:
        """Yield each sentence's word ids, and its wanted uses with their places in the sample."""
        terms, shards, sentences, _ = self.sample
        keys = list(zip(shards.tolist(), sentences.tolist(), strict=True))
        groups = [list(places) for _, places in groupby(range(len(keys)), keys.__getitem__)]
        firsts = [places[0] for places in groups]
        openers = {run[0] for run in self.numbers if len(run) > 1}
        read = sentences_at(corpus, shards[firsts], sentences[firsts])
        for places, sentence in zip(groups, read, strict=True):
            passage, found = reader.read(sentence.text), []
            wanted = dict(zip(terms[places].tolist(), places, strict=True))
            words = [corpus.ids.get(word.text, NO_WORD) for word in passage.words]
            for first, word in enumerate(words):
                longest = min(LONGEST_PHRASE, len(words) - first) if word in openers else 1
                for last in range(first, first + longest):
                    term = self.numbers.get(tuple(words[first : last + 1]))
                    if term in wanted:
                        found.append((wanted.pop(term), passage.mention(first, last)))
            # Numerals are spelt out as words, but tell nothing of a topic.
            is_written = (word.literal for word in passage.words)
            ids = [one if own else NO_WORD for one, own in zip(words, is_written, strict=True)]
            yield ids, found


def read_records(paths: Sequence[Path], terms: range) -> Records:
    """Gather the uses of a range of terms from the tasks' files, sorted by term."""
    files = (np.load(path, mmap_mode="r") for path in paths)
    parts = [one[slice(*one["term"].searchsorted([terms.start, terms.stop]))] for one in files]
    records = np.concatenate(parts)
    return records[np.argsort(records["term"], kind="stable")]


def is_usable(records: Records, sentences: Sequence[str]) -> Mask:
    """Mark those of a term's uses that stand in running text, and are not boilerplate."""
    middle = records["window"].shape[1] // 2
    seen: dict[bytes, int] = {}
    times = []
    for frame in map(np.ndarray.tobytes, records["window"][:, middle - _FRAME : middle + _FRAME]):
        seen[frame] = seen.get(frame, 0) + 1
        times.append(seen[frame])
    is_ended = np.array([bool(_ENDING.search(sentence[-8:])) for sentence in sentences])
    is_ended |= is_ended.mean() < _LEAST_ENDED
    starts = [sentence[:_COMPARED_CHARACTERS] for sentence in sentences]
    is_copy = np.tril(cdist(starts, starts, score_cutoff=_NEARLY_THE_SAME), -1).any(axis=1)
    is_copy &= is_copy.mean() <= _MOST_COPIES
    return records["is_plain"] & is_ended & ~is_copy & (np.array(times) <= _MOST_IN_ONE_FRAME)


def _is_plain(mention: Mention) -> bool:
    """Tell whether a use is written out in one piece, in prose, and is no reference: "Table 9"."""
    passage, (first, stop) = mention.passage, mention.numbers
    start, end = mention.span
    is_numbered = passage.text[start].isupper() and passage.text[end:].lstrip()[:1].isdigit()
    is_code = len(_SYMBOL.findall(passage.text)) > _MOST_SYMBOLS * len(passage.text)
    is_whole = all(map(passage.is_joined, range(first + 1, stop)))
    is_written = all(word.literal for word in passage.words[first:stop])
    return is_written and is_whole and not (is_numbered or is_code)
