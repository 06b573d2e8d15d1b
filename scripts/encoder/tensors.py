"""This module turns texts, senses and uses into tensors on the device that trains."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from scripts.encoder.material import PARTS, Material, Sentence, lemma_of, part_of
from scripts.encoder.model import PADDING

LONGEST_GLOSS, LONGEST_SENTENCE = 64, 256
_TEXTS_AT_ONCE = 50_000


def pieces_of(texts: Sequence[str], tokenizer: PreTrainedTokenizerFast, longest: int) -> Tensor:
    """Return a row of piece ids for each text."""
    pieces = np.full((len(texts), longest), PADDING, np.int32)
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.enable_truncation(longest)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        encodings = backend.encode_batch_fast(texts[start : start + _TEXTS_AT_ONCE])
        for row, encoding in enumerate(encodings, start):
            pieces[row, : len(encoding)] = encoding.ids
    return torch.from_numpy(pieces)


class Senses:
    """This numbers the senses, and lists those of each lemma across its parts of speech."""

    def __init__(self, material: Material, device: torch.device) -> None:
        self.keys = list(material.synsets)
        self.numbers = {key: number for number, key in enumerate(self.keys)}
        by_lemma = defaultdict(list)
        for key, number in self.numbers.items():
            by_lemma[lemma_of(key)].append(number)
        # Row 0 stays empty, for the lemmas that the dictionary lacks.
        self.lemmas = {lemma: row for row, lemma in enumerate(by_lemma, 1)}
        table = np.full((len(by_lemma) + 1, max(map(len, by_lemma.values()))), PADDING)
        for row, numbers in enumerate(by_lemma.values(), 1):
            table[row, : len(numbers)] = numbers
        counts = Counter(use.keys[0] for _, uses in material.semcor for use in uses)
        self.of_lemma = torch.from_numpy(table).to(device)
        self.synsets = torch.tensor(list(material.synsets.values()), device=device)
        self.parts = torch.tensor([PARTS.index(part_of(key)) for key in self.keys], device=device)
        self.counts = torch.tensor([float(counts[key]) for key in self.keys], device=device)


class Batch(NamedTuple):
    """`pieces` has a row for each sentence, and the other fields have one for each use."""

    pieces: Tensor
    rows: Tensor
    spans: Tensor
    candidates: Tensor
    gold: Tensor
    sentences: Tensor
    """This is the number of the use's sentence in the whole set."""


class Labelled:
    """This holds sentences with their uses, from which batches are taken."""

    def __init__(
        self, sentences: Sequence[Sentence], senses: Senses, tokenizer: PreTrainedTokenizerFast
    ) -> None:
        texts, device = [sentence.text for sentence in sentences], senses.synsets.device
        self.pieces = pieces_of(texts, tokenizer, LONGEST_SENTENCE).to(device)
        found = tokenizer(texts, truncation=True, max_length=LONGEST_SENTENCE).encodings
        records = []
        for row, (sentence, encoding) in enumerate(zip(sentences, found, strict=True)):
            for use in sentence.uses:
                first, last = encoding.char_to_token(use.start), encoding.char_to_token(use.end - 1)
                span = (0, 0) if first is None or last is None else (first, last + 1)
                gold = senses.numbers.get(use.keys[0], PADDING)
                records.append((row, *span, senses.lemmas.get(use.lemma, 0), gold))
        self._uses, self._senses = torch.tensor(records, device=device), senses

    def batch(self, chosen: Tensor) -> Batch:
        """Return the uses in the chosen sentences, whose numbers must rise."""
        uses = self._uses[torch.isin(self._uses[:, 0], chosen)]
        sentences, spans, lemmas, gold = uses[:, 0], uses[:, 1:3], uses[:, 3], uses[:, 4]
        rows = torch.searchsorted(chosen, sentences.contiguous())
        return Batch(
            self.pieces[chosen], rows, spans, self._senses.of_lemma[lemmas], gold, sentences
        )
