"""Checking the text that a request to make a corpus names."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from polyseme.errors import (
    InvalidArgumentError,
)
from polyseme.settings import TextSettings
from polyseme.v1 import corpus_pb2 as pb
from polyseme_services.corpus.shards import Corpus
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.store.data_folder import data_sources
from polyseme_services.runtime.work import Progress
from polyseme_services.text.language import language_code


def corpus_builder(service: Service, text: pb.Text) -> Callable[[Path, Progress], Corpus]:
    """Check a request's text now, and return the step of a job that turns it into a corpus."""
    sources = [*map(service.files.source, text.files), *data_sources(text.data_paths)]
    if not sources:
        raise InvalidArgumentError("text.files is empty. Give at least one file.")
    given = {field.name: value for field, value in text.ListFields() if not field.is_repeated}
    settings = replace(TextSettings(**given), language=language_code(text.language))
    compute = service.compute

    def build(folder: Path, progress: Progress) -> Corpus:
        from polyseme_services.corpus.building import build_corpus

        return build_corpus(folder, sources, settings, compute, progress)

    return build
