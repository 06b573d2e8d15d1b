"""How much each kind of evidence for a sense counts, by the kind of inventory and the encoder."""

from typing import NamedTuple

import numpy as np

from polyseme_services.encoders.choice import MULTILINGUAL
from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.disambiguation.choosing import ByFit, ByMargin, Judge
from polyseme_services.senses.inventory.entries import CORPUS, DICTIONARY, USER, VECTORS


class Scoring(NamedTuple):
    """The factors that turn evidence into log odds, and the rule for trusting the result.

    Attributes:
        topic: Multiplies the product of a use's topic with a sense's static vector, over the
            typical size of a cosine in the model.
        transformer: Multiplies the cosine between the transformer's vectors of the two.
        prior: Multiplies the logarithm of a sense's probability before the context is seen.
        judge: Gives the confidence.
        among_nouns: The topic counts this much more between nouns, which follow it most closely.
        compound: The log odds for a sense whose compound the use stands in.
        usual_fit: The transformer's usual cosine between a use and its sense's stored vector. A
            sense that is made by hand is scaled to match, however few examples it has.
        is_plain: Whether capitals are ignored, and a topic counts by its length in its sentence.
    """

    topic: float
    transformer: float
    prior: float
    judge: Judge
    among_nouns: float = 0
    compound: float = 0
    usual_fit: float = 0.82
    is_plain: bool = False


_OF_VECTORS = Scoring(0.62, transformer=10, prior=0.3, judge=ByMargin(decisive=0.3), is_plain=True)
"""For senses found in word vectors. It was fitted on planted homonyms, without a transformer."""

_OF_DICTIONARY = {
    DEFAULT: Scoring(
        topic=0.25,
        transformer=18,
        prior=0.35,
        judge=ByFit(0.37, even_fit=5.4, least_fit=13.6, least_chance=0.4, rarity=2.2, power=1.23),
        among_nouns=0.6,
    ),
    STATIC: Scoring(
        topic=0.42,
        transformer=0,
        prior=0.5,
        judge=ByFit(0.4, even_fit=-9, least_fit=-0.3, least_chance=0.35, rarity=1),
    ),
}
"""For senses with definitions. They were chosen on SemEval-2007, TWSI and MCL-WiC's dev files."""
_OF_CORPUS = {
    DEFAULT: Scoring(0.4, 40, 0.5, ByFit(0.6, 32, 33, 0.5, 0), compound=4, usual_fit=0.92),
    MULTILINGUAL: Scoring(0.4, 25, 0.5, ByFit(0.6, 12, 13, 0.5, 0), compound=4, usual_fit=0.75),
    STATIC: Scoring(0.6, 0, 0.5, ByMargin(decisive=0.3), compound=4),
}
"""For senses found in uses. They were set by hand, to agree with the grouping."""
_OF_GLOSSARY = {
    DEFAULT: Scoring(0.5, 18, 0.35, ByFit(0.37, 5.4, 11, 0.5, 0, power=1.23)),
    # Such a model has the starter's word vectors, which know no other language's topics.
    MULTILINGUAL: Scoring(0, 25, 0.35, ByFit(0.4, 8, 10, 0.5, 0), usual_fit=0.75),
    STATIC: _OF_DICTIONARY[STATIC],
}
"""For a glossary without a corpus. The English one was checked on CoarseWSD-20's training set."""
_BY_ORIGIN = {
    DICTIONARY: _OF_DICTIONARY,
    CORPUS: _OF_CORPUS,
    USER: _OF_GLOSSARY,
    VECTORS: {STATIC: _OF_VECTORS},
}
_OTHER_TRANSFORMER = 10
"""Nothing is known of another transformer, so its confidence is not calibrated."""

WRONG_CASE = -4.0
"""The log odds against a name that is written in lower case, in a text that has capitals."""
UNLIKELY_CAPITAL = -3.0
"""The log odds against an ordinary word that has a capital in the middle of a sentence."""


_USUAL_TOPIC = 21
"""The median length of a topic in MCL-WiC's sentences, over the typical size of a cosine."""
_SHORTEST_TOPIC = 8
"""The length of the topic of a word or two. A shorter topic is scaled as if it had this length."""


def evened(topics: Floats, spread: float) -> Floats:
    """Scale topics to one length, so that a short sentence's counts as much as a long one's."""
    lengths = np.linalg.norm(topics, axis=1, keepdims=True) / spread
    return topics * (_USUAL_TOPIC / np.maximum(lengths, _SHORTEST_TOPIC))


def scoring_for(origin: str, network: str) -> Scoring:
    """Return the scoring for an inventory of some origin, and an `Encoder.network`."""
    known = _BY_ORIGIN[origin]
    return known.get(network) or known[STATIC]._replace(transformer=_OTHER_TRANSFORMER)
