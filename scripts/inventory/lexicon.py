"""This module gathers the dictionary's senses by lemma, and lists the forms that a lemma takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from polyseme_services.encoders.interface import Gloss
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.text.spelling import folded
from polyseme_services.vectors.model import Model
from scripts.encoder.corpora import semcor
from scripts.encoder.material import lemma_of, part_of
from scripts.wordnets import OEWN, SEMCOR, WORDNET, Oewn, PrincetonWordNet, WordSense

CONCRETE = {
    f"noun.{file}"
    for file in ("animal", "plant", "food", "body", "person", "artifact", "substance", "object")
}
"""These are the lexicographer files of things that can be touched."""

_PLAIN = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_]+)*\.?")
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu|^)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)*[aeiou]+[^aeiou]*e?")
_LONGEST_GRADED = 7
"""A longer adjective is compared with "more" and "most"."""


class Lexicon:
    """This has Open English WordNet's senses, under WordNet 3.0's keys where those differ.

    The few senses that SemCor uses and Open English WordNet has dropped are added from 3.0.
    """

    def __init__(self, data: Path, model: Model) -> None:
        self.wordnet, princeton = Oewn(data / OEWN), PrincetonWordNet(data / WORDNET)
        self._model, self.numbers = model, princeton.keys()
        """This is the number in WordNet 3.0 of each key's synset."""
        self.semcor = list(semcor(data / SEMCOR, self.numbers))
        self.counts = Counter(use.keys[0] for _, uses in self.semcor for use in uses)
        self._use_princeton_keys()
        self._add_dropped_senses(princeton)
        for form, lemma, part in princeton.irregular_forms():
            self.wordnet.irregular[lemma.replace("_", " "), part].add(form.replace("_", " "))
        self.senses: dict[str, list[WordSense]] = defaultdict(list)
        """These are each lemma's. Spellings that a text does not tell apart are one lemma."""
        for sense in self.wordnet.senses:
            same = self.senses[self.lemma(sense.written)]
            same += [] if sense.key in [other.key for other in same] else [sense]
        self.senses = dict(self.senses)
        self.forms = self._forms()
        """These are the lemmas that each form may stand for, with their parts of speech."""

    @cached_property
    def hypernyms(self) -> set[str]:
        """These are the synsets that have hyponyms."""
        return {at for synset in self.wordnet.synsets.values() for at in synset.linked("hypernym")}

    def senses_of(self, form: str) -> list[WordSense]:
        readings = self.forms.get(form, {}).items()
        return [one for lemma, parts in readings for one in self.senses[lemma] if one.part in parts]

    def is_noun(self, form: str) -> bool:
        """Tell whether a form is a noun in a fair share of its uses."""
        uses = [
            (one.part == "NOUN", self.counts[one.key] + 1)
            for one in self.senses_of(form.lower().replace(" ", "_"))
        ]
        return 3 * sum(count for is_noun, count in uses if is_noun) > sum(
            count for _, count in uses
        )

    def extended_gloss(self, at: str) -> Gloss:
        """Return a synset's gloss with its examples, and the words of its field, kind and parts."""
        synsets = self.wordnet.synsets
        near = synsets[at].linked("domain_topic", "hypernym", "mero_part")
        more = [*synsets[at].examples, *(word for other in near for word in synsets[other].words)]
        return Gloss(synsets[at].words, " ".join([synsets[at].definition, *more]))

    def is_compound(self, phrase: str) -> bool:
        """Tell whether a phrase is a noun, whose words seldom meet by chance as "take in" does."""
        is_noun = any(sense.part == "NOUN" for sense in self.senses_of(phrase))
        return is_noun and phrase.partition("_")[0] not in FUNCTION_WORDS

    def lemma(self, written: str) -> str:
        """Spell a word as the inventory does: "X-ray" as "x_ray", but "C++" as "c++"."""
        if not _PLAIN.fullmatch(written):
            return folded(written)
        words = self._model.normalise(written)
        return "_".join(words) if len(words) > 1 or "'" not in written else folded(written)

    def _forms(self) -> dict[str, dict[str, set[str]]]:
        forms: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for lemma, senses in self.senses.items():
            for written, part in {(sense.written, sense.part) for sense in senses}:
                forms[lemma][lemma].add(part)
                if _PLAIN.fullmatch(written) and lemma not in FUNCTION_WORDS - {"be", "have", "do"}:
                    is_one = all(self._is_instance(s) for s in senses if s.written == written)
                    for form in () if is_one else self._inflected(written, part):
                        forms[self.lemma(form)][lemma].add(part)
        return {form: dict(lemmas) for form, lemmas in forms.items()}

    def _is_instance(self, sense: WordSense) -> bool:
        return "instance_hypernym" in self.wordnet.synsets[sense.synset].links

    def _inflected(self, written: str, part: str) -> Iterator[str]:
        """Yield a word's inflected forms. A phrasal verb inflects first, and a noun phrase last."""
        yield from self.wordnet.irregular.get((written, part), ())
        if part == "VERB" and " " in written:
            verb, rest = written.split(" ", 1)
            yield from (f"{form} {rest}" for form in self._inflected(verb, part))
        elif part == "NOUN" and " " in written:
            rest, noun = written.rsplit(" ", 1)
            yield from (f"{rest} {form}" for form in self._inflected(noun, part))
        elif len(written) > 1 and written[-1].isalpha():
            yield from regular_forms(written, part)

    def _use_princeton_keys(self) -> None:
        known = {sense.key for sense in self.wordnet.senses}
        lost = {(lemma_of(key), n): key for key, n in self.numbers.items() if key not in known}
        renamed = {
            sense.key: lost.get(
                (lemma_of(sense.key), self.wordnet.synsets[sense.synset].index), sense.key
            )
            for sense in self.wordnet.senses
            if sense.key not in self.numbers
        }
        self.wordnet.senses = [
            replace(
                one,
                key=renamed.get(one.key, one.key),
                related=[renamed.get(key, key) for key in one.related],
            )
            for one in self.wordnet.senses
        ]

    def _add_dropped_senses(self, princeton: PrincetonWordNet) -> None:
        known, files = {sense.key for sense in self.wordnet.senses}, princeton.files()
        present = {synset.index: at for at, synset in self.wordnet.synsets.items()}
        spelt = {(sense.written.lower(), sense.part) for sense in self.wordnet.senses}
        for key in sorted(self.counts.keys() - known):
            written, part, number = lemma_of(key).replace("_", " "), part_of(key), self.numbers[key]
            # A sense that was taken out of its synset, and not merged with another, was an error.
            if number not in present and (written, part) in spelt:
                self.wordnet.synsets[at := f"3.0-{number}"] = princeton.synset(number, files)
                self.wordnet.senses.append(WordSense(key, written, part, at, "", 1, []))


