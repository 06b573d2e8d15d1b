"""The vectors with which uses are compared: stored ones, or else derived from the senses."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from polyseme.errors import InvalidArgumentError
from polyseme_services.encoders.interface import Gloss, Span, Transformer
from polyseme_services.encoders.loading import STATIC
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.disambiguation.candidates import Candidates, Option
from polyseme_services.senses.inventory.entries import NOT_STORED, VECTORS
from polyseme_services.senses.inventory.packing import unpacked
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.vectors import naming_rows, split_into_senses
from polyseme_services.senses.mentions import Reader
from polyseme_services.vectors.centred import unit

_EXAMPLE_WEIGHT = 0.3
"""What each example adds to the vector of its sense's gloss, which weighs one."""


class SenseVectors:
    """Gives candidates their fine senses' unit vectors, for whichever encoder reads the uses.

    An inventory may store vectors for an encoder, `packed`, in a file that is named after it.
    """

    def __init__(self, inventory: Inventory, topics: TopicEncoder, reader: Reader) -> None:
        self._inventory, self._topics, self._reader = inventory, topics, reader
        self._stored = cache(self._load)

    def fill_static(self, wanted: Iterable[Candidates]) -> None:
        """Give those of the `wanted` that lack them their vectors among the model's words."""
        self._fill(wanted, STATIC, self._from_words)

    def fill(self, wanted: Iterable[Candidates], name: str, transformer: Transformer) -> None:
        """Give those of the `wanted` that lack them their vectors for the encoder `name`."""
        # Senses too rare to have their vectors stored have hardly any examples either.
        derive = self._from_text if self._stored(name) is None else _from_glosses
        self._fill(wanted, name, lambda options: derive(options, transformer))

    def _fill(
        self, wanted: Iterable[Candidates], name: str, derive: Callable[[list[Option]], Floats]
    ) -> None:
        """Look up the missing vectors for an encoder, and `derive` all the rest in one go."""
        if not (lacking := [one for one in wanted if name not in one.vectors]):
            return
        options, stored = [option for one in lacking for option in one.options], self._stored(name)
        rows = np.array([NOT_STORED if stored is None else fine.vector for *_, fine in options])
        missing = np.flatnonzero(rows == NOT_STORED)
        if stored is None:
            vectors = derive(options)
        else:
            vectors = unpacked(stored[rows])
            if len(missing):
                vectors[missing] = derive([options[at] for at in missing.tolist()])
        ends = np.cumsum([len(one.options) for one in lacking]).tolist()
        for one, end in zip(lacking, ends, strict=True):
            one.vectors[name] = vectors[end - len(one.options) : end].copy()

    def _load(self, name: str) -> Ints | None:
        """Map the stored vectors for the encoder `name` into memory, if there are any."""
        is_stored = name in self._inventory.manifest.get("encoders", ())
        return (
            np.asarray(np.load(self._inventory.folder / f"{name}.npy", "r")) if is_stored else None
        )

    def _from_words(self, options: Sequence[Option]) -> Floats:
        """Derive static vectors: from the word's own if the sense is a part of it, or its gloss."""
        model, space = self._inventory.model, self._inventory.space
        vectors = np.empty((len(options), len(space.centre)), np.float32)
        glossed = [at for at, (_, sense, _) in enumerate(options) if sense.origin != VECTORS]
        vectors[glossed] = self._topics.encode_glosses([options[at][2].gloss for at in glossed])
        for at, (entry, sense, _) in enumerate(options):
            if sense.origin == VECTORS and sense is entry.senses[0]:  # Its others follow it.
                row, names = model.vocabulary.rows[entry.lemma], naming_rows(model, entry.senses)
                vectors[at : at + len(names)] = split_into_senses(
                    space, np.array([row]), names[None]
                )
        return vectors

    def _from_text(self, options: Sequence[Option], transformer: Transformer) -> Floats:
        """Derive a transformer's vectors from the fine senses' glosses and the senses' examples."""
        vectors, owners, spans = _from_glosses(options, transformer), [], []
        for at, (entry, sense, _) in enumerate(options):
            for example in sense.examples:
                with suppress(InvalidArgumentError):  # A dictionary's example may use a synonym.
                    spans.append(
                        Span(example.text, *self._reader.find(entry.lemma, example.text).span)
                    )
                    owners.append(at)
        if spans:
            np.add.at(vectors, owners, _EXAMPLE_WEIGHT * transformer.encode_uses(spans))
        return unit(vectors)


def _from_glosses(options: Sequence[Option], transformer: Transformer) -> Floats:
    """Encode the fine senses' glosses. Naming words stand in for a missing definition."""
    glosses = [
        fine.gloss if fine.gloss.definition else Gloss(fine.gloss.words, ", ".join(sense.words))
        for _, sense, fine in options
    ]
    return transformer.encode_glosses(glosses)
