"""Sentences grouped by what a word means in them, with no list of senses to choose from."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from polyseme.errors import MissingDataError, PolysemeError, quoted
from polyseme_services.encoders.interface import Contexts, Encoder
from polyseme_services.encoders.static import StaticEncoder
from polyseme_services.encoders.transformer import load_encoder
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.mentions import Mention, Reader, windows_of
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.vectors.centred import unit
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

# Every number in this file was chosen on SemCor.
_CUT = 1.04
_DOUBT, _FEW = 0.35, 8


def reader_and_encoder(model: Model, encoder: str) -> tuple[Reader, Encoder]:
    """`encoder` names a transformer. If it is empty, the model's own vectors serve."""
    reader = model.derived(Reader, model)
    return reader, load_encoder(encoder) if encoder else model.derived(_static_encoder, model)


def _static_encoder(model: Model) -> StaticEncoder:
    return StaticEncoder(reference_space(model)[0], Frequencies(model))


def induce(
    word: str, sentences: Sequence[str], reader: Reader, encoder: Encoder
) -> list[int | PolysemeError]:
    """Each sentence's group, or why it has none."""
    reader.spellings(word)
    results: dict[int, int | PolysemeError] = {}
    mentions: dict[int, Mention] = {}
    for number, sentence in enumerate(sentences):
        try:
            mentions[number] = reader.find(word, sentence)
        except PolysemeError as error:
            results[number] = error
    if mentions:
        found = list(mentions.values())
        spans = ((mention.passage.text, *mention.span()) for mention in found)
        vectors = encoder.encode(Contexts(spans, windows_of(found)))
        usable = np.count_nonzero(vectors, axis=1) > 0
        groups = iter(group(unit(vectors[usable]), encoder.min_sense_distance).tolist())
        for number, is_usable in zip(mentions, usable, strict=True):
            results[number] = next(groups) if is_usable else _no_context(sentences[number])
    return [results[number] for number in range(len(sentences))]


def group(points: Floats, closest_cut: float) -> Ints:
    """Average linkage, until groups are farther apart than most points. 1 is the largest group."""
    if len(points) < 2:
        return np.ones(len(points), np.intp)
    distances = np.maximum(1 - points @ points.T, 0)
    tree = linkage(squareform(distances, checks=False), "average")
    # Among few sentences, it takes a wider gap to show a second meaning.
    closest_cut += _DOUBT / np.sqrt(max(len(points), _FEW))
    labels = fcluster(tree, max(_CUT * distances.mean(), closest_cut), "distance")
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    return 1 + np.argsort(np.lexsort([firsts, -sizes]))[labels]


def _no_context(sentence: str) -> PolysemeError:
    return MissingDataError(f"{quoted(sentence)} has no context that the model knows.")
