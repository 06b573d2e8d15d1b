"""Answering for words in sentences, and for whole texts, with the senses of one inventory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import tee
from typing import NamedTuple

import numpy as np

from polyseme.errors import MissingDataError, PolysemeError
from polyseme.progress import check_abandoned
from polyseme_services.encoders.choice import Encoder, choose_encoder
from polyseme_services.encoders.loading import STATIC
from polyseme_services.encoders.static import WINDOW
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.disambiguation.blocks import encoded_blocks
from polyseme_services.senses.disambiguation.candidates import Candidates, Found, dictionary_part
from polyseme_services.senses.disambiguation.choosing import Options, behind_best, choose
from polyseme_services.senses.disambiguation.scoring import (
    UNLIKELY_CAPITAL,
    WRONG_CASE,
    Scoring,
    evened,
    scoring_for,
)
from polyseme_services.senses.disambiguation.sense_vectors import SenseVectors
from polyseme_services.senses.disambiguation.spotting import spotter_for
from polyseme_services.senses.inventory.describing import Fields
from polyseme_services.senses.inventory.entries import VECTORS
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import Case, windows_of
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.vocabulary import SUGGESTION_BUDGET

_UNDECIDED = "Where no sense fits, or the context decides nothing, the answer is a guess."
_CONTEXT_CHARACTERS = 30
"""The number of characters on each side of a word that its result shows."""
_CACHED_CANDIDATES = 10_000
_CACHED_SPOTTERS = 4
_SENTENCE_GAP = 4
"""Unless the scoring is plain, the next sentence adds to the topic from this many words away."""


class Use(NamedTuple):
    """A word in a sentence, with its offset there and its part of speech if those are known."""

    word: str
    sentence: str
    start: int | None = None
    pos: str = ""


class Disambiguator:
    """Finds words in sentences, and chooses among their senses in one inventory."""

    def __init__(self, inventory: Inventory) -> None:
        """Prepare a reader for the model's words, and empty caches of the senses' vectors."""
        self._inventory, model = inventory, inventory.model
        self._reader, self._topics = (
            model.derived(Reader, model),
            TopicEncoder(model, inventory.space),
        )
        self.vectors = SenseVectors(inventory, self._topics, self._reader)
        self._spotter = lru_cache(_CACHED_SPOTTERS)(partial(spotter_for, inventory, self._reader))
        self._candidates = lru_cache(min(_CACHED_CANDIDATES, inventory.cached_words))(self._gather)

    def of_uses(self, uses: Iterable[Use], encoder: Encoder) -> list[Fields | PolysemeError]:
        """Return the fields of each use's `Disambiguation`, or the error that prevented one."""
        errors: list[PolysemeError | None] = []
        found: list[Found] = []
        for use in uses:
            check_abandoned()
            try:
                found.append(self.locate(use, suggest=len(errors) - len(found) < SUGGESTION_BUDGET))
                errors.append(None)
            except PolysemeError as error:
                errors.append(error)
        answers = self.answers(found, encoder)
        return [error or next(answers) for error in errors]

    def of_texts(
        self, texts: Sequence[str], encoder: Encoder, only: frozenset[str] | None = None
    ) -> list[list[Fields]]:
        """Return, for each text, the fields of a `Disambiguation` for each ambiguous word in order.

        A known phrase stands in place of its words, unless its senses fit too badly for that. With
        `only`, just those lemmas are answered for, whether they are ambiguous or not.
        """
        is_plain = scoring_for(self._inventory.origin, encoder.network).is_plain
        gap, spotter = WINDOW if is_plain else _SENTENCE_GAP, self._spotter(only)
        spots, again = tee(
            (number, spot)
            for number, text in enumerate(texts)
            for spot in spotter.spots(self._reader.read(text, by_sentence=True, gap=gap))
        )
        found = ((self._candidates(one.word, one.word, one.part), one.mention) for _, one in again)
        results: list[list[Fields]] = [[] for _ in texts]
        hidden = 0
        for answer, (number, spot) in zip(self.answers(found, encoder), spots, strict=True):
            if hidden:
                hidden -= 1
            elif spot.is_meant(answer["confidence"], answer["decided"]):
                hidden = spot.inside
                results[number] += [answer] * spot.is_shown
        return results

    def locate(self, use: Use, suggest: bool = False) -> Found:
        """Find a use in its sentence, and the senses that it can have there.

        With `suggest`, the error for an unknown word names similar ones.
        """
        word, part = self._inventory.find(use.word, suggest), dictionary_part(use.pos)
        if not self._inventory.readings(word):
            raise MissingDataError(self._inventory.why_none(word))
        mention = self._reader.find(use.word, use.sentence, use.start)
        written = word if self._inventory.origin == VECTORS else mention.spelling
        return self._candidates(word, written, part), mention

    def answers(self, found: Iterable[Found], encoder: Encoder) -> Iterator[Fields]:
        """Yield the fields of a `Disambiguation` for each mention and its candidates."""
        scoring = scoring_for(self._inventory.origin, encoder.network)
        for block, vectors in encoded_blocks(found, encoder.transformer):
            check_abandoned()
            around = windows_of([mention for _, mention in block])
            choices = choose(self._options(block, around, vectors, encoder, scoring))
            confidences, decided = scoring.judge(choices)
            if scoring.topic:
                decided &= (around != NO_WORD).any(axis=1) | (choices.chances == 1)
            columns = choices.places.tolist(), confidences.round(3).tolist(), decided.tolist()
            for (candidates, mention), place, confidence, is_decided in zip(
                block, *columns, strict=True
            ):
                start, end = mention.span
                shown = slice(max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS)
                yield candidates.answer(place) | {
                    "confidence": confidence,
                    "decided": is_decided,
                    "context": mention.passage.text[shown].strip(),
                    "start": start,
                    "end": end,
                    "note": "" if is_decided else _UNDECIDED,
                    "encoder": encoder.name,
                }

    def _gather(self, word: str, written: str, part: str) -> Candidates:
        """Gather the senses of `word` where a text has it as `written`: "leaves" is no "left"."""
        readings = self._inventory.readings(word)
        lemmas = {reading.lemma for reading in readings}
        shared = [one for one in self._inventory.readings(written) if one.lemma in lemmas]
        own = [one for one in shared if one.lemma == word and written != word]
        if shared and len(own or shared) < len(self._inventory.readings(written)):
            # A sense that only repeats another reading's is needed once that reading is ruled out.
            shared = [one._replace(repeated=()) for one in own or shared]
        return Candidates(self._inventory, word, shared or readings, part)

    def _options(
        self,
        found: Sequence[Found],
        windows: Ints,
        vectors: Floats,
        encoder: Encoder,
        scoring: Scoring,
    ) -> Options:
        """Weigh each use's candidates against the words in its window, and against its sentence."""
        uses: dict[Candidates, list[int]] = {}
        for number, (candidates, _) in enumerate(found):
            uses.setdefault(candidates, []).append(number)
        counts = np.array([len(candidates.options) for candidates, _ in found])
        topics = self._topics.encode_uses(windows, np.array([one.row for one, _ in found]))
        if not scoring.is_plain:
            topics = evened(topics, self._topics.spread)
        self.vectors.fill_static(uses)
        support = scoring.topic / self._topics.spread * _products(topics, uses, STATIC, counts)
        priors, is_name, opens, is_rare, is_noun = np.concatenate([c.table for c, _ in found]).T
        if scoring.among_nouns:
            support += scoring.among_nouns * behind_best(support, is_noun > 0, counts)
        if encoder.transformer:
            self.vectors.fill(uses, encoder, scoring.usual_fit)
            support += scoring.transformer * _products(vectors, uses, encoder.name, counts)
        if scoring.compound:
            support[_in_compounds(found, counts)] += scoring.compound
        if not scoring.is_plain:
            cases = np.array([mention.case for _, mention in found]).repeat(counts)
            support += WRONG_CASE * is_name * (cases == Case.LOWER)
            support += UNLIKELY_CAPITAL * (1 - is_name) * (cases == Case.NAME)
        return Options(counts, support, scoring.prior * priors, opens > 0, is_rare > 0)


