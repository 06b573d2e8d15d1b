"""The calls that predict a word's polysemy, and score the predictor."""

from collections.abc import Iterable

from polyseme.client.base.batches import BatchConnection
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.predictions import Prediction, Scores
from polyseme.settings import MAX_BATCH, MAX_PRESET_BATCH, MODEL
from polyseme.v1 import polysemy_pb2 as pb


class PredictionCalls(BatchConnection):
    """The methods of `Client` that predict polysemy, and score the predictor."""

    def predict_polysemy(self, word: str, *, model: str = MODEL, preset: str = "") -> Prediction:
        """Tell whether a word is ambiguous, and predict how many senses a dictionary would list.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            model: The model's name. The default is "starter", which comes with Polyseme.
            preset: Which predictor gives the count. It is "default" if empty, or "thesis" for the
                thesis's models, which `fit(preset="thesis")` must have fitted.

        Returns:
            The word's senses, its predicted number of dictionary senses, and its measurements.

        Raises:
            UnknownWordError: The model lacks the word.
            NotFoundError: There is no such model.
            MissingDataError: The thesis's models were asked for, and have not been fitted.

        Examples:
            >>> prediction = Client().predict_polysemy("Bank")
            >>> prediction.word, prediction.ambiguous, prediction.dictionary_senses
            ('bank', True, 18)
            >>> prediction.sense_count > 2
            True
        """
        request = pb.PredictPolysemyRequest
        return to_result(self._call(request, word=word, model=model, preset=preset))

    def predict_polysemy_batch(
        self, words: Iterable[str], *, model: str = MODEL, preset: str = ""
    ) -> Results[Prediction | Failure]:
        """Tell for each of many words whether it is ambiguous, and predict its number of senses.

        Args:
            words: Any number of words or phrases.
            model: The model's name. The default is "starter", which comes with Polyseme.
            preset: Which predictor gives the counts. It is "default" if empty, or "thesis" for the
                thesis's models, which take about a second for each word.

        Returns:
            A `Prediction` for each word, in order, or a `Failure` for one that the model lacks.

        Raises:
            NotFoundError: There is no such model.
            MissingDataError: The thesis's models were asked for, and have not been fitted.

        Examples:
            >>> bank, typo = Client().predict_polysemy_batch(["bank", "soluton"])
            >>> bank.ambiguous, isinstance(typo, Failure)
            (True, True)
        """
        size = MAX_PRESET_BATCH if preset == "thesis" else MAX_BATCH
        return self._batch(pb.BatchPredictPolysemyRequest, words, size, model=model, preset=preset)

    def evaluate(self, *, model: str = MODEL, preset: str = "") -> Results[Scores]:
        """Report how well a model's predictor of sense counts does on held-out word families.

        Args:
            model: The model's name. The default is "starter", which comes with Polyseme.
            preset: Which predictor to report on. It is "default" if empty, or "thesis".

        Returns:
            The predictor's scores, and then those of its baselines.

        Raises:
            NotFoundError: There is no such model.
            MissingDataError: That predictor has not been fitted.
        """
        return self._list(pb.EvaluatePredictorRequest, "scores", model=model, preset=preset)
