"""This module computes the vectors of the sampled uses, of glosses, and of short texts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.encoders.tuned.english import LONGEST_GLOSS, EnglishNetwork, gloss_text
from polyseme_services.encoders.tuned.pretrained import ENGLISH
from polyseme_services.encoders.tuned.session import DIMENSIONS
from polyseme_services.runtime.arrays import Floats, Ints, blocks_of
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.senses.inventory.entries import NAMING_WORDS
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.vectors.centred import NO_WORD, top_indices, unit
from polyseme_services.vectors.model import Model
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Meanings
from scripts.inventory.sampling import Sample
from scripts.inventory.work import Work

_USES_AT_ONCE = 100_000
_GLOSSES_AT_ONCE = 20_000
_SEMCOR_WEIGHT = 0.3
_NAMING_CANDIDATES = 15_000
_STEM = 5
"""Words that share this many first letters count as forms of one word."""


class Vectors(NamedTuple):
    """These are the two vectors of each of some uses, or of some concepts."""

    tuned: Floats
    topic: Floats


class Uses(NamedTuple):
    """These are the sampled uses of one form, with their numbers in the sample."""

    form: str
    numbers: Ints
    vectors: Vectors
    case: Ints
    weight: Floats


class Embedder:
    def __init__(self, model: Model, work: Work) -> None:
        self.model, self._work = model, work
        self.space, self._references = reference_space(model)
        self.topics = TopicEncoder(model, self.space)
        self._network = EnglishNetwork(ENGLISH.find(download=True))

    def concepts(self, meanings: Meanings, lexicon: Lexicon) -> Vectors:
        """Return each concept's vectors, before Wikipedia's uses have taught it anything.

        The tuned one is its gloss's, with a little of its uses in SemCor. The topic is that of its
        gloss, its examples and the names of its neighbours in the dictionary.
        """
        by_text = {gloss_text(gloss): gloss for gloss in meanings.glosses}
        texts = list(map(gloss_text, meanings.glosses))
        tuned = self._work.vectors(
            "glosses",
            texts,
            lambda new: self._network.encode_glosses([by_text[text] for text in new]),
        )
        listed = slice(len(meanings.concepts))
        tuned[listed] += _SEMCOR_WEIGHT * self._work.once(
            "semcor", lambda: self._semcor_means(meanings, lexicon)
        )
        extended = [
            *map(lexicon.extended_gloss, meanings.concepts),
            *meanings.glosses[listed.stop :],
        ]
        blocks = (
            extended[at : at + _GLOSSES_AT_ONCE] for at in range(0, len(extended), _GLOSSES_AT_ONCE)
        )
        return Vectors(unit(tuned), np.vstack(list(map(self.topics.encode_glosses, blocks))))

    def _semcor_means(self, meanings: Meanings, lexicon: Lexicon) -> Floats:
        """Return the sum of each synset's uses in SemCor, over one more than their number."""
        concepts = {one.key: meanings.concepts[one.synset] for one in lexicon.wordnet.senses}
        uses = [
            (text, use) for text, uses in lexicon.semcor for use in uses if use.keys[0] in concepts
        ]
        owners, sums = (
            [concepts[use.keys[0]] for _, use in uses],
            np.zeros((len(meanings.concepts), DIMENSIONS), np.float32),
        )
        np.add.at(
            sums, owners, self._network.encode_uses([Span(text, *use[:2]) for text, use in uses])
        )
        return (sums / (1 + np.bincount(owners, minlength=len(sums)))[:, None]).astype(np.float16)

    def plain(self, texts: Sequence[str]) -> Floats:
        """Return the sentence vectors of the model as it was before tuning.

        Tuning teaches it to tell senses apart, so the untuned one knows better which are alike.
        """
        return self._work.vectors("texts", texts, self._encode_plain)

    def nearest_words(self, directions: Floats, lemmas: Sequence[str]) -> list[list[str]]:
        """Name each direction by the nearest common words, apart from its lemma and their forms."""
        rows = [row for row in self._references.tolist() if self.model.words[row].isalpha()]
        rows = np.array(
            [row for row in rows if self.model.words[row] not in FUNCTION_WORDS][
                :_NAMING_CANDIDATES
            ]
        )
        points, words, found = self.space.directions(rows), self.model.words_at(rows), []
        nearest = (
            top_indices(block @ points.T, 4 * NAMING_WORDS)
            for block in blocks_of(directions, 1_000)
        )
        for lemma, near in zip(lemmas, np.vstack(list(nearest)).tolist(), strict=True):
            stems = {part.removesuffix("s")[:_STEM]: "" for part in lemma.split("_")}
            for word in map(words.__getitem__, near):
                stems.setdefault(word.removesuffix("s")[:_STEM], word)
            found.append(list(filter(None, stems.values()))[:NAMING_WORDS])
        return found

    def uses(self, sample: Sample) -> "SampleVectors":
        rows = np.array([self.model.vocabulary.rows.get(form, NO_WORD) for form in sample.forms])
        places = np.argsort(np.argsort(sample.form, kind="stable"))
        tables: list[Floats] = []
        for start in range(0, len(sample), _USES_AT_ONCE):
            block = slice(start, start + _USES_AT_ONCE)

            def encode(block: slice = block) -> list[Floats]:
                windows, own = sample.windows(block, self.model), rows[sample.form[block]]
                topics = self.topics.encode_uses(windows, own) / self.topics.spread
                tuned = self._network.encode_uses(sample.in_texts(block))
                return [tuned.astype(np.float16), topics.astype(np.float16)]

            found = self._work.once(f"uses-{start}", encode)
            tables = tables or [np.empty((len(sample), one.shape[1]), np.float16) for one in found]
            for table, one in zip(tables, found, strict=True):
                table[places[block]] = one
        return SampleVectors(sample, Vectors(*tables))

    def _encode_plain(self, texts: list[str]) -> Floats:
        import torch

        from scripts.encoder.tensors import pieces_of

        with torch.no_grad():
            return self._untuned.glosses(
                pieces_of(texts, self._untuned.tokenizer, LONGEST_GLOSS)
            ).numpy()

    @cached_property
    def _untuned(self) -> Any:
        import torch

        from scripts.encoder.model import Encoder

        return Encoder(
            ENGLISH.repository, 1, torch.device("cpu")
        ).eval()  # A new adapter changes nothing.


class SampleVectors:
    """This holds the vectors of a sample's uses, sorted by form."""

    def __init__(self, sample: Sample, vectors: Vectors) -> None:
        self.sample, self._vectors = sample, vectors
        self._order = np.argsort(sample.form, kind="stable")
        ends = np.bincount(sample.form, minlength=len(sample.forms)).cumsum().tolist()
        spans = zip(sample.forms, [0, *ends], ends, strict=False)
        self._spans = {form: slice(start, end) for form, start, end in spans if start < end}

    @property
    def forms(self) -> Iterable[str]:
        return self._spans.keys()

    def __contains__(self, form: str) -> bool:
        return form in self._spans

    def __getitem__(self, form: str) -> Uses:
        numbers = self._order[span := self._spans[form]]
        vectors = Vectors(*(table[span].astype(np.float32) for table in self._vectors))
        return Uses(form, numbers, vectors, self.sample.case[numbers], self.sample.weight[numbers])

    def __iter__(self) -> Iterator[Uses]:
        return map(self.__getitem__, self._spans)