def open_disambiguator(
    inventory: Inventory, encoder: str, is_local: bool
) -> tuple[Disambiguator, Encoder]:
    """Return an inventory's disambiguator, which its model caches, and the named encoder."""
    chosen = encoder_for(inventory, encoder, is_local)
    return inventory.model.derived(Disambiguator, inventory), chosen


def encoder_for(inventory: Inventory, name: str, is_local: bool) -> Encoder:
    """Load the encoder `name`, or else the one that suits an inventory.

    Senses from vectors are given `static`, since a transformer cannot read them.
    """
    name = name or (STATIC if inventory.origin == VECTORS else "")
    return choose_encoder(name, inventory.model, is_local)


def _in_compounds(found: Sequence[Found], counts: Ints) -> list[int]:
    """List the places, among all the uses' options, of the senses whose compounds the uses are."""
    places = []
    for (candidates, mention), offset in zip(
        found, (counts.cumsum() - counts).tolist(), strict=True
    ):
        if known := candidates.compounds:
            places += [offset + at for one in mention.compounds for at in known.get(one, ())]
    return places


def _products(
    vectors: Floats, uses: dict[Candidates, list[int]], encoder: str, counts: Ints
) -> Floats:
    """Return the product of each use's vector with that of each of its options, use after use.

    `uses` has the numbers of the uses that share each set of candidates.
    """
    order = np.fromiter((number for numbers in uses.values() for number in numbers), np.intp)
    vectors, parts, done = vectors[order], [], 0
    for candidates, numbers in uses.items():
        parts.append(
            (vectors[done : (done := done + len(numbers))] @ candidates.vectors[encoder].T).ravel()
        )
    return np.concatenate(parts)[order.repeat(counts[order]).argsort(kind="stable")].astype(float)
