"""The vectors with which uses are compared: stored ones, or else derived from the senses."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InvalidArgumentError
from polyseme_services.encoders.choice import MULTILINGUAL, Encoder
from polyseme_services.encoders.interface import Gloss, Span
from polyseme_services.encoders.loading import STATIC
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.disambiguation.candidates import Candidates, Option
from polyseme_services.senses.inventory.entries import DEFINING_USES, NOT_STORED, VECTORS
from polyseme_services.senses.inventory.packing import unpacked
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.vectors import naming_rows, split_into_senses
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import Mention, windows_of
from polyseme_services.vectors.centred import NO_WORD, unit

_CACHED_VECTORS = 30_000
_EXAMPLE_WEIGHT = 0.3
"""What each example of a sense that was found adds to its gloss's vector, which weighs one."""
_LIKENESS = {MULTILINGUAL: (0.5, 0.45)}
_LIKENESS_IN_ENGLISH = 0.82, 0.75
"""The usual cosine of a use with another use of its sense, and with its sense's gloss."""


class SenseVectors:
    """Gives candidates their fine senses' vectors, for whichever encoder reads the uses.

    An inventory may store unit vectors for an encoder, in a file that is named after it. They are
    floats, or else `packed`.
    """

    def __init__(self, inventory: Inventory, topics: TopicEncoder, reader: Reader) -> None:
        self._inventory, self._topics, self._reader = inventory, topics, reader
        self._stored = cache(self._load)
        self._derived: dict[tuple[str, str, int], Floats] = {}

    def fill_static(self, wanted: Iterable[Candidates]) -> None:
        """Give those of the `wanted` that lack them their vectors among the model's words."""
        self._fill(wanted, STATIC, self._from_words)

    def fill(self, wanted: Iterable[Candidates], encoder: Encoder, usual_fit: float) -> None:
        """Give those of the `wanted` that lack them their vectors for an encoder's transformer.

        A sense that was made by hand is scaled, so that its uses have about the `usual_fit`.
        """
        self._fill(wanted, encoder.name, partial(self._from_text_once, encoder, usual_fit))

    def of_options(self, options: Sequence[Option], encoder: Encoder) -> Floats:
        """Return unit vectors of some fine senses, from the encoder's transformer if it has one."""
        derive = partial(self._from_text, encoder, 1) if encoder.transformer else self._from_words
        return unit(self._vectors(options, encoder.name, derive))

    def _fill(
        self, wanted: Iterable[Candidates], name: str, derive: Callable[[list[Option]], Floats]
    ) -> None:
        """Give those that lack them their vectors for the encoder `name`, all in one go."""
        if not (lacking := [one for one in wanted if name not in one.vectors]):
            return
        vectors = self._vectors([option for one in lacking for option in one.options], name, derive)
        ends = np.cumsum([len(one.options) for one in lacking]).tolist()
        for one, end in zip(lacking, ends, strict=True):
            one.vectors[name] = vectors[end - len(one.options) : end].copy()

    def _vectors(
        self, options: Sequence[Option], name: str, derive: Callable[[list[Option]], Floats]
    ) -> Floats:
        """Look up the options' stored vectors for an encoder, and `derive` the rest."""
        if (stored := self._stored(name)) is None:
            return derive(list(options))
        rows = np.array([fine.vector for *_, fine in options])
        found = stored[rows]
        vectors = unpacked(found) if found.dtype == np.uint8 else found.astype(np.float32)
        if len(missing := np.flatnonzero(rows == NOT_STORED)):
            vectors[missing] = derive([options[at] for at in missing.tolist()])
        return vectors

    def _load(self, name: str) -> NDArray[Any] | None:
        """Map the stored vectors for the encoder `name` into memory, if there are any."""
        is_stored = name in self._inventory.manifest.get("encoders", ())
        return (
            np.asarray(np.load(self._inventory.folder / f"{name}.npy", "r")) if is_stored else None
        )

    def _from_words(self, options: Sequence[Option]) -> Floats:
        """Derive static vectors from glosses and examples, or as parts of their words' vectors."""
        model, space = self._inventory.model, self._inventory.space
        glosses = list(map(_gloss, options))
        for at, (_, _, fine) in enumerate(options):
            if fine.is_by_hand:  # The word itself would make all of its senses alike.
                glosses[at] = glosses[at]._replace(words=fine.gloss.words[1:])
        vectors = self._topics.encode_glosses(glosses)
        owners, mentions = self._mentions(options, only_by_hand=True)
        if mentions:
            own = [model.vocabulary.rows.get(options[at][0].lemma, NO_WORD) for at in owners]
            topics = self._topics.encode_uses(windows_of(mentions), np.array(own))
            np.add.at(vectors, owners, unit(topics))
        for at, (entry, sense, fine) in enumerate(options):
            row = model.vocabulary.rows.get(entry.lemma)
            if sense.origin == VECTORS and row is not None and not fine.is_by_hand:
                parts = [one for one in entry.senses if one.origin == VECTORS]
                [split] = split_into_senses(space, np.array([row]), naming_rows(model, parts)[None])
                vectors[at] = split[parts.index(sense)]
        return unit(vectors)

    def _from_text_once(
        self, encoder: Encoder, usual_fit: float, options: Sequence[Option]
    ) -> Floats:
        """Derive only the vectors that are not yet cached, since a word's forms share them."""
        if len(self._derived) > _CACHED_VECTORS:
            self._derived = {}
        known = self._derived
        keys = [
            (encoder.name, e.id_of(sense), sense.fine.index(fine)) for e, sense, fine in options
        ]
        if new := {key: one for key, one in zip(keys, options, strict=True) if key not in known}:
            vectors = self._from_text(encoder, usual_fit, list(new.values()))
            known.update(zip(new, vectors, strict=True))
        return np.array([known[key] for key in keys])

    def _from_text(self, encoder: Encoder, usual_fit: float, options: Sequence[Option]) -> Floats:
        """Derive a transformer's vectors from the fine senses' glosses and examples."""
        assert encoder.transformer
        vectors = encoder.transformer.encode_glosses(list(map(_gloss, options)))
        # Found senses that are too rare to have their vectors stored have hardly any examples.
        owners, mentions = self._mentions(options, self._stored(encoder.name) is not None)
        is_by_hand = np.array([fine.is_by_hand for *_, fine in options])
        if mentions:
            uses = encoder.transformer.encode_uses(
                [Span(m.passage.text, *m.span) for m in mentions]
            )
            weights = np.where(is_by_hand[owners], 1, _EXAMPLE_WEIGHT).astype(np.float32)
            np.add.at(vectors, owners, weights[:, None] * uses)
        of_use, of_gloss = _LIKENESS.get(encoder.network, _LIKENESS_IN_ENGLISH)
        n = np.bincount(np.array(owners, np.intp), minlength=len(options))
        length = np.sqrt(1 + n + n * (n - 1) * of_use + 2 * n * of_gloss)
        scales = np.where(is_by_hand, usual_fit * length / (of_gloss + n * of_use), 1)
        return unit(vectors) * scales.astype(np.float32)[:, None]

    def _mentions(
        self, options: Sequence[Option], only_by_hand: bool
    ) -> tuple[list[int], list[Mention]]:
        """Find the uses in the options' examples. Return each one's option, and its mention."""
        owners, mentions = [], []
        for at, (entry, sense, fine) in enumerate(options):
            examples = fine.examples or ()
            if not (fine.is_by_hand or only_by_hand):
                examples = self._inventory.examples(entry.lemma, sense)[:DEFINING_USES]
            for example in examples:
                with suppress(InvalidArgumentError):  # A dictionary's example may use a synonym.
                    mentions.append(self._reader.mention_in(entry.lemma, example))
                    owners.append(at)
        return owners, mentions


def _gloss(option: Option) -> Gloss:
    """Return a fine sense's gloss. Naming words stand in for a missing definition."""
    _, sense, fine = option
    return fine.gloss if fine.gloss.definition else Gloss(fine.gloss.words, ", ".join(sense.words))
