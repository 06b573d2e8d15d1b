"""Checking the text that a request for a corpus or a model names."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from polyseme.errors import InvalidArgumentError
from polyseme.settings import TextSettings
from polyseme.v1 import corpus_pb2 as pb
from polyseme_services.corpus.shards import Corpus
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.store.data_folder import data_sources
from polyseme_services.runtime.work import Progress
from polyseme_services.text.language import language_code


def corpus_builder(service: Service, text: pb.Text) -> Callable[[Path, Progress], Corpus]:
    """Check a request's files and settings now, and return a function that builds the corpus.

    A job calls that function later, with the folder to build in.

    Raises:
        InvalidArgumentError: There is no file, or a setting is invalid.
    """
    sources = [*map(service.files.source, text.files), *data_sources(text.data_paths)]
    if not sources:
        raise InvalidArgumentError("No text was given. Give at least one file.")
    given = {field.name: value for field, value in text.ListFields() if not field.is_repeated}
    settings = replace(TextSettings(**given), language=language_code(text.language))
    compute = service.compute

    def build(folder: Path, progress: Progress) -> Corpus:
        """Build the corpus of the checked files and settings in `folder`."""
        from polyseme_services.corpus.building import build_corpus

        return build_corpus(folder, sources, settings, compute, progress)

    return build
