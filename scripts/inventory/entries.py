"""This module turns the finished groups into the inventory's entries, and its stored vectors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.inventory.entries import (
    CORPUS,
    DICTIONARY,
    NOT_STORED,
    Entry,
    Example,
    FineSense,
    Sense,
)
from polyseme_services.senses.inventory.packing import packed
from polyseme_services.vectors.centred import unit
from scripts.inventory.articles import Article
from scripts.inventory.embedding import Embedder, Vectors
from scripts.inventory.grouping import Group
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Fine, Meanings
from scripts.inventory.sampling import Sample

_USES_WORTH_STORING = 30
"""A word's only sense has its vectors stored from this many uses on, and several from one."""
_WORDS_WITH_EXAMPLES = 30_000
_WORDS_WITH_TWO_EXAMPLES = 5_000
_IDEAL_EXAMPLE = 70
"""An example of this many characters is best."""
_DICTIONARY_CREDIT = "Open English WordNet (CC BY)"


@dataclass
class Writer:
    groups: dict[str, list[Group]]
    meanings: Meanings
    lexicon: Lexicon
    vectors: Vectors
    embedder: Embedder
    sample: Sample
    articles: list[Article]

    def entries(self, ambiguities: dict[str, float]) -> Iterator[Entry]:
        for lemma, groups in self.groups.items():
            ranked = sorted(groups, key=lambda group: (not group.is_main, -group.prior))
            yield Entry(lemma, ambiguities[lemma], [self._sense(group, groups) for group in ranked])

    def stored_vectors(self) -> Iterator[Ints]:
        """Yield the tuned vectors and then the topics, as bytes. The product derives all others."""
        return (packed(table[list(self._rows)]) for table in self.vectors)

    def _sense(self, group: Group, groups: list[Group]) -> Sense:
        lead, seen = group.fine[0], sum(one.seen for one in groups)
        synsets = [
            self.lexicon.wordnet.synsets[one.listed.synset] for one in group.fine if one.listed
        ]
        return Sense(
            number=group.number,
            origin=DICTIONARY if lead.listed else CORPUS,
            label=group.label,
            is_main=group.is_main,
            weight=_rounded(group.prior / sum(one.prior for one in groups if one.is_main)),
            share=round(group.seen / seen, 2)
            if seen
            else 1
            if len(groups) == 1 and lead.seen
            else None,
            words=self._naming_words.get(group) or self._synonyms(lead),
            fine=list(map(self._fine_sense, group.fine)),
            examples=self._examples(group, is_ambiguous=sum(one.is_main for one in groups) > 1),
            wikidata=next((synset.wikidata for synset in synsets[:1]), ""),
        )

    def _fine_sense(self, fine: Fine) -> FineSense:
        words, definition, kinds = self.meanings.glosses[fine.concept]
        key = fine.listed.key if fine.listed else ""
        # Synonyms and kinds take room, and matter only where derived vectors tell senses apart.
        is_needed = fine.concept not in self._rows and len(self.meanings.fine[fine.lemma]) > 1
        written = fine.listed.written if fine.listed else words[0]
        return FineSense(
            Gloss(words[:4], definition, kinds) if is_needed else Gloss([written], definition),
            _rounded(fine.prior),
            fine.part,
            fine.is_name,
            key,
            self.lexicon.numbers.get(key, 0),
            self._rows.get(fine.concept, NOT_STORED),
        )

    def _examples(self, group: Group, is_ambiguous: bool) -> list[Example]:
        """Return a clear sentence from Wikipedia for a frequent word, and the dictionary's."""
        lead, examples = group.fine[0], []
        row = self.embedder.model.vocabulary.rows.get(lead.lemma, _WORDS_WITH_EXAMPLES)
        if row < _WORDS_WITH_EXAMPLES and (group.is_main or group.sampled > 1):
            texts = {int(self.sample.text[use]): merit for merit, use in group.examples}
            lengths = {text: abs(len(self.sample.texts[text]) - _IDEAL_EXAMPLE) for text in texts}
            for text in sorted(texts, key=lambda text: lengths[text] / 1_000 - texts[text])[
                : 1 + (row < _WORDS_WITH_TWO_EXAMPLES)
            ]:
                article, line = self.sample.places[text]
                credit = f"Wikipedia: {self.articles[article].title} (CC BY-SA)"
                examples.append(Example(self.sample.texts[text], credit, line))
        if lead.listed:
            has_word = re.compile(rf"\b{re.escape(lead.listed.written.removesuffix('e'))}").search
            found = filter(has_word, self.lexicon.wordnet.synsets[lead.listed.synset].examples)
            examples[1:1] = [Example(text, _DICTIONARY_CREDIT) for text in found][:1]
        return examples[: 2 if is_ambiguous and group.is_main else 1]

    def _synonyms(self, fine: Fine) -> list[str]:
        """Return what names a sense of a word that the model lacks: its kind and its synonyms."""
        words, _, kinds = self.meanings.glosses[fine.concept]
        found = dict.fromkeys(map(self.lexicon.lemma, [*words[:4], *kinds[1:]]))
        return [
            word
            for word in found
            if word != fine.lemma and word in self.embedder.model.vocabulary.rows
        ]

    @cached_property
    def _naming_words(self) -> dict[Group, list[str]]:
        """These are the words nearest to the topic of each sense of the model's words."""
        known = self.embedder.model.vocabulary.rows
        lemmas = {lemma for word in known for lemma in self.meanings.forms[word]}
        groups = [group for lemma in sorted(lemmas) for group in self.groups[lemma]]
        topics = unit(
            np.array(
                [
                    sum(one.prior * self.vectors.topic[one.concept] for one in group.fine)
                    for group in groups
                ],
                np.float32,
            )
        )
        lemmas_of = [group.fine[0].lemma for group in groups]
        return dict(zip(groups, self.embedder.nearest_words(topics, lemmas_of), strict=True))

    @cached_property
    def _rows(self) -> dict[int, int]:
        """These are the rows of the concepts whose vectors are stored."""
        concepts = {
            one.concept
            for fine in self.meanings.fine.values()
            if sum(one.sampled + one.tagged for one in fine)
            >= (_USES_WORTH_STORING if len(fine) == 1 else 1)
            for one in fine
        }
        return {concept: row for row, concept in enumerate(sorted(concepts))}


def _rounded(share: float) -> float:
    """Round to three significant digits, and write a whole number as one."""
    return 1 if share > 0.9995 and share < 1.0005 else float(f"{share:.3g}")
