"""Sentence splitting with Punkt (Kiss and Strunk 2006), which learns a corpus's abbreviations.

Punkt looks only at the piece of text with the full stop and at the next piece. So it is asked once
for each distinct pair, and not at all about a full stop after an ordinary word.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTrainer

from polyseme_services.runtime.arrays import Ints, Mask

_STOPS = (".", "?", "!")
_CLOSERS = "\"')]}‘’“”«»"
_NUMBER = re.compile(r"\d[\d,.-]*\.")
_ORDINAL = re.compile(r"\(?\d\d?\.")
# Languages that write "the 3rd" as "3.".
_ORDINALS_HAVE_STOPS = {"cs", "da", "de", "et", "fi", "hr", "hu", "is", "no", "sk", "sl", "tr"}
# A small text is too little for Punkt to learn these from.
_ABBREVIATIONS = {
    "bg": "т.е т.н т.нар напр др вж стр гр ул бул проф доц св г в",
    "da": "f.eks bl.a dvs osv ca jf kl nr mht evt",
    "de": "z.b d.h u.a bzw ca vgl abb nr dr prof usw evtl ggf inkl bspw",
    "en": "e.g i.e etc cf vs mr mrs ms dr prof st approx",
    "es": "sr sra dr dra ud uds pág núm etc",
    "fr": "mme mlle dr cf etc env",
    "nl": "bijv d.w.z o.a enz ca nr dr prof blz",
    "no": "f.eks bl.a dvs osv ca jf kl nr mht evt dr prof",
    "ru": "т.е т.д т.п т.к напр др стр ул проф г",
    "sv": "t.ex bl.a dvs osv ca jfr kl nr",
}


class SentenceSplitter:
    """Finds the ends of sentences in a text that has been split at its spaces."""

    def __init__(self, sample: str, language: str) -> None:
        """Train Punkt on a sample of the text, and add the language's usual abbreviations."""
        self._learned = PunktTrainer(sample).get_params() if sample.split() else PunktParameters()
        self._learned.abbrev_types.update(_ABBREVIATIONS.get(language, "").split())
        self._ordinals = language in _ORDINALS_HAVE_STOPS

    def ends(self, pieces: Sequence[str], text: Ints) -> Mask:
        """Mark the pieces of a text that end a sentence.

        A piece ends one if it ends in ".", "?" or "!". Where it may be an abbreviation, an initial
        or a number instead, Punkt decides from that piece and the next.

        Args:
            pieces: The text's distinct pieces, as they stand between spaces.
            text: The text as indices into `pieces`, shape (n,).

        Returns:
            A mask of shape (n,).
        """
        stops = [i for i, piece in enumerate(pieces) if piece.rstrip(_CLOSERS).endswith(_STOPS)]
        abbrevs = self._learned.abbrev_types | {first for first, _ in self._learned.collocations}
        doubtful = [i for i in stops if not _surely_ends_sentence(pieces[i], abbrevs)]
        ends = _mask_of(stops, len(pieces))[text]
        asked = np.flatnonzero(_mask_of(doubtful, len(pieces))[text[:-1]])
        breaks = cache(PunktSentenceTokenizer(self._learned).text_contains_sentbreak)
        ends[asked] = [
            not (self._ordinals and _ORDINAL.fullmatch(piece))
            and breaks(f"{'1.' if _NUMBER.fullmatch(piece) else piece} {pieces[following]}")
            for piece, following in zip(
                map(pieces.__getitem__, text[asked].tolist()), text[asked + 1].tolist(), strict=True
            )
        ]
        return ends


def _surely_ends_sentence(piece: str, abbrevs: set[str]) -> bool:
    """Tell whether a piece that ends in ".", "?" or "!" ends a sentence whatever follows it.

    It does if the mark follows a closing bracket or quote, or a word of two or more letters that is
    not among the lower-case `abbrevs`.
    """
    word = piece.rstrip(_CLOSERS)[:-1].lower()
    return len(word) > 1 and (word[-1] in _CLOSERS or (word.isalpha() and word not in abbrevs))


def _mask_of(indices: list[int], size: int) -> Mask:
    """Return a mask of length `size` that is true at `indices`."""
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask
