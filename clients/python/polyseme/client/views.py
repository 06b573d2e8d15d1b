"""The calls that gather what the explorer page shows."""

from polyseme.client.base.connection import Connection
from polyseme.messages import to_result
from polyseme.results.views import Atlas, Profile
from polyseme.settings import MODEL
from polyseme.v1 import polysemy_pb2 as pb


class ViewCalls(Connection):
    """The methods of `Client` that gather what the explorer page shows."""

    def profile(self, word: str, *, model: str = MODEL) -> Profile:
        """Gather all that the explorer page shows of one word.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The word's prediction, its neighbours on a plane, its barcode, and how its measurements
                compare with other words'.

        Raises:
            UnknownWordError: The model lacks the word.
            NotFoundError: There is no such model.
        """
        return to_result(self._call(pb.ProfileWordRequest, word=word, model=model))

    def atlas(self, top: int | None = None, *, model: str = MODEL) -> Atlas:
        """Lay a model's most frequent words out on a plane, with their clusters and ambiguity.

        A large layout takes seconds the first time, and is then kept in memory.

        Args:
            top: How many words to place, from 2 to 100,000; 50,000 by default.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The words, most frequent first, with their places in the unit square.

        Raises:
            InvalidArgumentError: `top` is out of range.
            NotFoundError: There is no such model.
        """
        return to_result(self._call(pb.MapVocabularyRequest, top=top, model=model))
