"""Starting a survey, which is a job that measures many words or points, and listing its results."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError, check_range
from polyseme.v1.geometry_pb2 import Geometry, Subject
from polyseme.v1.job_pb2 import Job
from polyseme_services.geometry.points.cloud import DistanceMatrix, PointCloud, forget_clouds
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.points import UploadedPoints
from polyseme_services.handlers.requests import Fields, find_words, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.work import Progress

MAX_RESULTS = 250_000
"""The most results that one survey may return."""

Answers = Sequence[Fields | PolysemeError]
"""All the results of one word or point. Each is a message's fields, or an error."""


def start_survey(
    service: Service, subject: Subject, measure: Callable[[Survey, list[Fields]], dict[str, Any]]
) -> Job:
    """Start a job that measures the words of a model, or the points of an uploaded file.

    Args:
        service: The service whose store and compute the job uses.
        subject: The model and its words, or the id of the file of points.
        measure: Returns the fields of the job's `Geometry`. It takes the survey, and a head for
            each word or point: `word`, with a point's `index`, or `error` for an unknown word.
            The survey's rows are those of the heads without an error.
    """
    uploaded = UploadedPoints.of(service.files, subject)
    words = None
    if not uploaded:
        model = open_model(service.models, subject.model)
        word_space = WordSpace(model.folder, model.name, subject.exact)
        words = word_space, *find_words(model, subject.words)

    def survey(draft: Path, progress: Progress) -> Job:
        """Open the words' space or read the points, measure them, and return the result."""
        space: Space
        if words:
            space, heads, rows = words
        elif uploaded:
            cloud, path = uploaded.read(progress), draft / "points.npy"
            if cloud.is_distances:
                space = DistanceMatrix.saved(path, cloud.values)
            else:
                space = PointCloud.saved(path, cloud.values, uploaded.options.unit, progress)
            rows, labels = np.arange(len(space)), cloud.labels or [""] * len(space)
            heads = [{"index": index, "word": label} for index, label in enumerate(labels)]
            del cloud  # The measurements read the file.
        try:
            found = measure(Survey(space, rows, service.compute, progress), heads)
        finally:
            forget_clouds()
        return Job(geometry=Geometry(**found))

    return service.jobs.start(survey, uploaded.uploads if uploaded else ())


def survey_results(survey: Survey, heads: list[Fields], answers: Sequence[Answers]) -> list[Fields]:
    """Join each word's or point's head with each of its answers, as one flat list of results.

    `heads` are the fields that name each word or point, and `answers` has an entry for each head
    without an `error`. A head with one gives a single result. An answer that is an error becomes an
    `error` field; the others also get the name of the search that found the neighbours.
    """
    remaining, search = iter(answers), survey.space.search
    return [
        {**head, "error": error_message(answer)}
        if isinstance(answer, PolysemeError)
        else {**head, **answer, "search": search}
        for head in heads
        for answer in ([{}] if "error" in head else next(remaining))
    ]


def check_results(survey: Survey, each: int) -> None:
    """Refuse a survey that would give too many results, at `each` for every word or point."""
    what = "The number of results (words or points × sizes × estimators)"
    check_range(what, len(survey.rows) * each, 0, MAX_RESULTS)
