"""What each command asks of the SDK. It returns the results to print."""

import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from polyseme.client import Client
from polyseme.errors import BadFileError, InvalidArgumentError, NotFoundError, quoted
from polyseme.files import as_bad_file, export_format
from polyseme.results import Failure
from polyseme.settings import TextSettings, TrainingSettings

Results = Sequence[Any]


@dataclass(frozen=True)
class Export:
    path: str
    format: str
    bytes: int


def predict(client: Client, given: Namespace) -> Results:
    return client.predict_polysemy_batch(_words(given), model=given.model)


def senses(client: Client, given: Namespace) -> Results:
    return client.senses_batch(_words(given), model=given.model)


def disambiguate(client: Client, given: Namespace) -> Results:
    whole = given.text is not None or given.document is not None
    if whole == (given.word is not None) or (whole and given.sentences):
        raise InvalidArgumentError(
            "Give a word and sentences, or else a text with --text or --document."
        )
    if whole:
        text = _read(given.document) if given.text is None else given.text
        return client.disambiguate_text(text, model=given.model)
    uses = [(given.word, sentence) for sentence in _sentences(given)]
    return client.disambiguate_batch(uses, model=given.model)


def ambiguous(client: Client, given: Namespace) -> Results:
    if given.csv is None:
        return client.ambiguous(given.top, model=given.model)
    path = client.export_ambiguous(given.csv, given.top, model=given.model, replace=given.replace)
    return [Export(str(path), "csv", path.stat().st_size)]


def induce(client: Client, given: Namespace) -> Results:
    return client.induce(given.word, _sentences(given), model=given.model, encoder=given.encoder)


def evaluate_planted(client: Client, given: Namespace) -> Results:
    return [client.evaluate_planted(model=given.model, pairs=given.pairs, seed=given.seed)]


def evaluate_semeval(client: Client, given: Namespace) -> Results:
    return client.evaluate_semeval(given.folder, model=given.model, encoder=given.encoder)


def neighbours(client: Client, given: Namespace) -> Results:
    [found] = client.neighbours_batch([given.word], given.k, model=given.model, exact=given.exact)
    return [found] if isinstance(found, Failure) else found.neighbours


def similarity(client: Client, given: Namespace) -> Results:
    return [client.similarity(given.a, given.b, model=given.model)]


def analogy(client: Client, given: Namespace) -> Results:
    return client.analogy(given.a, given.b, given.c, given.k, model=given.model, exact=given.exact)


def tps(client: Client, given: Namespace) -> Results:
    return client.tps_batch(_words(given), given.n, model=given.model, exact=given.exact)


def dimension(client: Client, given: Namespace) -> Results:
    return client.dimension_batch(
        _words(given), given.k, estimator=given.estimator, model=given.model, exact=given.exact
    )


def examples(client: Client, given: Namespace) -> Results:
    return client.examples(given.word, given.k, model=given.model)


def collocations(client: Client, given: Namespace) -> Results:
    return client.collocations(given.word, given.k, model=given.model)


def relations(client: Client, given: Namespace) -> Results:
    return client.relations(given.word, model=given.model)


def embed(client: Client, given: Namespace) -> Results:
    texts = [*given.text, *_lines(given.texts), *map(_read, given.document)]
    if not texts:
        raise InvalidArgumentError("Give a text, or a file with --texts or --document.")
    return client.embed_batch(texts, model=given.model)


def evaluate(client: Client, given: Namespace) -> Results:
    if given.files:
        return client.evaluate_vectors(given.files, model=given.model, top=given.top)
    if given.top is not None:
        raise InvalidArgumentError("--top is for files of analogies or rated pairs. Name one.")
    return client.evaluate(model=given.model)


def models(client: Client, given: Namespace) -> Results:
    found = [model for model in client.models() if given.model in (None, model.name)]
    if not found:
        raise NotFoundError(f"There is no model {quoted(given.model)}.")
    return found


def import_vectors(client: Client, given: Namespace) -> Results:
    return [client.import_vectors(given.file, language=given.language, **_new_model(given))]


def train(client: Client, given: Namespace) -> Results:
    names = [setting.name for kind in (TextSettings, TrainingSettings) for setting in fields(kind)]
    settings = {name: getattr(given, name) for name in names}
    return [client.train(given.paths, from_data=given.from_data, **_new_model(given), **settings)]


def fit(client: Client, given: Namespace) -> Results:
    return [client.fit(given.model, labels=given.labels, replace=given.replace)]


def export(client: Client, given: Namespace) -> Results:
    chosen = given.format or export_format(given.file)
    path = client.export(
        given.file, model=given.model, format=chosen, senses=given.senses, replace=given.replace
    )
    return [Export(str(path), chosen, path.stat().st_size)]


def _new_model(given: Namespace) -> dict[str, Any]:
    return {key: getattr(given, key) for key in ("name", "labels", "vectors_only", "replace")}


def _words(given: Namespace) -> list[str]:
    if not (words := [*given.word, *_lines(given.words)]):
        raise InvalidArgumentError("Give at least one word, or a file of words with --words.")
    return words


def _sentences(given: Namespace) -> list[str]:
    """A blank line among a file's sentences stays, so that answers and lines correspond."""
    lines = _read(given.sentences).rstrip().replace("\r\n", "\n") if given.sentences else ""
    if given.sentences and not lines:
        raise BadFileError(f"{given.sentences} is empty. Put one sentence on each line.")
    if not (sentences := [*given.sentence, *(re.split("[\r\n]", lines) if lines else ())]):
        raise InvalidArgumentError(
            "Give a word, and then each sentence in quotes or a file with --sentences. "
            "For all of a text's words, run: polyseme disambiguate --text TEXT"
        )
    return sentences


def _lines(path: str | None) -> list[str]:
    return [line.strip() for line in _read(path).splitlines() if line.strip()] if path else []


def _read(path: str) -> str:
    with as_bad_file(path):
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFileError(f"{path}, line {line}: not UTF-8. Save it as UTF-8.") from None
