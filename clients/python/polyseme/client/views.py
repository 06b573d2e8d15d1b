"""The calls behind the explorer page."""

from polyseme.client.base.connection import Connection
from polyseme.messages import to_result
from polyseme.results.views import Atlas, Profile
from polyseme.settings import MODEL
from polyseme.v1 import index_pb2, polysemy_pb2


class Views(Connection):
    def complete(self, prefix: str, *, model: str = MODEL) -> list[str]:
        """Up to ten of the model's words that start so, whatever their case."""
        return list(self._call(index_pb2.CompleteWordRequest, prefix=prefix, model=model).words)

    def profile(self, word: str, *, model: str = MODEL) -> Profile:
        """Its prediction, its neighbours on a plane, its barcode, and how it compares."""
        return to_result(self._call(polysemy_pb2.ProfileWordRequest, word=word, model=model))

    def atlas(self, top: int | None = None, *, model: str = MODEL) -> Atlas:
        """The `top` most frequent words on a plane: 50,000 by default."""
        return to_result(self._call(polysemy_pb2.MapVocabularyRequest, top=top, model=model))
