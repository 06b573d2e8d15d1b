"""Handlers of PolysemyService that gather what a page shows."""

import numpy as np

from polyseme.errors import check_range
from polyseme.settings import ATLAS_WORDS, TPS_SIZE
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.views_pb2 import Atlas, Standing
from polyseme_services.geometry.neighbourhood import neighbourhoods
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.polysemy.predictions import open_predictor, predictions
from polyseme_services.polysemy.views.limits import MAX_ATLAS_WORDS
from polyseme_services.polysemy.views.surroundings import standing, surroundings
from polyseme_services.senses.inventory.stored import inventory_if_any


class ViewHandlers(Service):
    def warm_up(self) -> None:
        self.profile_word(pb.ProfileWordRequest(word="bank"))

    def profile_word(self, request: pb.ProfileWordRequest) -> pb.Profile:
        from polyseme_services.topology.tps import degree_zero_deaths

        model = open_model(self.models, request.model)
        row, inventory = model.vocabulary.find(request.word), inventory_if_any(model)
        [fields] = predictions(model, rows := np.array([row]))
        if inventory and inventory.counts[row]:
            fields |= inventory.in_full(row, with_vectors=False)
        profile = pb.Profile(
            prediction={"word": model.words[row], **fields},
            neighbours=surroundings(model, inventory, row),
        )
        for name in {"tps", "dimension"} & fields.keys():
            among = standing(fields[name], open_predictor(model).typical(name))
            getattr(profile, name).CopyFrom(Standing(**among))
        if "tps" in fields:
            [near] = neighbourhoods(model.vectors, model.search(), rows, TPS_SIZE)
            [deaths] = degree_zero_deaths(near.gram, np.array([TPS_SIZE]))
            profile.deaths.extend(sorted(deaths.round(4).tolist(), reverse=True))
        return profile

    def map_vocabulary(self, request: pb.MapVocabularyRequest) -> Atlas:
        from polyseme_services.polysemy.views.vocabulary import vocabulary_map

        top = field_or_default(request, "top", ATLAS_WORDS)
        check_range("top", top, 2, MAX_ATLAS_WORDS)
        model = open_model(self.models, request.model)
        return Atlas(**vocabulary_map(model, inventory_if_any(model), top))
