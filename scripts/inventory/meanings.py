"""This module lists the fine senses of the inventory, and the vectors that describe them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from polyseme_services.encoders.interface import Gloss
from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from scripts.inventory.lexicon import Lexicon
from scripts.wordnets import WordSense

_GRAMMAR = "a word that serves the grammar of a sentence, and has little meaning of its own"
_MOSTLY_TAGGED = 0.3
"""If SemCor gives a function word a sense this often, the dictionary has its usual meaning."""


@dataclass(eq=False)
class Fine:
    """This is a fine sense while it is being worked on."""

    lemma: str
    concept: int
    """This is the place of its gloss, which synonyms share."""
    part: str = "NOUN"
    is_name: bool = False
    listed: WordSense | None = None
    """This is the dictionary's sense. It is None for one that comes from the text."""
    label: str = ""
    """A sense from the text brings its label with it."""
    tagged: float = 0
    """This is its number of uses in SemCor."""
    seen: float = 0
    """This is its estimated number of uses in Wikipedia."""
    sampled: float = 0
    """This is the number of sampled uses on which that estimate rests."""
    prior: float = 0


@dataclass
class Meanings:
    glosses: list[Gloss]
    concepts: dict[str, int]
    """This is the place among the glosses of each of the dictionary's synsets."""
    forms: dict[str, dict[str, set[str]]]
    fine: dict[str, list[Fine]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def of_dictionary(cls, lexicon: Lexicon) -> "Meanings":
        wordnet = lexicon.wordnet
        concepts = {at: place for place, at in enumerate(wordnet.synsets)}
        meanings = cls(list(map(wordnet.gloss, concepts)), concepts, dict(lexicon.forms))
        for lemma, senses in lexicon.senses.items():
            meanings.fine[lemma] = [
                Fine(lemma, concepts[one.synset], one.part, one.written[0].isupper(), one)
                for one in senses
            ]
            for fine, one in zip(meanings.fine[lemma], senses, strict=True):
                fine.tagged = lexicon.counts[one.key]
        meanings._add_function_words(lexicon)
        return meanings

    def add(self, lemma: str, gloss: Gloss, label: str, part: str = "NOUN") -> Fine:
        """Add a sense that the dictionary lacks. It is a name if its gloss has a capital."""
        self.glosses.append(gloss)
        fine = Fine(lemma, len(self.glosses) - 1, part, not gloss.words[0].islower(), label=label)
        self.fine[lemma].append(fine)
        readings = self.forms.get(lemma, {})
        self.forms[lemma] = readings | {lemma: readings.get(lemma, set()) | {part}}
        return fine

    def of_form(self, form: str) -> list[Fine]:
        readings = self.forms.get(form, {}).items()
        return [one for lemma, parts in readings for one in self.fine[lemma] if one.part in parts]

    def all_fine(self) -> Iterable[Fine]:
        return (fine for senses in self.fine.values() for fine in senses)

    def _add_function_words(self, lexicon: Lexicon) -> None:
        """Give a sense to each function word whose usual use SemCor leaves without one."""
        written: Counter[str] = Counter()
        tagged: Counter[str] = Counter()
        for text, uses in lexicon.semcor:
            written.update(text.lower().split())
            tagged.update(text[use.start : use.end].lower() for use in uses)
        for word in sorted(FUNCTION_WORDS):
            is_verb = not {"be", "have", "do"}.isdisjoint(self.forms.get(word, ()))
            if not is_verb and tagged[word] <= _MOSTLY_TAGGED * written[word]:
                sense = self.add(word, Gloss([word], _GRAMMAR), "function word", part="X")
                sense.tagged = max(written[word] - tagged[word], 1)
