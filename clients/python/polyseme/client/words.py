"""The calls that read a model."""

from collections.abc import Iterable
from typing import cast

from polyseme.client.base.batches import Batches, only
from polyseme.files import Paths, files_under, uploader
from polyseme.messages import to_message, to_result
from polyseme.results.base import Failure, Results
from polyseme.results.jobs import Evaluation
from polyseme.results.predictions import Prediction, Scores
from polyseme.results.words import (
    Collocation,
    Example,
    Neighbour,
    Neighbours,
    Relation,
    Similarity,
    TextVector,
    VectorScore,
)
from polyseme.settings import (
    MAX_BATCH,
    MAX_NEIGHBOURS_IN_BATCH,
    MAX_PRESET_BATCH,
    MODEL,
)
from polyseme.v1 import (
    corpus_pb2,
    index_pb2,
    polysemy_pb2,
)


class Questions(Batches):
    def predict_polysemy(self, word: str, *, model: str = MODEL, preset: str = "") -> Prediction:
        """The word's senses, how many a dictionary would list, and the word's measurements.

        With `preset="thesis"`, that number comes from the thesis's models, once they are fitted.
        """
        request = polysemy_pb2.PredictPolysemyRequest
        return to_result(self._call(request, word=word, model=model, preset=preset))

    def predict_polysemy_batch(
        self, words: Iterable[str], *, model: str = MODEL, preset: str = ""
    ) -> Results[Prediction | Failure]:
        size = MAX_PRESET_BATCH if preset == "thesis" else MAX_BATCH
        request = polysemy_pb2.BatchPredictPolysemyRequest
        return self._batch(request, words, size, model=model, preset=preset)

    def neighbours(
        self, word: str, k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> Results[Neighbour]:
        """The k nearest words (10 by default). `exact` bypasses ScaNN."""
        return Results(only(self.neighbours_batch([word], k, model=model, exact=exact)).neighbours)

    def neighbours_batch(
        self, words: Iterable[str], k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> Results[Neighbours | Failure]:
        request = index_pb2.FindNeighboursRequest
        fitting = MAX_NEIGHBOURS_IN_BATCH // max(to_message(request, k=k).k, 1)
        size = min(max(fitting, 1), MAX_BATCH)
        return self._batch(request, words, size, k=k, model=model, exact=exact)

    def similarity(self, a: str, b: str, *, model: str = MODEL) -> Similarity:
        """The cosine of two words' vectors."""
        return to_result(self._call(index_pb2.MeasureSimilarityRequest, a=a, b=b, model=model))

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        k: int | None = None,
        *,
        model: str = MODEL,
        exact: bool = False,
    ) -> Results[Neighbour]:
        """The k best answers (5 by default) to "a is to b as c is to what?"."""
        response = self._call(
            index_pb2.SolveAnalogyRequest, a=a, b=b, c=c, k=k, model=model, exact=exact
        )
        return Results(map(to_result, response.answers))

    def examples(self, word: str, k: int | None = None, *, model: str = MODEL) -> Results[Example]:
        """The first k sentences (5 by default) with the word, in the text that a model learned."""
        response = self._call(corpus_pb2.FindExamplesRequest, word=word, k=k, model=model)
        return Results(map(to_result, response.examples))

    def collocations(
        self, word: str, k: int | None = None, *, model: str = MODEL
    ) -> Results[Collocation]:
        """The k strongest pairs (10 by default) of the word and its neighbour in that text."""
        response = self._call(corpus_pb2.FindCollocationsRequest, word=word, k=k, model=model)
        return Results(map(to_result, response.collocations))

    def relations(self, word: str, *, model: str = MODEL) -> Results[Relation]:
        """WordNet's synonyms, antonyms, hypernyms and hyponyms, and how near the model has them."""
        response = self._call(polysemy_pb2.FindRelationsRequest, word=word, model=model)
        return Results(map(to_result, response.relations))

    def embed(self, text: str, *, model: str = MODEL) -> TextVector:
        """A vector for a sentence or a document: its words' average, weighted by their rarity."""
        return only(self.embed_batch([text], model=model))

    def embed_batch(
        self, texts: Iterable[str], *, model: str = MODEL
    ) -> Results[TextVector | Failure]:
        return self._batch(corpus_pb2.EmbedTextsRequest, texts, model=model)

    def evaluate(self, *, model: str = MODEL, preset: str = "") -> Results[Scores]:
        """The predictor's scores on held-out word families, then those of its baselines."""
        response = self._call(polysemy_pb2.EvaluatePredictorRequest, model=model, preset=preset)
        return Results(map(to_result, response.scores))

    def evaluate_vectors(
        self, paths: Paths, *, model: str = MODEL, top: int | None = None
    ) -> Results[VectorScore]:
        """Scores on files of analogies or rated pairs, among the model's first `top` words."""
        with uploader(self._send, self._progress) as upload:
            files = list(map(upload, files_under(paths)))
            job = self._job(index_pb2.EvaluateVectorsRequest, files=files, model=model, top=top)
        return Results(cast(Evaluation, self.wait(job).evaluation).scores)
