"""Handlers of PolysemyService that concern the thesis's features and preset."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme import settings
from polyseme.errors import InvalidArgumentError, check_choice, check_range
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.store_pb2 import Job
from polyseme_services.catalogue.descriptions import THESIS, describe_model
from polyseme_services.geometry.words import Words
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import open_model, optional
from polyseme_services.polysemy.counts.label_table import read_label_table
from polyseme_services.runtime.store.shelves import Destination
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

if TYPE_CHECKING:
    from polyseme_services.research.thesis.feature_cache import KeptFeatures


class ThesisHandlers(Service):
    def export_features(self, request: pb.ExportFeaturesRequest) -> Job:
        chosen = request.features or settings.FEATURE_SETS[0]
        file_format = request.format or settings.FEATURE_FORMATS[0]
        check_choice("features", chosen, settings.FEATURE_SETS)
        check_choice("format", file_format, settings.FEATURE_FORMATS)
        top = optional(request, "top", None)
        if top is not None:
            check_range("top", top, 1, 2**31 - 1)
            if request.words:
                raise InvalidArgumentError("Give words or top, and not both.")
        model = open_model(self.models, request.model)
        listed = list(dict.fromkeys(map(model.vocabulary.find, request.words)))
        measurer = feature_keeper(self, model, request.exact)

        def export(draft: Path, progress: Progress) -> Job:
            from polyseme_services.research.thesis.export import write_features

            kept = measurer(progress)
            model = kept.words.model
            rows = np.array(listed) if listed else Frequencies(model).order[:top]
            columns, words = kept.of_set(chosen, rows), [model.words[row] for row in rows]
            progress("writing", 0)
            write_features(draft / "features", words, columns, file_format)
            return Job(file=self.files.offer(draft / "features"))

        return self.jobs.start(export)

    def _preset_link(self, model: Model) -> Path:
        return self.models.additions(model.name, model.folder) / THESIS

    def _fit_preset(self, request: pb.FitPredictorRequest) -> Job:
        labels = self.files.source_if_any(request.labels)
        sample = optional(request, "sample", settings.PRESET_SAMPLE)
        if sample:
            check_range("sample", sample, 200, 2**31 - 1, "or 0, for all the labelled words")
        opened = open_model(self.models, request.model)
        name, title = opened.name, "The thesis preset of this model"
        destination = Destination(self._preset_link(opened), title, request.replace)
        measurer = feature_keeper(self, opened)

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


def feature_keeper(
    service: Service, model: Model, exact: bool = False
) -> Callable[[Progress], "KeptFeatures"]:
    """For a job to call, since the features' libraries are slow to import."""
    words = Words(model.folder, model.name, exact)
    additions = service.models.additions(model.name, model.folder)

    def keeper(progress: Progress) -> "KeptFeatures":
        from polyseme_services.research.thesis.feature_cache import KeptFeatures

        if additions != words.folder:
            additions.mkdir(parents=True, exist_ok=True)
        return KeptFeatures(words, additions, service.compute, progress)

    return keeper


def is_thesis(preset: str) -> bool:
    check_choice("preset", preset or settings.PRESETS[0], settings.PRESETS)
    return preset == THESIS
