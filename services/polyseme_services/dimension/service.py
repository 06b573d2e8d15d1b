"""Handlers of DimensionService."""

from polyseme import settings
from polyseme.errors import MissingDataError, check_choice
from polyseme.v1 import dimension_pb2 as pb
from polyseme_services.dimension.estimators import ESTIMATORS
from polyseme_services.index.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.index.requests import Fields, for_each_word, open_model, size_asked
from polyseme_services.runtime.base import Service


class DimensionService(Service):
    def estimate_dimension(
        self, request: pb.EstimateDimensionRequest
    ) -> pb.EstimateDimensionResponse:
        estimator = request.estimator or settings.ESTIMATORS[0]
        check_choice("estimator", estimator, settings.ESTIMATORS)
        model = open_model(self.models, request.model)
        k = size_asked(request, "k", model, settings.DIMENSION_SIZE, least=3)
        search = model.search(request.exact)

        def describe(near: Neighbourhood) -> Fields:
            near.require(k)
            if (dimension := ESTIMATORS[estimator](near.gram)) is None:
                raise MissingDataError(
                    f"The word's {k} neighbours are duplicates, or all equally far apart, which "
                    "leaves the dimension undefined. Try a larger k."
                )
            return {"estimator": estimator, "k": k, "dimension": dimension, "search": search.name}

        results = for_each_word(
            model,
            request.words,
            lambda rows: neighbourhoods(model.vectors, search, rows, k),
            describe,
        )
        return pb.EstimateDimensionResponse(results=results)
