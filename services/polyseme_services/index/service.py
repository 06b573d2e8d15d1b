"""Handlers of IndexService."""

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
    def find_neighbours(self, request: pb.FindNeighboursRequest) -> pb.FindNeighboursResponse:
        model = open_model(self.models, request.model)
        k = requested_size(request, "k", model, NEIGHBOURS, least=1)
        check_range("words × k", len(request.words) * k, 0, MAX_NEIGHBOURS_IN_BATCH)
        search = model.search(request.exact)

        def describe(found: tuple[Ints, Ints]) -> Fields:
            row, near = found
            return {
                "neighbours": _listed(model, near, cosine(model.vectors, row, near), search.name)
            }

        results = for_each_word(
            model,
            request.words,
            lambda rows: zip(rows, neighbours(model.vectors, search, rows, k), strict=True),
            describe,
        )
        return pb.FindNeighboursResponse(results=results)

    def measure_similarity(self, request: pb.MeasureSimilarityRequest) -> pb.Similarity:
        model = open_model(self.models, request.model)
        a, b = map(model.vocabulary.find, (request.a, request.b))
        similarity = float(cosine(model.vectors, np.array(a), np.array(b)))
        return pb.Similarity(a=model.words[a], b=model.words[b], similarity=similarity)

    def solve_analogy(self, request: pb.SolveAnalogyRequest) -> pb.SolveAnalogyResponse:
        model = open_model(self.models, request.model)
        abc = list(map(model.vocabulary.find, (request.a, request.b, request.c)))
        k = requested_size(request, "k", model, ANALOGY_ANSWERS, least=1, excluded=len(set(abc)))
        search = model.search(request.exact)
        answers, similarities = analogy(model.vectors, search, abc, k)
        return pb.SolveAnalogyResponse(answers=_listed(model, answers, similarities, search.name))

    def complete_word(self, request: pb.CompleteWordRequest) -> pb.CompleteWordResponse:
        found = open_model(self.models, request.model).vocabulary.completions(request.prefix)
        return pb.CompleteWordResponse(words=islice(found, COMPLETIONS))

    def evaluate_vectors(self, request: pb.EvaluateVectorsRequest) -> Job:
        top = field_or_default(request, "top", EVALUATED_WORDS)
        check_range("top", top, 2, 2**31 - 1)
        check_range("The number of files", len(request.files), 1, MAX_BATCH)
        sources = list(map(self.files.source, request.files))
        name = open_model(self.models, request.model).name

        def evaluate(_: Path, progress: Progress) -> Job:
            from polyseme_services.index.evaluation.scoring import score_vectors

            model, files = open_model(self.models, name), list(map(read_questions, sources))
            scores = [row for file in files for row in score_vectors(model, file, top, progress)]
            return Job(evaluation=Evaluation(scores=scores))

        return self.jobs.start(evaluate, request.files)

    def export_vectors(self, request: pb.ExportVectorsRequest) -> Job:
        return start_export(self, request, lambda model: (model.words, model.vectors.matrix))


def _listed(model: Model, rows: Ints, similarities: Floats, search: str) -> list[pb.Neighbour]:
    return [
        pb.Neighbour(word=model.words[row], similarity=similarity, search=search)
        for row, similarity in zip(rows.tolist(), similarities.tolist(), strict=True)
    ]
