"""The blocking client."""

from polyseme.client.clusters import Clusters
from polyseme.client.dimension import Dimensions
from polyseme.client.jobs import Store
from polyseme.client.models import Building
from polyseme.client.research import Research
from polyseme.client.senses import Senses
from polyseme.client.topology import Topology
from polyseme.client.views import Views
from polyseme.client.words import Questions


class Client(Questions, Senses, Topology, Dimensions, Clusters, Building, Research, Store, Views):
    """Polyseme, in this process or behind a gateway. It can be shared between threads.

    A `_batch` method returns one result for each word, in order, with a `Failure` in the place
    of a word that fails. Everything else raises `PolysemeError`.
    """