def regular_forms(word: str, part: str) -> list[str]:
    """Return the forms that English spelling gives a regular word. Some of them may not exist."""
    has_y = re.search("[^aeiou]y$", word)
    hisses = re.search("(?:[sxz]|[cs]h)$", word)
    plurals = [word[:-1] + "ies"] if has_y else [word + ("es" if hisses else "s")]
    plurals += [word + "es"] if word.endswith("o") else []
    stems = [word[:-1] + "i"] if has_y else [word.removesuffix("e")]
    if _SHORT_SYLLABLE.search(word):  # Whether a longer word doubles depends on its stress.
        stems = [word + word[-1]] + ([] if _ONE_SYLLABLE.fullmatch(word) else stems)
    if part == "NOUN":
        return plurals + ([word[:-3] + "men"] if word.endswith("man") else [])
    if part == "VERB":
        whole = has_y or re.search("[eoy]e$|^be$", word)
        before_ing = [word] if whole else [word[:-2] + "y"] if word.endswith("ie") else stems
        past = [] if len(word) < 3 or (word.endswith("ee") and len(word) < 4) else stems
        return plurals + [stem + "ed" for stem in past] + [stem + "ing" for stem in before_ing]
    is_graded = part == "ADJ" and len(word) <= _LONGEST_GRADED and word.isalpha() and word.islower()
    return [stem + ending for stem in stems for ending in ("er", "est")] if is_graded else []
