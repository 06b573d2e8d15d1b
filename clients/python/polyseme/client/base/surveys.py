"""Running surveys, which are jobs that measure many words or all the points of a cloud."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message

from polyseme.client.base.batches import Batch, BatchConnection, request_parts
from polyseme.client.base.points import PointConnection
from polyseme.messages import to_message
from polyseme.results.base import Results
from polyseme.settings import MAX_BATCH
from polyseme.v1.geometry_pb2 import Subject


class SurveyConnection(BatchConnection, PointConnection):
    """A connection that can run the jobs whose requests have a `Subject`."""

    def _survey_words(
        self,
        request: type[Message],
        field: str,
        words: Iterable[str],
        model: str,
        exact: bool,
        **values: Any,
    ) -> Results[Any]:
        """Measure a model's words with one job for each part that fits in a request.

        `values` are the request's fields besides its subject. The results are taken from the
        `field` of each job's `Geometry`, and are returned in the order of the words.
        """
        batch, found = Batch("words", words), []
        for part in request_parts(batch, MAX_BATCH):
            subject = to_message(Subject, words=part, model=model, exact=exact)
            found += getattr(self._run(request, subject=subject, **values), field)
        return batch.in_order(found)
