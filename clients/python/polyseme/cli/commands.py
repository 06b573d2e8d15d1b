"""What each command asks of the SDK. It returns the results to print."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from polyseme.cli.inputs import given_sentences, given_values, given_words, read_lines, read_text
from polyseme.client import Client
from polyseme.errors import InvalidArgumentError, printable
from polyseme.files import export_format, file_kind
from polyseme.results.base import Failure
from polyseme.settings import FEATURE_FORMATS, TextSettings, TrainingSettings

Printed = Sequence[Any]


@dataclass(frozen=True)
class Export:
    path: str
    format: str
    bytes: int

    @classmethod
    def of(cls, path: Path, format: str = "") -> "Export":
        """The format is by default the name's ending."""
        return cls(str(path), format or path.suffix[1:], path.stat().st_size)


def predict(client: Client, given: Namespace) -> Printed:
    return client.predict_polysemy_batch(given_words(given), model=given.model, preset=given.preset)


def senses(client: Client, given: Namespace) -> Printed:
    return client.senses_batch(given_words(given), model=given.model)


def disambiguate(client: Client, given: Namespace) -> Printed:
    whole = given.text is not None or given.document is not None
    if whole == (given.word is not None) or (whole and given.sentences):
        raise InvalidArgumentError(
            "Give a word and sentences, or else a text with --text or --document."
        )
    if whole:
        text = read_text(given.document) if given.text is None else given.text
        return client.disambiguate_text(text, model=given.model)
    uses = [(given.word, sentence) for sentence in given_sentences(given)]
    return client.disambiguate_batch(uses, model=given.model)


def ambiguous(client: Client, given: Namespace) -> Printed:
    chosen = given_values(given, ("top", "model", "only_terms"))
    if given.csv is None:
        return client.ambiguous(**chosen)
    path = client.export_ambiguous(given.csv, replace=given.replace, **chosen)
    return [Export.of(path, "csv")]


def induce(client: Client, given: Namespace) -> Printed:
    return client.induce(
        given.word, given_sentences(given), model=given.model, encoder=given.encoder
    )


def evaluate_planted(client: Client, given: Namespace) -> Printed:
    return [client.evaluate_planted(model=given.model, pairs=given.pairs, seed=given.seed)]


def evaluate_semeval(client: Client, given: Namespace) -> Printed:
    return client.evaluate_semeval(given.folder, model=given.model, encoder=given.encoder)


def neighbours(client: Client, given: Namespace) -> Printed:
    [found] = client.neighbours_batch([given.word], given.k, model=given.model, exact=given.exact)
    return [found] if isinstance(found, Failure) else found.neighbours


def similarity(client: Client, given: Namespace) -> Printed:
    return [client.similarity(given.a, given.b, model=given.model)]


def analogy(client: Client, given: Namespace) -> Printed:
    return client.analogy(given.a, given.b, given.c, given.k, model=given.model, exact=given.exact)


def examples(client: Client, given: Namespace) -> Printed:
    return client.examples(given.word, given.k, model=given.model)


def collocations(client: Client, given: Namespace) -> Printed:
    return client.collocations(given.word, given.k, model=given.model)


def relations(client: Client, given: Namespace) -> Printed:
    return client.relations(given.word, model=given.model)


def embed(client: Client, given: Namespace) -> Printed:
    texts = [*given.text, *read_lines(given.texts), *map(read_text, given.document)]
    if not texts:
        raise InvalidArgumentError("Give a text, or a file with --texts or --document.")
    return client.embed_batch(texts, model=given.model)


def evaluate(client: Client, given: Namespace) -> Printed:
    if given.files and given.preset == "thesis":
        raise InvalidArgumentError(
            "--preset chooses a predictor, and files score vectors. Drop one."
        )
    if given.files:
        return client.evaluate_vectors(given.files, model=given.model, top=given.top)
    if given.top is not None:
        raise InvalidArgumentError("--top is for files of analogies or rated pairs. Name one.")
    return client.evaluate(model=given.model, preset=given.preset)


def import_vectors(client: Client, given: Namespace) -> Printed:
    return [client.import_vectors(given.file, language=given.language, **_new_model(given))]


def train(client: Client, given: Namespace) -> Printed:
    names = [setting.name for kind in (TextSettings, TrainingSettings) for setting in fields(kind)]
    settings = {name: getattr(given, name) for name in names}
    return [client.train(given.paths, from_data=given.from_data, **_new_model(given), **settings)]


def fit(client: Client, given: Namespace) -> Printed:
    return [
        client.fit(
            given.model,
            labels=given.labels,
            replace=given.replace,
            preset=given.preset,
            sample=given.sample,
        )
    ]


def export(client: Client, given: Namespace) -> Printed:
    chosen = given.format or export_format(given.file)
    path = client.export(
        given.file, model=given.model, format=chosen, senses=given.senses, replace=given.replace
    )
    return [Export.of(path, chosen)]


def features(client: Client, given: Namespace) -> Printed:
    path = client.export_features(
        given.file,
        given_words(given) if given.word or given.words else None,
        **given_values(given, ("top", "features", "model", "exact", "replace")),
    )
    return [Export.of(path, file_kind(path, FEATURE_FORMATS))]


def study(client: Client, given: Namespace) -> Printed:
    paths = client.study(
        given.file,
        given.models,
        **given_values(given, ("data", "sample", "sections", "replace")),
    )
    sections = json.loads(paths[1].read_bytes())
    for name, tables in sections.items():
        for need in tables.get("needs", []):
            print(printable(f"polyseme: section {name}: {need}"), file=sys.stderr)
    return list(map(Export.of, paths))


def _new_model(given: Namespace) -> dict[str, Any]:
    return given_values(given, ("name", "labels", "vectors_only", "replace"))
