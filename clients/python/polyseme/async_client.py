"""The client for asyncio."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from polyseme.client import Client
from polyseme.progress import ABANDONED

P = ParamSpec("P")
R = TypeVar("R")

_MOST_CALLS_AT_ONCE = 64


def _awaitable(
    method: Callable[Concatenate[Client, P], R],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, R]]:
    @wraps(method)
    async def call(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> R:
        abandoned, context = threading.Event(), copy_context()
        context.run(ABANDONED.set, abandoned)
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, lambda: context.run(method, self._client, *args, **kwargs)
            )
        finally:
            abandoned.set()

    return call


class AsyncClient:
    """`Client`'s methods as coroutines, run off the event loop. Cancelling one cancels its job."""

    def __init__(self, url: str | None = None, **options: Any) -> None:
        """Takes the arguments of `Client`."""
        self._client = Client(url, **options)
        self._pools: dict[int, ThreadPoolExecutor] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pools": {}}

    @property
    def _threads(self) -> ThreadPoolExecutor:
        """This process's own, since a forked child has none of its parent's."""
        if (process := os.getpid()) not in self._pools:
            self._pools[process] = ThreadPoolExecutor(_MOST_CALLS_AT_ONCE)
        return self._pools[process]

    predict_polysemy = _awaitable(Client.predict_polysemy)
    predict_polysemy_batch = _awaitable(Client.predict_polysemy_batch)
    senses = _awaitable(Client.senses)
    senses_batch = _awaitable(Client.senses_batch)
    disambiguate = _awaitable(Client.disambiguate)
    disambiguate_batch = _awaitable(Client.disambiguate_batch)
    disambiguate_text = _awaitable(Client.disambiguate_text)
    ambiguous = _awaitable(Client.ambiguous)
    export_ambiguous = _awaitable(Client.export_ambiguous)
    induce = _awaitable(Client.induce)
    evaluate_planted = _awaitable(Client.evaluate_planted)
    evaluate_semeval = _awaitable(Client.evaluate_semeval)
    neighbours = _awaitable(Client.neighbours)
    neighbours_batch = _awaitable(Client.neighbours_batch)
    similarity = _awaitable(Client.similarity)
    analogy = _awaitable(Client.analogy)
    tps = _awaitable(Client.tps)
    tps_batch = _awaitable(Client.tps_batch)
    tps_points = _awaitable(Client.tps_points)
    gad = _awaitable(Client.gad)
    gad_batch = _awaitable(Client.gad_batch)
    gad_points = _awaitable(Client.gad_points)
    diagram = _awaitable(Client.diagram)
    diagram_batch = _awaitable(Client.diagram_batch)
    diagram_points = _awaitable(Client.diagram_points)
    compare_diagrams = _awaitable(Client.compare_diagrams)
    persistence_images = _awaitable(Client.persistence_images)
    dimension = _awaitable(Client.dimension)
    dimension_batch = _awaitable(Client.dimension_batch)
    dimension_points = _awaitable(Client.dimension_points)
    global_dimension = _awaitable(Client.global_dimension)
    global_dimension_points = _awaitable(Client.global_dimension_points)
    cluster = _awaitable(Client.cluster)
    clustering = _awaitable(Client.clustering)
    clusterings = _awaitable(Client.clusterings)
    cluster_of = _awaitable(Client.cluster_of)
    cluster_of_batch = _awaitable(Client.cluster_of_batch)
    export_clustering = _awaitable(Client.export_clustering)
    project = _awaitable(Client.project)
    plot_map = _awaitable(Client.plot_map)
    plot_dendrogram = _awaitable(Client.plot_dendrogram)
    plot_validation = _awaitable(Client.plot_validation)
    examples = _awaitable(Client.examples)
    collocations = _awaitable(Client.collocations)
    relations = _awaitable(Client.relations)
    embed = _awaitable(Client.embed)
    embed_batch = _awaitable(Client.embed_batch)
    evaluate = _awaitable(Client.evaluate)
    evaluate_vectors = _awaitable(Client.evaluate_vectors)
    models = _awaitable(Client.models)
    start_import = _awaitable(Client.start_import)
    start_train = _awaitable(Client.start_train)
    start_fit = _awaitable(Client.start_fit)
    import_vectors = _awaitable(Client.import_vectors)
    train = _awaitable(Client.train)
    fit = _awaitable(Client.fit)
    create_corpus = _awaitable(Client.create_corpus)
    train_vectors = _awaitable(Client.train_vectors)
    export = _awaitable(Client.export)
    export_features = _awaitable(Client.export_features)
    study = _awaitable(Client.study)
    job = _awaitable(Client.job)
    cancel = _awaitable(Client.cancel)
    complete = _awaitable(Client.complete)
    profile = _awaitable(Client.profile)
    atlas = _awaitable(Client.atlas)
    corpora = _awaitable(Client.corpora)
    jobs = _awaitable(Client.jobs)
    delete_model = _awaitable(Client.delete_model)
    delete_corpus = _awaitable(Client.delete_corpus)
    follow = _awaitable(Client.follow)
    wait = _awaitable(Client.wait)

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        self._client.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
