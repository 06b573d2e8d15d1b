"""A word's senses, the sense that a sentence uses, and the scores of both."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field

from polyseme.results.base import Result, Row
from polyseme.results.words import Example


@dataclass(frozen=True)
class Sense(Result):
    """One of a word's meanings.

    `Client.senses` fills in all the fields. A prediction or a disambiguation leaves out the share,
    the examples and the vector.

    Attributes:
        id: The lemma and a number, such as "bass#2". It is never used for another meaning of that
            model's.
        weight: How much of the word this sense accounts for. The weights in a list of senses add up
            to one.
        words: Up to five words that go with the sense.
        share: Its share of the lemma's occurrences in the model's text, or None if that is unknown.
        examples: Up to two sentences that use it.
        vector: Its vector, in the space of the model's own vectors.
        label: One to three words that tell it from the word's other senses, such as "fish".
        definition: What it means. It is empty if neither the dictionary nor a user has said so.
        origin: Where it comes from: "dictionary", "corpus", "vectors", or "user" if it was added or
            changed by hand.
        wordnet: The keys of the senses in WordNet that it consists of, the commonest first.
        wikidata: The id in Wikidata of what it stands for, such as "Q35694", or else "".
        rare: Whether it is left out of the word's main senses. `disambiguate` can still choose it.
    """

    id: str
    weight: float = field(compare=False)
    words: tuple[str, ...]
    share: float | None = field(compare=False)
    examples: tuple[Example, ...] = field(compare=False, repr=False)
    vector: tuple[float, ...] = field(compare=False, repr=False)
    label: str = ""
    definition: str = ""
    origin: str = ""
    wordnet: tuple[str, ...] = ()
    wikidata: str = ""
    rare: bool = field(default=False, compare=False)

    @property
    def meaning(self) -> str:
        """Its definition or, if it has none, the words that go with it."""
        return self.definition or ", ".join(self.words)

    def __str__(self) -> str:
        """Show the id, the label and the meaning, or the weight and the words if it has no name."""
        if self.origin != "vectors" and self.label:
            return f"{self.id} ({self.label}): {self.meaning}"
        return f"{self.id} ({self.weight:.2f}): {', '.join(self.words)}"


@dataclass(frozen=True)
class WordSenses(Result):
    """A word's senses, and whether it is ambiguous. Its table has a row for each sense.

    Attributes:
        word: The word, as the model spells it.
        ambiguous: Whether it has several main senses.
        ambiguity: A score from 0 to 1, which is above one half just when the word is ambiguous. It
            ranks words, and is no probability. It is None for a word that is too rare to judge.
        senses: The main senses, heaviest first, and then any rare ones that were asked for. A word
            that is too rare to judge has none.
        note: Why there are no senses, if there are none.
        revision: The revision of the model's inventory that the senses are from, counted from 1.
    """

    word: str
    ambiguous: bool
    ambiguity: float | None
    senses: tuple[Sense, ...]
    note: str
    revision: int = 1

    def rows(self) -> list[Row]:
        """Return a row for each sense, or one with the note if the word has no senses."""
        word = {"word": self.word, "ambiguous": self.ambiguous, "ambiguity": self.ambiguity}
        return [
            {**word, "sense": one.id, "weight": one.weight, "share": one.share, "words": one.words}
            | {"label": one.label, "definition": one.definition}
            | _first_example(one)
            for one in self.senses
        ] or [{**word, "note": self.note}]

    def __str__(self) -> str:
        """Show the verdict and a line for each sense, or the note if there are no senses."""
        if not self.senses:
            return self.note
        verdict = "ambiguous" if self.ambiguous else "not ambiguous"
        heading = f"{self.word}: {verdict} ({self.ambiguity:.2f})"
        return "\n  ".join([heading, *map(str, self.senses)])


@dataclass(frozen=True)
class Disambiguation(Result):
    """The sense that a word has in a sentence.

    Attributes:
        word: The word, as the model spells it.
        sense: The sense, without its share, examples and vector.
        confidence: The probability that this sense is the right one.
        decided: False if none of the word's senses fits, or the context favours none. The sense is
            then a guess.
        start: Where the word starts in the text, so that `text[start:end]` is the word as it was
            written.
        end: Where the word ends in the text.
        context: The word, with up to 30 characters on each side.
        note: A warning if the answer is a guess. A document's first result also says what was left
            out.
        line: The word's line in a document, counted from 1, or None if that has no lines.
        page: The word's page or slide in a document, counted from 1, or None if that has no fixed
            pages.
        file: The member that has the word, if the document is an archive, and otherwise empty.
        wordnet: The key of the one sense in WordNet that fits best, or None if the sense has no
            such keys.
        encoder: The encoder that read the sentence: "default", "static", or a model's name on
            Hugging Face.
    """

    word: str
    sense: Sense
    confidence: float
    decided: bool
    start: int
    end: int
    context: str
    note: str
    line: int | None = None
    page: int | None = None
    file: str = ""
    wordnet: str | None = None
    encoder: str = ""


@dataclass(frozen=True)
class TextSenses(Result):
    """The senses of the ambiguous words in one of several texts. Its table has a row for each.

    Attributes:
        text: The text's first 1,000 characters.
        uses: A `Disambiguation` for each use of an ambiguous word, in order.
    """

    text: str
    uses: tuple[Disambiguation, ...]

    def rows(self) -> list[Row]:
        """Return a row for each use, with the text in its first column."""
        return [{"text": self.text, **row} for use in self.uses for row in use.rows()]


@dataclass(frozen=True)
class GroupedSentence(Result):
    """A sentence, and the group of like uses of a word that `induce` put it in.

    Attributes:
        text: The sentence.
        group: The group's number, counted from 1 for the largest group.
    """

    text: str
    group: int


def ranking_table(words: Iterable[WordSenses]) -> Iterator[list[object]]:
    """Yield a table's headings, and a line for each word with its senses and their examples."""
    yield ["word", "ambiguity", "senses", "examples"]
    for word in words:
        senses = (
            " ".join(one.words) if one.origin == "vectors" else f"{one.label}: {one.meaning}"
            for one in word.senses
        )
        examples = (
            f"{sense.id}: {example.text} ({example.place})"
            for sense in word.senses
            for example in sense.examples[:1]
        )
        yield [word.word, word.ambiguity, " | ".join(senses), " | ".join(examples)]


