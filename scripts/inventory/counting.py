"""This module assigns the sampled uses to senses, and learns their shares and topics from that."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.disambiguation.scoring import UNLIKELY_CAPITAL, WRONG_CASE
from polyseme_services.senses.tokenised import Case
from polyseme_services.vectors.centred import unit
from scripts.inventory.embedding import SampleVectors, Uses, Vectors
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Fine, Meanings

# An encyclopaedia's sentences keep to their topics, and its senses are not SemCor's. So its uses
# are assigned with more weight on the topic, and less on the prior, than the product gives them.
_TUNED, _TOPIC, _PRIOR = 18, 0.4, 0.2
_EVEN_FIT = 10.5
"""A use whose best sense has this support is as likely to have none of them."""

_SEMCOR_WEIGHT = 0.55
_SEMCOR_DOUBT = 10
"""A prior trusts SemCor half as far as it ever does, for a lemma with this many uses there."""
_WIKIPEDIA_DOUBT = 5
_UNSEEN = 0.12
"""This share of a lemma's prior goes by the dictionary's order alone, whatever the texts show."""
_ORDER_OF_NAME = 0.3

_TOPIC_DOUBT = 3
"""With this many uses, their mean counts half as much towards a concept's topic as it ever does."""
_TOPIC_OF_USES = 5
_TOPIC_OF_HYPONYMS = 0.6
_TUNED_OF_USES = 0.4
_TUNED_OF_NAMES_USES = 0.6
"""The mean of its uses weighs more for a sense from the text, whose gloss says little."""


class Tally(NamedTuple):
    """These are the sums of the vectors of each concept's uses, and the numbers of those."""

    sums: Vectors
    uses: Floats


def assign(uses: Uses, fine: list[Fine], vectors: Vectors) -> tuple[Floats, Floats]:
    """Return each use's probability of each fine sense, and the probability that it has any."""
    concepts, is_name = [one.concept for one in fine], np.array([one.is_name for one in fine])
    support = _TUNED * uses.vectors.tuned @ vectors.tuned[concepts].T
    support += _TOPIC * uses.vectors.topic @ vectors.topic[concepts].T
    scores = support + _PRIOR * np.log([one.prior for one in fine])
    scores += WRONG_CASE * np.outer(uses.case == Case.LOWER, is_name)
    scores += UNLIKELY_CAPITAL * np.outer(uses.case == Case.NAME, ~is_name)
    fits = support[np.arange(len(scores)), scores.argmax(axis=1)]
    return softmax(scores, axis=1), expit(fits - _EVEN_FIT)


def start_from_clear_words(
    meanings: Meanings, lexicon: Lexicon, sampled: SampleVectors, glosses: Vectors
) -> Vectors:
    """Improve the glosses' topics by the uses of words with one sense, which cannot mislead.

    A concept learns from its synonyms and hyponyms: "harbour seal" is clear where "seal" is not.
    """
    set_priors(meanings)
    clear = (
        form for form in sampled.forms if len({one.concept for one in meanings.of_form(form)}) == 1
    )
    topics = _moved_topics(
        glosses.topic, _tally(meanings, map(sampled.__getitem__, clear), glosses)
    )
    below, hyponyms = np.zeros_like(topics), np.zeros(len(topics), np.float32)
    for at, concept in meanings.concepts.items():
        for above in map(meanings.concepts.get, lexicon.wordnet.synsets[at].linked("hypernym")):
            below[above] += topics[concept]
            hyponyms[above] += 1
    return Vectors(
        glosses.tuned, unit(topics + 2 * _TOPIC_OF_HYPONYMS * below / (hyponyms + 1)[:, None])
    )


def learn_from_all_words(meanings: Meanings, sampled: SampleVectors, start: Vectors) -> Vectors:
    """Assign all the uses, set the priors from that, and move the vectors towards their uses."""
    for one in meanings.all_fine():
        one.seen = one.sampled = 0
    set_priors(meanings)
    tally = _tally(meanings, sampled, start)
    set_priors(meanings)
    weights = np.full(len(start.tuned), _TUNED_OF_NAMES_USES, np.float32)
    weights[: len(meanings.concepts)] = _TUNED_OF_USES
    tuned = start.tuned + (weights / (tally.uses + _TOPIC_DOUBT))[:, None] * tally.sums.tuned
    return Vectors(unit(tuned), _moved_topics(start.topic, tally))


def set_priors(meanings: Meanings) -> None:
    """Mix each lemma's shares in SemCor and in Wikipedia, as far as each has enough of its uses."""
    for fine in meanings.fine.values():
        by_order = [
            (_ORDER_OF_NAME if one.is_name else 1) / (1 + (one.listed.rank if one.listed else 1))
            for one in fine
        ]
        tagged, seen = sum(one.tagged for one in fine), sum(one.seen for one in fine)
        sampled, ordered = sum(one.sampled for one in fine), sum(by_order)
        of_semcor = _SEMCOR_WEIGHT * tagged / (tagged + _SEMCOR_DOUBT)
        of_wikipedia = (1 - _UNSEEN - of_semcor) * sampled / (sampled + _WIKIPEDIA_DOUBT)
        for one, order in zip(fine, by_order, strict=True):
            one.prior = (
                of_semcor * one.tagged / max(tagged, 1)
                + of_wikipedia * one.seen / max(seen, 1e-9)
                + (1 - of_semcor - of_wikipedia) * order / ordered
            )


def _tally(meanings: Meanings, sampled: Iterable[Uses], vectors: Vectors) -> Tally:
    """Share out each use among its form's fine senses, and add to their counts."""
    tally = Tally(Vectors(*map(np.zeros_like, vectors)), np.zeros(len(vectors.tuned), np.float32))
    for uses in sampled:
        if not (fine := meanings.of_form(uses.form)):
            continue
        chances, is_covered = assign(uses, fine, vectors)
        # A word that only the text has was given its sense for these very uses.
        is_covered = is_covered if any(one.listed for one in fine) else np.ones(len(chances))
        chances = (chances**2 * is_covered[:, None]).astype(np.float32)  # Doubtful uses count less.
        counts, seen = chances.sum(axis=0).tolist(), (uses.weight @ chances).tolist()
        tuned, topic = chances.T @ uses.vectors.tuned, chances.T @ unit(uses.vectors.topic)
        for at, one in enumerate(fine):
            one.seen, one.sampled = one.seen + seen[at], one.sampled + counts[at]
            tally.uses[one.concept] += counts[at]
            tally.sums.tuned[one.concept] += tuned[at]
            tally.sums.topic[one.concept] += topic[at]
    return tally


def _moved_topics(topics: Floats, tally: Tally) -> Floats:
    """Add to each topic the mean of its uses', which is far shorter than a unit vector."""
    return unit(topics + _TOPIC_OF_USES * tally.sums.topic / (tally.uses[:, None] + _TOPIC_DOUBT))
