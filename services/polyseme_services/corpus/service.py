"""Handlers of CorpusService."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from polyseme.errors import (
    InvalidArgumentError,
    MissingDataError,
    check_choice,
    check_range,
    quoted,
)
from polyseme.settings import EXAMPLES, MAX_BATCH, NORMALISATIONS
from polyseme.v1 import corpus_pb2 as pb
from polyseme.v1.store_pb2 import Job
from polyseme_services.corpus.language import language_code
from polyseme_services.corpus.shards import Corpus
from polyseme_services.index.requests import open_model
from polyseme_services.runtime.base import Service
from polyseme_services.runtime.descriptions import CORPUS, describe_corpus
from polyseme_services.runtime.files import Files
from polyseme_services.runtime.work import Progress


class CorpusService(Service):
    def create_corpus(self, request: pb.CreateCorpusRequest) -> Job:
        self.corpora.check_free(request.name, request.replace)
        build = corpus_builder(self.files, request.text)

        def create(draft: Path, progress: Progress) -> Job:
            build(draft, progress)
            folder = self.corpora.publish(draft, request.name, request.replace, progress)
            return Job(corpus=describe_corpus(request.name, folder))

        return self.jobs.start(create, request.text.files)

    def find_examples(self, request: pb.FindExamplesRequest) -> pb.FindExamplesResponse:
        k = request.k if request.HasField("k") else EXAMPLES
        check_range("k", k, 1, MAX_BATCH)
        model = open_model(self.models, request.model)
        if not (model.folder / CORPUS).exists():
            raise MissingDataError(
                f"Model {quoted(model.name)} has no text. Examples come from models that "
                "`polyseme train` made in this store."
            )
        # A trained model's rows are its corpus's token ids.
        sentences = Corpus(model.folder / CORPUS).sentences_with(
            model.vocabulary.find(request.word)
        )
        return pb.FindExamplesResponse(examples=[found._asdict() for found in islice(sentences, k)])


def corpus_builder(files: Files, text: pb.Text) -> Callable[[Path, Progress], Corpus]:
    """Check a request's text now, and return the step of a job that turns it into a corpus."""
    if not text.files:
        raise InvalidArgumentError("text.files is empty. Give at least one file.")
    sources = [files.source(file_id) for file_id in text.files]
    normalisation = text.normalisation or NORMALISATIONS[0]
    check_choice("normalisation", normalisation, NORMALISATIONS)
    language = language_code(text.language)

    def build(folder: Path, progress: Progress) -> Corpus:
        from polyseme_services.corpus.building import build_corpus

        return build_corpus(folder, sources, normalisation, language, progress)

    return build
