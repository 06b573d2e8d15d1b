"""The handler of PolysemyService that compares two models. Heavy imports wait for its call."""

from polyseme.errors import check_range
from polyseme.settings import MAX_BATCH, SHIFTED_WORDS
from polyseme.v1 import comparison_pb2 as pb
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import answer_each, field_or_default, open_model
from polyseme_services.senses.inventory.stored import open_inventory


class ComparisonHandlers(Service):
    """The part of PolysemyService that tells which words mean something else in another model."""

    def compare_models(self, request: pb.CompareModelsRequest) -> pb.CompareModelsResponse:
        """Compare each of the request's words, which fail alone, or else list the most shifted."""
        from polyseme_services.senses.comparison.ranking import Comparison

        check_range("top", top := field_or_default(request, "top", SHIFTED_WORDS), 1, MAX_BATCH)
        models = (open_model(self.models, name) for name in (request.model, request.other))
        comparison = Comparison(*map(open_inventory, models))
        if request.words:
            return pb.CompareModelsResponse(results=answer_each(request.words, comparison.of_word))
        return pb.CompareModelsResponse(results=comparison.most_shifted(top))
