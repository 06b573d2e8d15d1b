"""The default encoder's transformer for languages other than English.

The pretrained network is not changed. A linear head on its states has learned, from English text,
to imitate the English network. That carries over, since the languages share the states' space.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme_services.encoders.interface import Gloss
from polyseme_services.encoders.tuned import weights
from polyseme_services.encoders.tuned.network import Network, Pass
from polyseme_services.encoders.tuned.session import DIMENSIONS, open_session
from polyseme_services.runtime.arrays import Floats
from polyseme_services.vectors.centred import unit

_SENTENCE_WEIGHT = 0.7
"""The sentence's vector has this length beside the word's. It was chosen on MCL-WiC's dev sets."""


class MultilingualNetwork(Network):
    """Gives a use the head's vector for its word, joined to the mean state of its sentence."""

    dimensions = 2 * DIMENSIONS

    def __init__(self, pretrained: Path) -> None:
        """Load the network from the folder of its pretrained files, on a GPU if one works."""
        session = open_session(weights.MULTILINGUAL_GRAPH, weights.multilingual_weights(pretrained))
        super().__init__(pretrained, session)
        self._table = weights.mapped_pieces(pretrained)

    def encode_glosses(self, glosses: Sequence[Gloss]) -> Floats:
        """Return the vector of each gloss's word, in a sentence that defines it."""
        return self.encode_uses([gloss.as_use() for gloss in glosses])

    def states(self, batch: Pass) -> Floats:
        """Return what the head reads of each use, shape (uses, 4 × `DIMENSIONS`).

        That is the mean state of its pieces in three layers, and of its sentence in the last.
        """
        pieces, lengths, rows, sums = batch
        places = np.arange(pieces.size, dtype=np.int32).reshape(pieces.shape)
        inputs = {"pieces": places, "lengths": lengths, "table": self._table[pieces.ravel()]}
        [states] = self._session.run(None, inputs)
        of_words = sums @ states.reshape(pieces.size, -1) / sums.sum(axis=1).clip(1)[:, None]
        shares = (places[0] < lengths[:, None]) / lengths[:, None].astype(np.float32)
        return np.hstack(
            [of_words, np.einsum("sp,spd->sd", shares, states[..., -DIMENSIONS:])[rows]]
        )

    def _vectors(self, batch: Pass) -> Floats:
        """Run the graph and the head on a batch, and return a unit vector for each use."""
        states = self.states(batch) - self._head["centre"]
        # A matrix product would start threads of its own, which would compete with other passes.
        word = np.einsum("ud,de->ue", states, self._head["weight"])
        return unit(np.hstack([unit(word), _SENTENCE_WEIGHT * unit(states[:, -DIMENSIONS:])]))

    @cached_property
    def _head(self) -> dict[str, Floats]:
        """The `centre` of the states, and the `weight` matrix that they are multiplied by."""
        from safetensors.numpy import load_file

        stored = load_file(weights.MULTILINGUAL_HEAD)
        return {name: tensor.astype(np.float32) for name, tensor in stored.items()}
