"""The default encoder's transformer for English, which is tuned on senses and their glosses."""

from collections.abc import Sequence
from pathlib import Path

from polyseme_services.encoders.interface import Gloss
from polyseme_services.encoders.tuned.network import Network, Pass, Sentence
from polyseme_services.encoders.tuned.session import DIMENSIONS, open_session
from polyseme_services.encoders.tuned.weights import GRAPH, tuned_weights
from polyseme_services.runtime.arrays import Floats
from polyseme_services.vectors.centred import unit

LONGEST_GLOSS = 64
"""A gloss is cut to this many pieces, as it was in tuning."""

_GLOSS_WORDS = 4


def gloss_text(gloss: Gloss) -> str:
    """Write a gloss as the network reads it. The "=" tells it from a sentence."""
    kinds = f" ({', '.join(gloss.kinds)})" if gloss.kinds else ""
    return f"= {', '.join(gloss.words[:_GLOSS_WORDS])}{kinds}: {gloss.definition}"


class EnglishNetwork(Network):
    """Gives a use the mean state of its pieces, and a gloss the mean state of all of its own."""

    dimensions = DIMENSIONS

    def __init__(self, pretrained: Path) -> None:
        """Load the network from the folder of its pretrained files, on a GPU if one works."""
        super().__init__(pretrained, open_session(GRAPH, tuned_weights(pretrained)))

    def encode_glosses(self, glosses: Sequence[Gloss]) -> Floats:
        """Return a unit vector for each gloss, shape (glosses, d)."""
        encodings = map(self._split, map(gloss_text, glosses))
        rows = [self._enclosed(encoding.ids[: LONGEST_GLOSS - 2]) for encoding in encodings]
        return self._run(
            [Sentence(row, [(n, 0, len(row))]) for n, row in enumerate(rows)], len(rows)
        )

    def _vectors(self, batch: Pass) -> Floats:
        """Run the graph on a batch, and return the direction of each use's summed states."""
        [states] = self._session.run(None, {"pieces": batch.pieces, "lengths": batch.lengths})
        return unit(batch.sums @ states.reshape(batch.pieces.size, -1))
