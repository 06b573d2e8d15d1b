"""Handlers of PolysemyService."""

from functools import partial
from pathlib import Path

from polyseme.errors import InvalidArgumentError, MissingDataError, quoted
from polyseme.settings import MODEL
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import (
    PREDICTOR,
    SENSES,
    describe_model,
    has_lesser_senses,
    why_no_predictor,
)
from polyseme_services.handlers.requests import Fields, answer_each, open_model
from polyseme_services.polysemy.counts.label_table import read_label_table
from polyseme_services.polysemy.predictions import open_predictor, prediction_fields, word_finder
from polyseme_services.polysemy.views.service import ViewHandlers
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.store.shelves import Destination
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.senses.comparison.service import ComparisonHandlers
from polyseme_services.senses.disambiguation.service import DisambiguationHandlers
from polyseme_services.senses.glossary.service import GlossaryHandlers
from polyseme_services.senses.inventory.stored import inventory_if_any
from polyseme_services.senses.relations.service import RelationHandlers
from polyseme_services.senses.service import SenseHandlers
from polyseme_services.senses.tagging.service import TaggingHandlers
from polyseme_services.vectors.model import Model


class PolysemyService(
    SenseHandlers,
    DisambiguationHandlers,
    TaggingHandlers,
    ComparisonHandlers,
    GlossaryHandlers,
    ViewHandlers,
    RelationHandlers,
):
    """Predicts words' numbers of senses, and fits and scores the predictor.

    It inherits the handlers for senses, for the explorer page and for a dictionary's relations.
    """

    def predict_polysemy(self, request: pb.PredictPolysemyRequest) -> pb.Prediction:
        """Predict how many senses one word has, and list the senses that were found for it."""
        model = open_model(self.models, request.model)
        words = [word_finder(model)(request.word, True)]
        [fields] = prediction_fields(model, words, partial(self._count, model, request.preset))
        return pb.Prediction(**fields)

    def batch_predict_polysemy(
        self, request: pb.BatchPredictPolysemyRequest
    ) -> pb.BatchPredictPolysemyResponse:
        """Predict the senses of each of the request's words. An unknown word fails alone."""
        model = open_model(self.models, request.model)
        find, count = word_finder(model), partial(self._count, model, request.preset)
        found = answer_each(request.words, lambda word, suggest: {"word": find(word, suggest)})
        known = iter(
            prediction_fields(model, [one["word"] for one in found if "error" not in one], count)
        )
        results = [one if "error" in one else next(known) for one in found]
        return pb.BatchPredictPolysemyResponse(results=results)

    def evaluate_predictor(
        self, request: pb.EvaluatePredictorRequest
    ) -> pb.EvaluatePredictorResponse:
        """Return the stored held-out scores of a model's predictor and of its baselines."""
        model = open_model(self.models, request.model)
        if not (model.folder / PREDICTOR).exists():
            raise MissingDataError(why_no_predictor(model.name, model.folder))
        scores = read_manifest(model.folder / PREDICTOR)["scores"]
        return pb.EvaluatePredictorResponse(scores=scores)

    def fit_predictor(self, request: pb.FitPredictorRequest) -> Job:
        """Start a job that adds a predictor and senses to a stored model, whichever it lacks.

        The predictor is also fitted if the request has `labels` or `replace`, or if the model lacks
        nothing. An existing one is replaced only with `replace`. Without either of those, senses
        that were found without the text or without the default encoder count as lacking.
        """
        if request.HasField("sample"):
            raise InvalidArgumentError('`sample` applies only with `preset="thesis"`.')
        name = request.model or MODEL
        self.models.check_own(name)
        folder, of_model = self.models.find(name), f"of model {quoted(name)}"
        predictor = Destination(folder / PREDICTOR, f"The predictor {of_model}", request.replace)
        senses = Destination(folder / SENSES, f"The list of senses {of_model}", replace=True)
        parts = {PREDICTOR: predictor, SENSES: senses}
        wanted = [part for part in parts if not (folder / part).exists()]
        if not (request.labels or request.replace) and has_lesser_senses(folder):
            wanted.append(SENSES)
        if request.labels or request.replace or not wanted:
            wanted = list(dict.fromkeys([PREDICTOR, *wanted]))
        labels = self.files.source_if_any(request.labels)
        compute, is_local = self.compute, self.is_local

        def fit(draft: Path, progress: Progress) -> Job:
            """Write the wanted parts into `draft`, publish them, and describe the model.

            A predictor that cannot be fitted ends the job, unless no labels were given and there
            are senses to find. One that is near chance never replaces one that clearly beats it.
            """
            from polyseme_services.polysemy import artefacts
            from polyseme_services.senses.inventory.succession import write_successor

            table = read_label_table(labels) if labels else None
            model, needed = Model(folder, name), bool(table) or SENSES not in wanted
            failure, found = "", None
            if PREDICTOR in wanted:
                failure = artefacts.fit_if_possible(
                    draft / PREDICTOR, model, table, needed, progress
                )
            if SENSES in wanted:
                found = artefacts.find_senses(draft / SENSES, model, compute, is_local, progress)
            with self.models.holding(name):
                if self.models.find(name) != folder:
                    message = f"Model {quoted(name)} was replaced during the fit. Fit it again."
                    raise MissingDataError(message)
                if found:
                    write_successor(draft / SENSES, model, found, inventory_if_any(model))
                if PREDICTOR in wanted and not failure:
                    predictor.check_usable(draft / PREDICTOR, artefacts.why_predictor_is_unusable)
                    predictor.publish(draft / PREDICTOR, progress)
                    progress = silent  # It is too late to cancel.
                if found:
                    senses.publish(draft / SENSES, progress)
            return Job(model=describe_model(name, folder, failure))

        return self.jobs.start(fit, [request.labels], [parts[part] for part in wanted])

    def _count(self, model: Model, preset: str, rows: Ints) -> list[Fields]:
        """Return the fields about the count of each word in `rows`, from the default predictor.

        `preset` is ignored here. A subclass in `research` overrides this to add the other presets.
        """
        return open_predictor(model).predict(rows)
