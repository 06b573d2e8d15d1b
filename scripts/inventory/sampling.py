"""This module draws a sample of each word's uses from the articles."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass

import numpy as np

from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.static import context_windows
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.senses.tokenised import Case
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import Model
from scripts.inventory.articles import Article
from scripts.inventory.lexicon import Lexicon

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_LENGTHS = range(45, 240)
"""Sentences of these numbers of characters are drawn. Longer ones cost more, for no more uses."""
_MOST_USES = 400
"""A form gets up to this many from the sentences that were drawn for the sake of others."""
_USES_AS_NAME = 20
"""An ordinary word that is also a name is drawn this often as a name."""
_USES_OF_LEMMA = (10, 100)
"""A lemma with several senses is drawn so often for each, and so often at most."""
_USES_OF_INFLECTION = (2, 16)
_USES_OF_UNLISTED = 3
"""A word that only the model has is drawn this often."""


@dataclass
class Sample:
    """The arrays have a row for each use."""

    texts: list[str]
    places: list[tuple[int, int]]
    """This is each text's article, and its line in that article."""
    forms: list[str]
    form: Ints
    text: Ints
    spans: Ints
    words: Ints
    """These are the numbers in its text of the use's first word, and of the word after its last."""
    case: Ints
    weight: Floats
    """This is the number of occurrences in all the articles that the use stands for."""

    def __len__(self) -> int:
        return len(self.form)

    def in_texts(self, uses: slice | Ints) -> list[Span]:
        pairs = zip(self.text[uses].tolist(), self.spans[uses].tolist(), strict=True)
        return [Span(self.texts[text], *span) for text, span in pairs]

    def windows(self, uses: slice, model: Model) -> Ints:
        """Return the model's rows of the words around some uses."""
        numbers, rows = self.text[uses], model.vocabulary.rows
        texts = [_WORD.findall(text.lower()) for text in self.texts[numbers[0] : numbers[-1] + 1]]
        lengths = np.array(list(map(len, texts)))
        starts, ends = self.words[uses].T + (lengths.cumsum() - lengths)[numbers - numbers[0]]
        words = np.array([rows.get(word, NO_WORD) for text in texts for word in text])
        return context_windows(words, np.arange(len(texts)).repeat(lengths), starts, ends)


def draw_sample(articles: list[Article], lexicon: Lexicon, model: Model) -> Sample:
    """Take sentences in a random order, and keep those with a form that still lacks uses."""
    wanted = _wanted_uses(lexicon, model)
    fixed = {form for form in wanted if "_" in form and lexicon.is_compound(form)}
    sentences = [
        (text, number, line)
        for number, article in enumerate(articles)
        for text, line in article.sentences
        if len(text) in _SENTENCE_LENGTHS
    ]
    openings = {form[: gap.start()] for form in wanted for gap in re.finditer("_", form)}
    numbers = {form: number for number, form in enumerate(wanted)}
    seen: Counter[tuple[str, bool]] = Counter()
    taken: Counter[tuple[str, bool]] = Counter()

    def quota(form: str, is_name: bool) -> int:
        may_be_both = is_name and 10 * seen[form, False] > seen[form, True]
        return _USES_AS_NAME if may_be_both else wanted[form]

    texts, places, uses = [], [], []
    for at in np.random.default_rng(0).permutation(len(sentences)).tolist():
        text, *place = sentences[at]
        found = list(_uses(text, wanted, openings, fixed))
        kinds = [(use[0], use[1] == Case.NAME) for use in found]
        seen.update(kinds)
        if any(taken[kind] < quota(*kind) for kind in kinds):
            for kind, (form, *use) in zip(kinds, found, strict=True):
                if taken[kind] < _MOST_USES:
                    taken[kind] += 1
                    uses.append((numbers[form], len(texts), *use))
            texts.append(text)
            places.append((place[0], place[1]))
    table, forms = np.array(uses, np.int32), list(wanted)
    kinds = [(forms[form], case == Case.NAME) for form, case in table[:, [0, 2]].tolist()]
    weights = np.array([seen[kind] / taken[kind] for kind in kinds], np.float32)
    form, text, case = table[:, :3].T
    return Sample(texts, places, forms, form, text, table[:, 3:5], table[:, 5:], case, weights)


def _wanted_uses(lexicon: Lexicon, model: Model) -> dict[str, int]:
    """Return how often to draw each form of the dictionary, and each word of the model."""
    edges = {word: {word.partition("_")[0], word.rpartition("_")[2]} for word in model.words}
    wanted = {
        word: _USES_OF_UNLISTED
        for word in edges
        if "_" not in word or not edges[word] & FUNCTION_WORDS
    }
    for form, lemmas in lexicon.forms.items():
        senses = len(lexicon.senses_of(form))
        each, most = _USES_OF_LEMMA if form in lemmas else _USES_OF_INFLECTION
        wanted[form] = min(each * senses, most) if senses > 1 else 0
    return wanted


def _uses(
    text: str, forms: Container[str], openings: Container[str], fixed: Container[str]
) -> Iterable[tuple[str, Case, int, int, int, int]]:
    """Yield each use's form, case, span of characters and span of words.

    A capitalised word beside another is a part of some longer name, and is left out. So are
    the words of a `fixed` phrase.
    """
    found = list(_WORD.finditer(text))
    written = [word[0] for word in found]
    words = [word.lower() for word in written]
    first, count = 0, len(words)
    while first < count:
        form, runs, stop = words[first], [(words[first], first + 1)], first + 1
        while form in openings and stop < count and text[found[stop - 1].end()] in " -.'":
            form, stop = f"{form}_{words[stop]}", stop + 1
            runs += [(form, stop)] if form in forms else []
        runs = runs[-1:] if len(runs) == 1 or runs[-1][0] in fixed else [runs[-1], runs[0]]
        for form, stop in runs:
            if form in forms:
                start, end = found[first].start(), found[stop - 1].end()
                case = Case.LOWER
                if written[first] != words[first]:
                    case = Case.NAME if text[start - 1 : start] == " " else Case.UNTELLING
                    before = (
                        first > 1
                        and text[start - 2] not in ",;:)"
                        and written[first - 1][0].isupper()
                    )
                    if before or (text[end] == " " and text[end + 1].isupper()):
                        continue
                yield form, case, start, end, first, stop
        first = stop
