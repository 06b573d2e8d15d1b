"""Handlers of PolysemyService."""

from functools import partial
from pathlib import Path

import numpy as np

from polyseme.errors import (
    InvalidArgumentError,
    MissingDataError,
    quoted,
)
from polyseme.settings import MODEL
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import (
    PREDICTOR,
    SENSES,
    describe_model,
    why_no_predictor,
)
from polyseme_services.handlers.requests import Fields, for_each_word, open_model
from polyseme_services.polysemy.counts.label_table import read_label_table
from polyseme_services.polysemy.predictions import predictions
from polyseme_services.polysemy.views.service import ViewHandlers
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.store.shelves import Destination
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.senses.dictionary.service import RelationHandlers
from polyseme_services.senses.service import SenseHandlers
from polyseme_services.vectors.model import Model


class PolysemyService(SenseHandlers, ViewHandlers, RelationHandlers):
    def predict_polysemy(self, request: pb.PredictPolysemyRequest) -> pb.Prediction:
        model = open_model(self.models, request.model)
        row = model.vocabulary.find(request.word)
        [fields] = self._predict(model, request.preset, np.array([row]))
        return pb.Prediction(word=model.words[row], **fields)

    def batch_predict_polysemy(
        self, request: pb.BatchPredictPolysemyRequest
    ) -> pb.BatchPredictPolysemyResponse:
        model = open_model(self.models, request.model)
        results = for_each_word(
            model, request.words, partial(self._predict, model, request.preset), dict
        )
        return pb.BatchPredictPolysemyResponse(results=results)

    def evaluate_predictor(
        self, request: pb.EvaluatePredictorRequest
    ) -> pb.EvaluatePredictorResponse:
        model = open_model(self.models, request.model)
        if not (model.folder / PREDICTOR).exists():
            raise MissingDataError(why_no_predictor(model.name, model.folder))
        return pb.EvaluatePredictorResponse(
            scores=read_manifest(model.folder / PREDICTOR)["scores"]
        )

    def fit_predictor(self, request: pb.FitPredictorRequest) -> Job:
        if request.HasField("sample"):
            raise InvalidArgumentError("sample is for the thesis preset. Drop it, or name that.")
        name = request.model or MODEL
        self.models.check_own(name)
        folder, of_model = self.models.find(name), f"of model {quoted(name)}"
        parts = {
            PREDICTOR: Destination(
                folder / PREDICTOR, f"The predictor {of_model}", request.replace
            ),
            SENSES: Destination(folder / SENSES, f"The list of senses {of_model}", replace=False),
        }
        wanted = [part for part in parts if not (folder / part).exists()]
        if request.labels or request.replace or not wanted:
            wanted = list(dict.fromkeys([PREDICTOR, *wanted]))
        labels = self.files.source_if_any(request.labels)

        def fit(draft: Path, progress: Progress) -> Job:
            from polyseme_services.polysemy.artefacts import (
                why_predictor_is_unusable,
                write_artefacts,
            )

            table = read_label_table(labels) if labels else None
            needed = bool(table) or SENSES not in wanted
            lack = write_artefacts(draft, Model(folder, name), wanted, table, needed, progress)
            if self.models.find(name) != folder:
                raise MissingDataError(
                    f"Model {quoted(name)} was replaced meanwhile. Fit it again."
                )
            if PREDICTOR in wanted and not lack:
                parts[PREDICTOR].check_usable(draft / PREDICTOR, why_predictor_is_unusable)
                parts[PREDICTOR].publish(draft / PREDICTOR, progress)
                progress = silent  # It is too late to cancel.
            if SENSES in wanted:
                parts[SENSES].publish(draft / SENSES, progress)
            return Job(model=describe_model(name, folder, lack))

        return self.jobs.start(fit, [request.labels], [parts[part] for part in wanted])

    def _predict(self, model: Model, preset: str, rows: Ints) -> list[Fields]:
        """Predict for the words in `rows`. A subclass in `research` adds the other presets."""
        return predictions(model, rows)
