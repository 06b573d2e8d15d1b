"""How much each kind of evidence for a sense counts, by the kind of inventory and the encoder."""

from typing import NamedTuple

import numpy as np

from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.disambiguation.choosing import ByFit, ByMargin, Judge


class Scoring(NamedTuple):
    """The factors that turn evidence into log odds, and the rule for trusting the result.

    Attributes:
        topic: Multiplies the product of a use's topic with a sense's static vector, over the
            typical size of a cosine in the model.
        transformer: Multiplies the cosine between the transformer's vectors of the two.
        prior: Multiplies the logarithm of a sense's probability before the context is seen.
        judge: Gives the confidence.
        among_nouns: The topic counts this much more between nouns, which follow it most closely.
    """

    topic: float
    transformer: float
    prior: float
    judge: Judge
    among_nouns: float = 0


OF_VECTORS = Scoring(topic=0.62, transformer=10, prior=0.3, judge=ByMargin(decisive=0.3))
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
_OF_OTHER_TRANSFORMER = _OF_DICTIONARY[STATIC]._replace(transformer=10)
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


def scoring_for(has_dictionary: bool, encoder: str) -> Scoring:
    """Return the scoring for an inventory with or without a dictionary, and an encoder's name."""
    return _OF_DICTIONARY.get(encoder, _OF_OTHER_TRANSFORMER) if has_dictionary else OF_VECTORS
