"""The handlers of IndexService, which turn its requests into queries on a model's vectors."""

from itertools import islice
from pathlib import Path

import numpy as np

from polyseme.errors import check_range
from polyseme.settings import (
    ANALOGY_ANSWERS,
    EVALUATED_WORDS,
    MAX_BATCH,
    MAX_NEIGHBOURS_IN_BATCH,
    NEIGHBOURS,
)
from polyseme.v1 import index_pb2 as pb
from polyseme.v1.evaluation_pb2 import Evaluation
from polyseme.v1.job_pb2 import Job
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.exports import start_export
from polyseme_services.handlers.requests import (
    Fields,
    field_or_default,
    for_each_word,
    open_model,
    requested_size,
)
from polyseme_services.index.evaluation.questions import read_questions
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import analogy, cosine, neighbours

COMPLETIONS = 10


class IndexService(Service):
    """Answers queries on a model's word vectors, and evaluates and exports them."""

    def find_neighbours(self, request: pb.FindNeighboursRequest) -> pb.FindNeighboursResponse:
        """Return each word's k nearest neighbours by cosine. An unknown word fails alone."""
        model = open_model(self.models, request.model)
        k = requested_size(request, "k", model, NEIGHBOURS, least=1)
        check_range("The number of words × `k`", len(request.words) * k, 0, MAX_NEIGHBOURS_IN_BATCH)
        search = model.search(request.exact)

        def describe(found: tuple[Ints, Ints]) -> Fields:
            """Turn a word's row and its neighbours' rows into the fields of its result."""
            row, near = found
            similarities = cosine(model.vectors, row, near)
            return {"neighbours": _to_messages(model, near, similarities, search.name)}

        results = for_each_word(
            model,
            request.words,
            lambda rows: zip(rows, neighbours(model.vectors, search, rows, k), strict=True),
            describe,
        )
        return pb.FindNeighboursResponse(results=results)

    def measure_similarity(self, request: pb.MeasureSimilarityRequest) -> pb.Similarity:
        """Return the cosine similarity of two words, with their spellings in the model."""
        model = open_model(self.models, request.model)
        a, b = map(model.vocabulary.find, (request.a, request.b))
        similarity = float(cosine(model.vectors, np.array(a), np.array(b)))
        return pb.Similarity(a=model.words[a], b=model.words[b], similarity=similarity)

    def solve_analogy(self, request: pb.SolveAnalogyRequest) -> pb.SolveAnalogyResponse:
        """Return the k best answers to "a is to b as c is to what?", with their similarities."""
        model = open_model(self.models, request.model)
        abc = list(map(model.vocabulary.find, (request.a, request.b, request.c)))
        k = requested_size(request, "k", model, ANALOGY_ANSWERS, least=1, excluded=len(set(abc)))
        search = model.search(request.exact)
        answers = _to_messages(model, *analogy(model.vectors, search, abc, k), search.name)
        return pb.SolveAnalogyResponse(answers=answers)

    def complete_word(self, request: pb.CompleteWordRequest) -> pb.CompleteWordResponse:
        """Return the model's first few words that start with the request's prefix."""
        found = open_model(self.models, request.model).vocabulary.completions(request.prefix)
        return pb.CompleteWordResponse(words=islice(found, COMPLETIONS))

    def evaluate_vectors(self, request: pb.EvaluateVectorsRequest) -> Job:
        """Start a job that scores the model's first `top` words on analogies or rated pairs."""
        top = field_or_default(request, "top", EVALUATED_WORDS)
        check_range("top", top, 2, 2**31 - 1)
        check_range("The number of files", len(request.files), 1, MAX_BATCH)
        sources = list(map(self.files.source, request.files))
        name = open_model(self.models, request.model).name

        def evaluate(_: Path, progress: Progress) -> Job:
            """Read each uploaded file of questions, and return the model's scores on them all."""
            from polyseme_services.index.evaluation.scoring import score_vectors

            model, files = open_model(self.models, name), list(map(read_questions, sources))
            scores = [row for file in files for row in score_vectors(model, file, top, progress)]
            return Job(evaluation=Evaluation(scores=scores))

        return self.jobs.start(evaluate, request.files)

    def export_vectors(self, request: pb.ExportVectorsRequest) -> Job:
        """Start a job that writes the model's words and vectors to a file for other tools."""
        return start_export(self, request, lambda model: (model.words, model.vectors.matrix))


def _to_messages(model: Model, rows: Ints, similarities: Floats, search: str) -> list[pb.Neighbour]:
    """Build a message for each row: its word, its similarity, and the name of the search."""
    return [
        pb.Neighbour(word=model.words[row], similarity=similarity, search=search)
        for row, similarity in zip(rows.tolist(), similarities.tolist(), strict=True)
    ]
