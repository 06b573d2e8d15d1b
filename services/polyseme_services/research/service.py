"""Handlers of PolysemyService that concern the thesis's features and preset."""

from pathlib import Path

import numpy as np

from polyseme import settings
from polyseme.errors import InvalidArgumentError, check_choice, check_range
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import THESIS, describe_model
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.requests import Fields, field_or_default, open_model
from polyseme_services.polysemy.counts.label_table import read_label_table
from polyseme_services.polysemy.predictions import predictions
from polyseme_services.polysemy.service import PolysemyService
from polyseme_services.research.requests import feature_cache_opener
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.shelves import Destination, resolve_link
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model


class PolysemyServiceWithThesis(PolysemyService):
    """The polysemy service, with the thesis's features and `preset="thesis"` added."""

    def evaluate_predictor(
        self, request: pb.EvaluatePredictorRequest
    ) -> pb.EvaluatePredictorResponse:
        if not _is_thesis(request.preset):
            return super().evaluate_predictor(request)
        from polyseme_services.research.thesis.preset import preset_scores

        model = open_model(self.models, request.model)
        scores = preset_scores(resolve_link(self._preset_link(model)), model.name)
        return pb.EvaluatePredictorResponse(scores=scores)

    def export_features(self, request: pb.ExportFeaturesRequest) -> Job:
        chosen = request.features or settings.FEATURE_SETS[0]
        file_format = request.format or settings.FEATURE_FORMATS[0]
        check_choice("features", chosen, settings.FEATURE_SETS)
        check_choice("format", file_format, settings.FEATURE_FORMATS)
        top = field_or_default(request, "top", None)
        if top is not None:
            check_range("top", top, 1, 2**31 - 1)
            if request.words:
                raise InvalidArgumentError("Give words or top, and not both.")
        model = open_model(self.models, request.model)
        listed = list(dict.fromkeys(map(model.vocabulary.find, request.words)))
        measurer = feature_cache_opener(self, model, request.exact)

        def export(draft: Path, progress: Progress) -> Job:
            from polyseme_services.research.thesis.export import write_features

            kept = measurer(progress)
            model = kept.words.model
            rows = np.array(listed) if listed else Frequencies(model).order[:top]
            columns, words = kept.set_columns(chosen, rows), [model.words[row] for row in rows]
            progress("writing", 0)
            write_features(draft / "features", words, columns, file_format)
            return Job(file=self.files.offer(draft / "features"))

        return self.jobs.start(export)

    def _predict(self, model: Model, preset: str, rows: Ints) -> list[Fields]:
        if not _is_thesis(preset):
            return super()._predict(model, preset, rows)
        from polyseme_services.research.thesis.preset import preset_predictions

        most = settings.MAX_PRESET_BATCH
        check_range("The number of words", len(rows), 0, most, "for this preset")
        folder, words = resolve_link(self._preset_link(model)), WordSpace(model.folder, model.name)
        counts = preset_predictions(folder, words, rows)
        return [usual | own for usual, own in zip(predictions(model, rows), counts, strict=True)]

    def _preset_link(self, model: Model) -> Path:
        return self.models.additions_folder(model.name, model.folder) / THESIS

    def fit_predictor(self, request: pb.FitPredictorRequest) -> Job:
        if not _is_thesis(request.preset):
            return super().fit_predictor(request)
        labels = self.files.source_if_any(request.labels)
        sample = field_or_default(request, "sample", settings.PRESET_SAMPLE)
        if sample:
            check_range("sample", sample, 200, 2**31 - 1, "or 0, for all the labelled words")
        opened = open_model(self.models, request.model)
        name, title = opened.name, "The thesis preset of this model"
        destination = Destination(self._preset_link(opened), title, request.replace)
        measurer = feature_cache_opener(self, opened)

        def fit(draft: Path, progress: Progress) -> Job:
            from polyseme_services.research.thesis.preset import write_preset

            table = read_label_table(labels) if labels else None
            kept = measurer(progress)
            outcome = write_preset(draft / THESIS, kept, table, sample)
            model = describe_model(name, kept.words.folder)  # Fails if it was replaced meanwhile.
            model.notes.append(outcome)
            destination.publish(draft / THESIS, progress)
            return Job(model=model)

        return self.jobs.start(fit, [request.labels], [destination])


def _is_thesis(preset: str) -> bool:
    check_choice("preset", preset or settings.PRESETS[0], settings.PRESETS)
    return preset == THESIS
