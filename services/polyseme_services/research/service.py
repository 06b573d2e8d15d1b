"""The handlers of PolysemyService that concern the thesis's features and preset."""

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
        """Return the stored held-out scores of the requested preset and of its baselines."""
        if not _is_thesis(request.preset):
            return super().evaluate_predictor(request)
        from polyseme_services.research.thesis.preset import preset_scores

        model = open_model(self.models, request.model)
        scores = preset_scores(resolve_link(self._preset_link(model)), model.name)
        return pb.EvaluatePredictorResponse(scores=scores)

    def export_features(self, request: pb.ExportFeaturesRequest) -> Job:
        """Start a job that saves the thesis's features of a model's words as Parquet or CSV.

        The words are those listed, or the `top` most frequent, or else all.
        """
        chosen = request.features or settings.FEATURE_SETS[0]
        file_format = request.format or settings.FEATURE_FORMATS[0]
        check_choice("features", chosen, settings.FEATURE_SETS)
        check_choice("format", file_format, settings.FEATURE_FORMATS)
        top = field_or_default(request, "top", None)
        if top is not None:
            check_range("top", top, 1, 2**31 - 1)
            if request.words:
                raise InvalidArgumentError("Give either `words` or `top`, but not both.")
        model = open_model(self.models, request.model)
        listed = list(dict.fromkeys(map(model.vocabulary.find, request.words)))
        open_cache = feature_cache_opener(self, model, request.exact)

        def export(draft: Path, progress: Progress) -> Job:
            """Measure the words that are not cached, write the file, and offer it for download."""
            from polyseme_services.research.thesis.export import write_features

            cache = open_cache(progress)
            model = cache.words.model
            rows = np.array(listed) if listed else Frequencies(model).order[:top]
            columns, words = cache.feature_columns(chosen, rows), model.words_at(rows)
            progress("writing", 0)
            write_features(draft / "features", words, columns, file_format)
            return Job(file=self.files.offer(draft / "features"))

        return self.jobs.start(export)

    def _count(self, model: Model, preset: str, rows: Ints) -> list[Fields]:
        """Return the fields about the count of each word in `rows`, by the named `preset`.

        The thesis preset overrides the default's probability, count, interval and note. It measures
        every word anew, so it takes only a small batch.
        """
        if not _is_thesis(preset):
            return super()._count(model, preset, rows)
        from polyseme_services.research.thesis.preset import preset_predictions

        most = settings.MAX_PRESET_BATCH
        check_range("The number of words", len(rows), 0, most, "for this preset")
        folder, words = resolve_link(self._preset_link(model)), WordSpace(model.folder, model.name)
        counts = preset_predictions(folder, words, rows)
        defaults = super()._count(model, preset, rows)
        return [default | own for default, own in zip(defaults, counts, strict=True)]

    def _preset_link(self, model: Model) -> Path:
        """Return the path in the store at which the model's fitted thesis preset is published."""
        return self.models.additions_folder(model.name, model.folder) / THESIS

    def fit_predictor(self, request: pb.FitPredictorRequest) -> Job:
        """Start a job that fits the requested preset on a model.

        The thesis preset is fitted on `sample` labelled words, or on all of them if that is 0.
        """
        if not _is_thesis(request.preset):
            return super().fit_predictor(request)
        labels = self.files.source_if_any(request.labels)
        sample = field_or_default(request, "sample", settings.PRESET_SAMPLE)
        if sample:
            check_range("sample", sample, 200, 2**31 - 1, "or 0, for all the labelled words")
        opened = open_model(self.models, request.model)
        name, title = opened.name, "The thesis preset of this model"
        destination = Destination(self._preset_link(opened), title, request.replace)
        open_cache = feature_cache_opener(self, opened)

        def fit(draft: Path, progress: Progress) -> Job:
            """Fit and publish the preset, and describe the model with a note on how it went."""
            from polyseme_services.research.thesis.preset import write_preset

            table = read_label_table(labels) if labels else None
            cache = open_cache(progress)
            outcome = write_preset(draft / THESIS, cache, table, sample)
            model = describe_model(name, cache.words.folder)  # Fails if it was replaced meanwhile.
            model.notes.append(outcome)
            destination.publish(draft / THESIS, progress)
            return Job(model=model)

        return self.jobs.start(fit, [request.labels], [destination])


def _is_thesis(preset: str) -> bool:
    """Tell whether `preset` names the thesis preset. An unknown name is refused."""
    check_choice("preset", preset or settings.PRESETS[0], settings.PRESETS)
    return preset == THESIS
