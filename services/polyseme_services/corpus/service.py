"""The handlers of CorpusService."""

from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from polyseme.errors import MissingDataError, UnknownWordError, check_range, quoted
from polyseme.progress import check_abandoned
from polyseme.settings import COLLOCATIONS, EXAMPLES, MAX_BATCH
from polyseme.v1 import corpus_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import describe_corpus
from polyseme_services.corpus.collocations import collocations
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.corpus.requests import corpus_builder
from polyseme_services.corpus.shards import Corpus
from polyseme_services.corpus.text_vectors import TextVectors
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import CORPUS, Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH


class CorpusService(Service):
    """Builds corpora, finds a word's examples and collocations, and embeds texts."""

    def create_corpus(self, request: pb.CreateCorpusRequest) -> Job:
        """Start a job that builds a corpus from the request's files, and stores it by name."""
        destination = self.corpora.destination(request.name, request.replace)
        build = corpus_builder(self, request.text)

        def create(draft: Path, progress: Progress) -> Job:
            """Build the corpus in the job's draft folder, publish it, and describe it."""
            build(draft, progress)
            folder = destination.publish(draft, progress)
            return Job(corpus=describe_corpus(request.name, folder))

        return self.jobs.start(create, request.text.files, [destination])

    def find_examples(self, request: pb.FindExamplesRequest) -> pb.FindExamplesResponse:
        """Return the first k sentences of a model's training text that have a word or phrase."""
        k = checked_k(request, EXAMPLES)
        model = open_model(self.models, request.model)
        sentences = sentences_with(_corpus_of(model), *_token_ids(request.word, model))
        return pb.FindExamplesResponse(examples=[found._asdict() for found in islice(sentences, k)])

    def find_collocations(self, request: pb.FindCollocationsRequest) -> pb.FindCollocationsResponse:
        """Return the k strongest collocations of a word or phrase in a model's training text."""
        k = checked_k(request, COLLOCATIONS)
        model = open_model(self.models, request.model)
        found = collocations(_corpus_of(model), *_token_ids(request.word, model))
        return pb.FindCollocationsResponse(collocations=map(asdict, found[:k]))

    def embed_texts(self, request: pb.EmbedTextsRequest) -> pb.EmbedTextsResponse:
        """Return a vector for each text and any document. One with no known word fails alone."""
        check_range("The number of texts", len(request.texts), 0, MAX_BATCH)
        model = open_model(self.models, request.model)
        results = [_text_vector(text, model) for text in request.texts]
        if request.HasField("document"):
            from polyseme_services.handlers.documents import read_document

            whole = read_document(self, request.document, model.manifest["language"])
            results.append(_text_vector(whole.text, model))
            results[-1].note = " ".join(whole.notes)
        return pb.EmbedTextsResponse(results=results)


def checked_k(request: Any, default: int) -> int:
    """Return a request's `k`, or `default` if it has none, and refuse one out of range."""
    k: int = field_or_default(request, "k", default)
    check_range("k", k, 1, MAX_BATCH)
    return k


def _token_ids(typed: str, model: Model) -> list[int]:
    """Return the ids, in the model's corpus, of the word or words that a user typed.

    Any words of the training text are accepted, even those too rare to have a vector.

    Raises:
        UnknownWordError: Neither the text nor the model has them.
    """
    ids = _corpus_of(model).ids
    if typed in ids:
        return [ids[typed]]
    normaliser = replace(model.normaliser, keeps_whole=ids.__contains__)
    words = normaliser.words(typed) if len(typed) <= MAX_WORD_LENGTH else []
    if words and all(word in ids for word in words):
        return [ids[word] for word in words]
    return [model.vocabulary.find(typed)]  # Rows are token ids; this also says what is wrong.


def _corpus_of(model: Model) -> Corpus:
    """Return the corpus that a model was trained on, cached with the model.

    Raises:
        MissingDataError: The model has none, as when its vectors were imported.
    """
    if not (model.folder / CORPUS).exists():
        raise MissingDataError(
            f"Model {quoted(model.name)} has no text. Examples and collocations come from models "
            "that `polyseme train` made in this store."
        )
    return model.derived(Corpus, model.folder / CORPUS)


def _text_vector(text: str, model: Model) -> pb.TextVector:
    """Return the weighted average of a text's word vectors, or an error if no word is known."""
    check_abandoned()
    vectors = model.derived(TextVectors, model)
    rows, unknown = vectors.rows(text)
    if not rows:
        error = UnknownWordError(f"No word of {quoted(text)} is in model {quoted(model.name)}.")
        return pb.TextVector(text=text, error=error_message(error))
    vector = vectors.average(rows).tolist()
    return pb.TextVector(text=text, vector=vector, words=len(rows), unknown=unknown)
