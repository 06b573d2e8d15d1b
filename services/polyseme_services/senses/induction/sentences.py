"""Sentences grouped by what a word means in them, with no list of senses to choose from."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from polyseme.errors import MissingDataError, PolysemeError, quoted
from polyseme_services.encoders.choice import MULTILINGUAL, Encoder
from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.encoders.static import StaticEncoder
from polyseme_services.encoders.transformer import TransformerEncoder
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.senses.tokenised import Mention, windows_of
from polyseme_services.vectors.centred import unit
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

_SENSE_DISTANCE = {STATIC: 0.72, DEFAULT: 0.35, MULTILINGUAL: 0.5}
"""For each encoder, groups that are nearer than this cosine distance count as one sense. They
were chosen on SemCor, and the default's also on TWSI. The multilingual one was set by hand."""
_SENSE_DISTANCE_OF_OTHERS = 0.51
_STATIC_WEIGHT = 0.7
"""The default encoder joins its transformer's unit vector to the static one of this length."""
_CUT_OVER_MEAN = 1.04
"""Groups merge up to this multiple of the mean distance. It was chosen on SemCor."""
_SMALL_SAMPLE_MARGIN = 0.35
"""The lowest cut is raised by this over the root of the number of sentences (chosen on SemCor)."""
_SMALLEST_SAMPLE = 8
"""Fewer sentences than this get the same margin as this many. It was chosen on SemCor."""


def _static_encoder(model: Model) -> StaticEncoder:
    """Build an encoder of contexts from the model's vectors, centred on its reference words."""
    return StaticEncoder(reference_space(model)[0], Frequencies(model))


def induce(
    word: str, sentences: Sequence[str], model: Model, encoder: Encoder
) -> list[int | PolysemeError]:
    """Group sentences by what `word` means in them, and return each one's group from 1.

    A sentence that lacks the word, or has no context that the encoder knows, gets an error in place
    of a group. A malformed `word` raises.
    """
    reader = model.derived(Reader, model)
    reader.spellings(word)
    results: dict[int, int | PolysemeError] = {}
    mentions: dict[int, Mention] = {}
    for number, sentence in enumerate(sentences):
        try:
            mentions[number] = reader.find(word, sentence)
        except PolysemeError as error:
            results[number] = error
    if mentions:
        vectors = describe_uses(list(mentions.values()), model, encoder)
        usable = np.count_nonzero(vectors, axis=1) > 0
        groups = iter(
            group(
                unit(vectors[usable]),
                _SENSE_DISTANCE.get(encoder.network, _SENSE_DISTANCE_OF_OTHERS),
            ).tolist()
        )
        for number, is_usable in zip(mentions, usable, strict=True):
            results[number] = next(groups) if is_usable else _no_context_error(sentences[number])
    return [results[number] for number in range(len(sentences))]


def describe_uses(mentions: list[Mention], model: Model, encoder: Encoder) -> Floats:
    """Return a vector for each mention. Only the English transformer needs static ones too."""
    spans = [mention.in_sentence for mention in mentions]
    if isinstance(encoder.transformer, TransformerEncoder):
        return encoder.transformer.encode_uses(spans, centred=True)
    if encoder.transformer and encoder.network == MULTILINGUAL:
        return encoder.transformer.encode_uses(spans)
    static = model.derived(_static_encoder, model).encode_uses(windows_of(mentions))
    if not encoder.transformer:
        return static
    return np.hstack([encoder.transformer.encode_uses(spans), _STATIC_WEIGHT * unit(static)])


def group(points: Floats, closest_cut: float) -> Ints:
    """Cluster unit vectors (n, d) by average linkage, and label them from 1 for the largest group.

    Groups merge until their cosine distance exceeds both a little more than the mean of all
    distances, and `closest_cut` plus a margin that shrinks as n grows.
    """
    if len(points) < 2:
        return np.ones(len(points), np.intp)
    distances = np.maximum(1 - points @ points.T, 0)
    tree = linkage(squareform(distances, checks=False), "average")
    # Among few sentences, it takes a wider gap to show a second meaning.
    closest_cut += _SMALL_SAMPLE_MARGIN / np.sqrt(max(len(points), _SMALLEST_SAMPLE))
    labels = fcluster(tree, max(_CUT_OVER_MEAN * distances.mean(), closest_cut), "distance")
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    return 1 + np.argsort(np.lexsort([firsts, -sizes]))[labels]


def _no_context_error(sentence: str) -> PolysemeError:
    """Build the error for a sentence in which the model knows no word around the target."""
    return MissingDataError(
        f"{quoted(sentence)} has no context that the model knows. Give a longer sentence."
    )