def _first_example(sense: Sense) -> Row:
    """Return the columns `example`, `file`, `line` and `page` of a sense's first example."""
    values = astuple(sense.examples[0])[:4] if sense.examples else (None,) * 4
    return dict(zip(("example", "file", "line", "page"), values, strict=True))


@dataclass(frozen=True)
class PlantedScores(Result):
    """How well planted homonyms were found. Each was made by merging two words, its sources.

    Attributes:
        pairs: How many homonyms were planted.
        auc: The area under the ROC curve of ambiguity, for telling the homonyms from untouched
            control words.
        frequency_auc: The same for frequency alone, as a baseline.
        recovered: The share of the homonyms that have a sense for each of their two sources.
        controls_split: The share of the control words that have several senses.
        occurrences: How many occurrences of the sources were disambiguated.
        accuracy: The share of those that were given a sense of the right source.
        confidence: The mean confidence in those answers.
        majority_accuracy: The accuracy of always naming a pair's more frequent source.
    """

    pairs: int
    auc: float
    frequency_auc: float
    recovered: float
    controls_split: float
    occurrences: int
    accuracy: float
    confidence: float
    majority_accuracy: float


@dataclass(frozen=True)
class SemevalScore(Result):
    """How well one system groups the sentences of SemEval-2010 Task 14.

    Each score is in percent, and is the mean of the words' scores, weighted by their numbers of
    instances.

    Attributes:
        system: The name of the system or the baseline.
        instances: How many sentences were grouped.
        groups: The mean number of groups for a word.
        v_measure: The V-measure, which favours many groups.
        paired_f: The paired F-score, which favours few.
        geometric_mean: The geometric mean of those two scores.
    """

    system: str
    instances: int
    groups: float
    v_measure: float
    paired_f: float
    geometric_mean: float


@dataclass(frozen=True)
class SenseScore(Result):
    """One measure of a model's senses on a set that people have labelled.

    Attributes:
        dataset: The name of the set, such as "CoarseWSD-20".
        measure: What is measured, such as "accuracy".
        items: How many uses, pairs, words or senses it is measured on.
        score: The model's score. A share runs from 0 to 1.
        baseline: The score of a trivial method.
        baseline_name: What that method is.
        encoder: The encoder that read the sentences.
    """

    dataset: str
    measure: str
    items: int
    score: float
    baseline: float
    baseline_name: str
    encoder: str
