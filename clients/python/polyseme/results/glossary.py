"""An edit of a model's senses, two models' senses side by side, and the tags of documents."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row
from polyseme.results.models import File
from polyseme.results.senses import WordSenses
from polyseme.results.words import Example


@dataclass(frozen=True)
class Edit(Result):
    """A change of a model's senses, which made one revision of its inventory.

    Attributes:
        revision: The revision that it made, by which `Client.undo` can name it.
        time: When it was made, in UTC, such as "2027-01-31T09:30:00Z".
        action: "add", "rename", "merge", "split", "remove", "move", "import", "undo", or "rebuild"
            for new training. It is "none" if nothing had to change, and no revision was made.
        summary: What it did, in a sentence.
        undone: Whether a later edit has taken it back.
        words: In the answer to an edit of one word, that word with its senses as they now are.
    """

    revision: int
    time: str
    action: str
    summary: str
    undone: bool
    words: tuple[WordSenses, ...] = field(repr=False)

    def __str__(self) -> str:
        """Show the revision and the summary."""
        return f"Revision {self.revision}: {self.summary}"


@dataclass(frozen=True)
class ComparedSense(Result):
    """A meaning, with how much each of two models uses it.

    Attributes:
        id: Its id in the first model, or "" if that lacks it.
        other_id: Its id in the other model, or "" if that lacks it.
        label: One to three words that tell it from the word's other senses.
        definition: What it means, if either model says so.
        share: Its share of the word's uses in the first model.
        other_share: Its share in the other model.
        examples: Up to two sentences from the first model.
        other_examples: Up to two sentences from the other model.
    """

    id: str
    other_id: str
    label: str
    definition: str
    share: float
    other_share: float
    examples: tuple[Example, ...] = field(repr=False)
    other_examples: tuple[Example, ...] = field(repr=False)


@dataclass(frozen=True)
class Comparison(Result):
    """How a word's meanings differ between two models. Its table has a row for each sense.

    Attributes:
        word: The word, as the first model spells it.
        shift: From 0 if it means the same in both models, to 1 if they share no meaning.
        senses: The first model's senses, and then those that only the other has.
    """

    word: str
    shift: float
    senses: tuple[ComparedSense, ...]

    def rows(self) -> list[Row]:
        """Return a row for each sense."""
        word = {"word": self.word, "shift": self.shift}
        return [word | row for sense in self.senses for row in sense.rows()]


@dataclass(frozen=True)
class Tag(Result):
    """The sense of one word of a document.

    Attributes:
        file: The document's name. That of an archive's member starts with the archive's.
        line: The word's line, counted from 1, or None if the document has no lines.
        page: The word's page or slide, counted from 1, or None if the document has no fixed pages.
        start: Where the word starts, counted in characters from 0: in a plain text as it is in the
            file, and in the prose that was read of any other kind of document.
        end: Where the word ends. This place is not part of it.
        word: The word, as the model spells it.
        sense: The id of its sense.
        label: The label of that sense.
        confidence: The probability that this sense is the right one.
        decided: False if none of the word's senses fits, or the context favours none.
        context: The word as it is written, with up to 30 characters on each side.
    """

    file: str
    line: int | None
    page: int | None
    start: int
    end: int
    word: str
    sense: str
    label: str
    confidence: float
    decided: bool
    context: str


@dataclass(frozen=True)
class Tagging(Result):
    """What a job of tagging has made.

    Attributes:
        file: The file of tags in the store. It is deleted once it has been downloaded.
        tags: How many tags it has.
        notes: What was left out, and why.
    """

    file: File
    tags: int
    notes: tuple[str, ...]
