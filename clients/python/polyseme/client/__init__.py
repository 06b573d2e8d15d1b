"""The blocking client, which is put together from one class of calls for each topic."""

from polyseme.client.dimension import DimensionCalls
from polyseme.client.editing import EditingCalls
from polyseme.client.jobs import JobCalls
from polyseme.client.models.building import BuildingCalls
from polyseme.client.models.stored import StoredModelCalls
from polyseme.client.point_clusters import PointClusterCalls
from polyseme.client.predictions import PredictionCalls
from polyseme.client.rankings import RankingCalls
from polyseme.client.research import ResearchCalls
from polyseme.client.sense_scores import SenseScoreCalls
from polyseme.client.senses import SenseCalls
from polyseme.client.tagging import TaggingCalls
from polyseme.client.topology import TopologyCalls
from polyseme.client.views import ViewCalls
from polyseme.client.words import WordCalls


class Client(
    PredictionCalls,
    SenseCalls,
    RankingCalls,
    EditingCalls,
    TaggingCalls,
    SenseScoreCalls,
    WordCalls,
    TopologyCalls,
    DimensionCalls,
    PointClusterCalls,
    BuildingCalls,
    StoredModelCalls,
    JobCalls,
    ResearchCalls,
    ViewCalls,
):
    """A client of Polyseme, which works in this process or calls a gateway.

    A client can be shared between threads, pickled, and used in a forked child. Its pickle holds
    its key. A `with` block closes it at the end.

    A method whose name ends in `_batch` takes any number of items, and returns their results in
    order, with a `Failure` in the place of an item that fails. Any other failure raises a
    `PolysemeError`. Besides the errors that it lists, every method raises `InvalidArgumentError`
    for an argument of the wrong type, and a call to a gateway can raise `UnauthenticatedError`,
    `PermissionDeniedError` or `UnavailableError`.

    Long work runs as a job, which needs a read-write key. A method waits for its job unless its
    name starts with `start_`, and Ctrl-C cancels the job that it waits for.

    Examples:
        >>> with Client() as client:
        ...     client.predict_polysemy("bank").ambiguous
        True
    """
