"""Handlers of TopologyService."""

import numpy as np

from polyseme.settings import TPS_SIZE
from polyseme.v1 import topology_pb2 as pb
from polyseme_services.index.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.index.requests import Fields, for_each_word, open_model, size_asked
from polyseme_services.runtime.base import Service
from polyseme_services.topology.tps import topological_polysemy


class TopologyService(Service):
    def measure_tps(self, request: pb.MeasureTpsRequest) -> pb.MeasureTpsResponse:
        model = open_model(self.models, request.model)
        n = size_asked(request, "n", model, TPS_SIZE, least=2)
        search = model.search(request.exact)

        def describe(near: Neighbourhood) -> Fields:
            near.require(n)
            [tps] = topological_polysemy(near.gram, np.array([n]))
            return {"n": n, "tps": tps, "search": search.name}

        results = for_each_word(
            model,
            request.words,
            lambda rows: neighbourhoods(model.vectors, search, rows, n),
            describe,
        )
        return pb.MeasureTpsResponse(results=results)
