"""What an inventory holds: an entry for each lemma, with its senses, and the forms it takes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from polyseme_services.encoders.interface import Gloss

DICTIONARY = "dictionary"
"""The origin of a group of WordNet's senses that a reader would call one meaning."""
CORPUS = "corpus"
"""The origin of a group of real uses that the dictionary has no sense for, such as a name."""
VECTORS = "vectors"
"""The origin of a sense that was found as a part of its word's static vector."""
USER = "user"
"""The origin of a sense that was added by hand. One that was changed by hand is shown with it."""

NAMING_WORDS = 5
"""This many of a sense's `words` are shown."""
SHOWN_EXAMPLES = 2
DEFINING_USES = 30
"""The most uses that a sense's vector is derived from, if it is not stored."""
NOT_STORED = -1
GAP = "~"


class Example(NamedTuple):
    """A sentence that uses a sense, with where it stands: as in the message of the same name."""

    text: str
    file: str
    line: int = 0
    page: int | None = None
    start: int | None = None
    end: int | None = None


class FineSense(NamedTuple):
    """The unit that a use is compared with: a sense of WordNet's, or a whole one of another origin.

    Attributes:
        gloss: What it means. A sense of the origin `vectors` has no definition.
        prior: Its probability among the uses of its lemma.
        part: Its part of speech, as Universal Dependencies writes it, or "" if that is unknown.
        is_name: Whether it is written with a capital.
        key: Its sense key in WordNet, if it has one.
        synset: The number of its synset in WordNet 3.0, counted from 1, or 0.
        vector: Its row in the inventory's stored vectors, or `NOT_STORED`.
        examples: If an edit made it, the sentences that define it along with its gloss.
    """

    gloss: Gloss
    prior: float
    part: str = ""
    is_name: bool = False
    key: str = ""
    synset: int = 0
    vector: int = NOT_STORED
    examples: Sequence[Example] | None = None

    @property
    def is_by_hand(self) -> bool:
        """Whether an edit made it. It may then have any part of speech."""
        return self.examples is not None


class Sense(NamedTuple):
    """One meaning of a lemma.

    Attributes:
        number: What follows the lemma in its id, as 2 does in "bass#2".
        origin: Where it comes from, such as `DICTIONARY`.
        label: One to three words that tell it from the lemma's other senses.
        is_main: Whether a reader would expect it. The others are rare.
        weight: How much of the lemma it accounts for. The main senses' weights add up to one.
        share: Its share of the lemma's occurrences in the model's text, if that is known.
        words: Words that name it, the most telling first.
        fine: The finer senses that it consists of. The first defines it.
        examples: Sentences that use it.
        wikidata: The id in Wikidata of what it stands for, or "".
        uses: The places of its uses among those that are stored for its lemma, clearest first.
        compounds: The compounds that have it, with `GAP` for the lemma, as in "primary ~".
        definition: What it means, if a user has said so.
        is_edited: Whether it has been changed by hand.
    """

    number: int
    origin: str
    label: str
    is_main: bool
    weight: float
    share: float | None
    words: Sequence[str]
    fine: Sequence[FineSense]
    examples: Sequence[Example] = ()
    wikidata: str = ""
    uses: Sequence[int] = ()
    compounds: Sequence[str] = ()
    definition: str | None = None
    is_edited: bool = False

    @property
    def meaning(self) -> str:
        """Its definition: the user's, or else that of its first fine sense. It may be empty."""
        return self.fine[0].gloss.definition if self.definition is None else self.definition


class Entry(NamedTuple):
    """A lemma with its senses: the main ones and then the rare ones, each from the heaviest.

    Its `ambiguity` runs from 0 to 1, and is above one half just if it has several main senses.
    """

    lemma: str
    ambiguity: float
    senses: Sequence[Sense]

    def id_of(self, sense: Sense) -> str:
        """Return the id of one of the entry's senses, such as "bass#2"."""
        return f"{self.lemma}#{sense.number}"


class Reading(NamedTuple):
    """One way to take a written form, as "leaves" may be the noun "leaf".

    Attributes:
        lemma: The lemma that it is then a form of.
        parts: The parts of speech that it may then have. If there are none, it may have any.
        share: The share of the form's uses that are read so.
        repeated: The numbers of this lemma's senses that another reading of the form has too. The
            adjective "published" only repeats the verb "publish".
    """

    lemma: str
    parts: Sequence[str] = ()
    share: float = 1
    repeated: Sequence[int] = ()

    def allows(self, fine: FineSense) -> bool:
        """Tell whether a form that is read in this way can have that fine sense."""
        return not self.parts or fine.part in self.parts or fine.is_by_hand


class Form(NamedTuple):
    """What an inventory lists under a written form, apart from any entry of that spelling.

    Attributes:
        readings: The ways to take it. If there are none, it can only be the lemma of its spelling.
        phrases: For each known phrase that it opens, the rest of that phrase, and the probability
            that those words in a row are meant as the phrase.
    """

    readings: Sequence[Reading] = ()
    phrases: Mapping[str, float] = {}


class Entries(Protocol):
    """The storage of one revision of an inventory."""

    def entry(self, lemma: str) -> Entry | None:
        """Return a lemma's entry, or None if there is none."""

    def form(self, spelling: str) -> Form:
        """Return what is listed under a written form, which may be nothing."""

    def ambiguities(self) -> dict[str, float]:
        """Return each lemma's ambiguity, from the highest to the lowest."""

    def redirects(self) -> Mapping[str, str]:
        """Map each id of an earlier revision that has gone to the id in its place, or to ""."""


def split_id(text: str) -> tuple[str, int] | None:
    """Return the lemma and the number in a sense's id, or None if the text is no id."""
    lemma, _, number = text.strip().rpartition("#")
    is_id = lemma and number.isascii() and number.isdigit() and len(number) < 6
    return (lemma, int(number)) if is_id else None
