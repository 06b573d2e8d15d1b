"""Opening a model's cache of the thesis's features for a request."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.model import Model

if TYPE_CHECKING:
    from polyseme_services.research.thesis.feature_cache import FeatureCache


def feature_cache_opener(
    service: Service, model: Model, exact: bool = False
) -> Callable[[Progress], "FeatureCache"]:
    """Return a function that opens the model's `FeatureCache`, given a job's progress callback.

    The job calls it, and not the handler, since the features' libraries are slow to import. With
    `exact`, neighbours come from exact search even if the model has an approximate index.
    """
    words = WordSpace(model.folder, model.name, exact)
    additions = service.models.additions_folder(model.name, model.folder)

    def open_cache(progress: Progress) -> "FeatureCache":
        """Open the cache. For a bundled model, which is read-only, create its folder first."""
        from polyseme_services.research.thesis.feature_cache import FeatureCache

        if additions != words.folder:
            additions.mkdir(parents=True, exist_ok=True)
        return FeatureCache(words, additions, service.compute, progress)

    return open_cache
