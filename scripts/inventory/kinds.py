"""This module finds names that no article defines, and tells what kind of thing each stands for."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.senses.tokenised import Case
from polyseme_services.vectors.centred import unit
from scripts.inventory.embedding import SampleVectors, Uses
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Fine, Meanings

PERSON, OTHER = "person", "name"
_DEFINITIONS = {
    "people": "the name of a people, or of one of its members",
    PERSON: "the name of a person, or of a character in fiction or myth",
    "band": "the name of a band of musicians",
    "team": "the name of a sports team",
    "company": "the name of a company or of its brand",
    "organisation": "the name of an organisation",
    "language": "the name of a language",
    "software": "the name of a piece of software, or of a computer",
    "vehicle": "the name of a ship, an aircraft, a car or another vehicle",
    "title": "the title of a book, a film, a game, a periodical or a piece of music",
    "place": "the name of a place",
    "event": "the name of an event",
    OTHER: "a name or an abbreviation",
}
_ROOTS = {
    "people": "inhabitant%1:18:00:: native%1:18:00::",
    PERSON: "imaginary_being%1:18:00:: spiritual_being%1:18:00::",
    "band": "musical_group%1:14:00::",
    "team": "team%1:14:00::",
    "company": "enterprise%1:14:00:: company%1:14:01::",
    "organisation": "organization%1:14:00::",
    "language": "natural_language%1:10:00::",
    "software": "software%1:10:00:: artificial_language%1:10:00:: computer%1:06:00::",
    "vehicle": "vehicle%1:06:00::",
    "title": "writing%1:10:00:: movie%1:10:00:: publication%1:10:00:: music%1:10:00:: "
    "game%1:04:00:: press%1:10:00::",
    "place": "location%1:03:00:: body_of_water%1:17:00:: geological_formation%1:17:00:: "
    "land%1:17:00::",
    "event": "event%1:03:00::",
}
"""A sense is of the first kind that has one of these WordNet senses above it."""
_VAGUE = {"people", "organisation", "language", "title", "event", OTHER}
"""Ordinary words get a capital as these too ("the Church"), so they give those no new sense."""

_USES_TO_LEARN_FROM = 6
_NAMES_TO_LEARN_FROM = 1_200
_SURE = 0.5
_FEWEST_USES = 6
_LEAST_SHARE = 0.15
"""A known word is also a name if this share of its capitalised uses are surely of one new kind."""


class KindFinder:
    """This learns from the uses of names whose kind the dictionary or an article gives."""

    def __init__(self, meanings: Meanings, lexicon: Lexicon, sampled: SampleVectors) -> None:
        self._meanings, self._lexicon, self._sampled = meanings, lexicon, sampled
        synsets = {one.key: one.synset for one in lexicon.wordnet.senses}
        self._kinds = {synsets[key]: kind for kind, keys in _ROOTS.items() for key in keys.split()}
        points, labels, names = [], [], Counter[str]()
        for form in np.random.default_rng(0).permutation(list(sampled.forms)).tolist():
            fine = meanings.of_form(form)
            if not all(one.is_name and one.part == "NOUN" for one in fine):
                continue
            kinds = set(map(self._kind_of, fine))
            if len(kinds) == 1 and names[kind := kinds.pop()] < _NAMES_TO_LEARN_FROM:
                uses = sampled[form]
                points.append(_points(uses, uses.case == Case.NAME)[:_USES_TO_LEARN_FROM])
                labels += [kind] * len(points[-1])
                names[kind] += len(points[-1]) > 0
        self._model = LogisticRegression(C=2, max_iter=300).fit(np.vstack(points), labels)

    def add_names(self) -> None:
        """Give a sense of each kind to the words that are often names of it, and have none such."""
        found = [
            (uses.form, uses.numbers[uses.case == Case.NAME][:1], kind)
            for uses in self._sampled
            if uses.form not in FUNCTION_WORDS and len(uses.form) > 1
            for kind in self._new_kinds(uses)
        ]
        for form, first_use, kind in found:
            [(text, start, end)] = self._sampled.sample.in_texts(first_use)
            self._meanings.add(form, Gloss([text[start:end]], _DEFINITIONS[kind]), kind)

    def _new_kinds(self, uses: Uses) -> Iterator[str]:
        """Yield the kinds that a form's capitalised uses show, and that none of its senses has."""
        is_name, fine = uses.case == Case.NAME, self._meanings.of_form(uses.form)
        if not fine and uses.weight @ is_name > uses.weight @ (uses.case == Case.LOWER):
            chances = self._model.predict_proba(_points(uses, is_name)).mean(axis=0)
            yield str(self._model.classes_[chances.argmax()]) if chances.max() > _SURE else OTHER
        elif is_name.sum() >= _FEWEST_USES and any(not one.is_name for one in fine):
            counts = (self._model.predict_proba(_points(uses, is_name)) > _SURE).sum(axis=0)
            shown = self._model.classes_[counts >= max(_FEWEST_USES, _LEAST_SHARE * is_name.sum())]
            known = {self._kind_of(one) for one in fine if not self._is_slur(one)}
            yield from sorted(set(shown.tolist()) - known - _VAGUE)

    def _is_slur(self, fine: Fine) -> bool:
        """Tell whether a sense is a slur, which must not stand for all who bear a name."""
        synset = fine.listed and self._lexicon.wordnet.synsets[fine.listed.synset]
        return bool(synset and synset.definition.startswith("(ethnic slur)"))

    def _kind_of(self, fine: Fine) -> str:
        """Return the kind of a dictionary's sense, or of the noun that labels an article's."""
        lexicon, sense = self._lexicon, fine.listed
        if not sense:
            nouns = [
                one for one in lexicon.senses_of(lexicon.lemma(fine.label)) if one.part == "NOUN"
            ]
            sense = max(nouns, key=lambda one: lexicon.counts[one.key] - one.rank, default=None)
        above = {sense.synset} if sense else set()
        while (more := above.union(*map(lexicon.wordnet.above, above))) != above:
            above = more
        is_person = sense and lexicon.wordnet.synsets[sense.synset].file == "noun.person"
        otherwise = PERSON if is_person else OTHER
        return next((kind for at, kind in self._kinds.items() if at in above), otherwise)


def _points(uses: Uses, chosen: Mask) -> Floats:
    return 2 * np.hstack([uses.vectors.tuned[chosen], unit(uses.vectors.topic[chosen])])
