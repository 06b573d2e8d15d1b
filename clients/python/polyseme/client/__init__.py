"""The blocking client."""

from polyseme.client.building import Building
from polyseme.client.clusters import Clusters
from polyseme.client.dimensions import Dimensions
from polyseme.client.questions import Questions
from polyseme.client.research import Research
from polyseme.client.senses import Senses
from polyseme.client.store import Store
from polyseme.client.topology import Topology
from polyseme.client.views import Views


class Client(Questions, Senses, Topology, Dimensions, Clusters, Building, Research, Store, Views):
    """Polyseme, in this process or behind a gateway. It can be shared between threads.

    A `_batch` method returns one result for each word, in order, with a `Failure` in the place
    of a word that fails. Everything else raises `PolysemeError`.
    """
