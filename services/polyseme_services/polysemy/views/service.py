"""The handlers of PolysemyService that gather what the explorer page shows."""

import numpy as np

from polyseme.errors import check_range
from polyseme.settings import ATLAS_WORDS, TPS_SIZE
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.views_pb2 import Atlas, Standing
from polyseme_services.geometry.neighbourhood import neighbourhoods
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.polysemy.predictions import open_predictor, prediction_fields, word_finder
from polyseme_services.polysemy.views.limits import MAX_ATLAS_WORDS
from polyseme_services.polysemy.views.surroundings import neighbour_fields, standing_fields
from polyseme_services.senses.inventory.describing import word_senses
from polyseme_services.senses.inventory.stored import inventory_if_any


class ViewHandlers(Service):
    """Answers the explorer page's calls for a word's profile and for a map of the vocabulary."""

    def warm_up(self) -> None:
        """Profile one word of the default model, so that the first caller finds all loaded."""
        self.profile_word(pb.ProfileWordRequest(word="bank"))

    def profile_word(self, request: pb.ProfileWordRequest) -> pb.Profile:
        """Gather all that the explorer page shows of one word.

        That is its prediction with each sense's examples, its neighbours on a plane, how its TPS
        and dimension compare with other words', and the degree-0 deaths behind its TPS. A word
        that only the dictionary has gets its senses alone.
        """
        from polyseme_services.topology.tps import degree_zero_deaths

        model = open_model(self.models, request.model)
        word, inventory = word_finder(model)(request.word, True), inventory_if_any(model)
        [fields] = prediction_fields(model, [word], open_predictor(model).predict)
        if inventory and (listed := inventory.senses(word)):
            fields["senses"] = word_senses(inventory, word, listed, with_vectors=False)["senses"]
        if (row := model.vocabulary.rows.get(word)) is None:
            return pb.Profile(prediction=fields)
        profile = pb.Profile(prediction=fields, neighbours=neighbour_fields(model, inventory, row))
        for name in {"tps", "dimension"} & fields.keys():
            standing = standing_fields(fields[name], open_predictor(model).typical_values(name))
            getattr(profile, name).CopyFrom(Standing(**standing))
        if "tps" in fields:
            [near] = neighbourhoods(model.vectors, model.search(), np.array([row]), TPS_SIZE)
            [deaths] = degree_zero_deaths(near.gram, np.array([TPS_SIZE]))
            profile.deaths.extend(sorted(deaths.round(4).tolist(), reverse=True))
        return profile

    def map_vocabulary(self, request: pb.MapVocabularyRequest) -> Atlas:
        """Lay out a model's `top` most frequent words on a plane, with clusters and ambiguity."""
        from polyseme_services.polysemy.views.vocabulary import vocabulary_map

        top = field_or_default(request, "top", ATLAS_WORDS)
        check_range("top", top, 2, MAX_ATLAS_WORDS)
        model = open_model(self.models, request.model)
        return Atlas(**vocabulary_map(model, inventory_if_any(model), top))
