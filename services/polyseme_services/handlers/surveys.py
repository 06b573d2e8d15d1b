"""What the handlers that start a survey have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import InvalidArgumentError, PolysemeError, check_range
from polyseme.v1.geometry_pb2 import Geometry, Subject
from polyseme.v1.job_pb2 import Job
from polyseme_services.geometry.cloud import PointCloud, forget_clouds
from polyseme_services.geometry.point_files import read_points
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey
from polyseme_services.geometry.words import WordSpace
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import Fields, find_words, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.work import Progress

MAX_RESULTS = 250_000

Answers = Sequence[Fields | PolysemeError]
"""All the results of one word or point."""


def start_survey(
    service: Service, subject: Subject, measure: Callable[[Survey, list[Fields]], dict[str, Any]]
) -> Job:
    """`measure` returns the fields of a `Geometry`.

    It also gets a head for each word or point: its `word` or `index`, and an `error` if it is
    unknown. The survey's rows are those of the others.
    """
    if subject.points and subject.words:
        raise InvalidArgumentError("Give words or points, and not both.")
    source = service.files.source(subject.points) if subject.points else None
    words = None
    if not source:
        model = open_model(service.models, subject.model)
        words = (
            WordSpace(model.folder, model.name, subject.exact),
            *find_words(model, subject.words),
        )

    def survey(draft: Path, progress: Progress) -> Job:
        space: Space
        if words:
            space, heads, rows = words
        elif source:
            progress("reading", 0)
            space = PointCloud.saved(draft / "points.npy", read_points(source))
            rows = np.arange(len(space))
            heads = [{"index": index} for index in rows.tolist()]
        try:
            found = measure(Survey(space, rows, service.compute, progress), heads)
        finally:
            forget_clouds()
        return Job(geometry=Geometry(**found))

    return service.jobs.start(survey, [subject.points])


def survey_results(survey: Survey, heads: list[Fields], answers: Sequence[Answers]) -> list[Fields]:
    """In the order of the heads. `answers` has one entry for each of the survey's rows."""
    remaining, search = iter(answers), survey.space.search
    return [
        {**head, "error": error_message(answer)}
        if isinstance(answer, PolysemeError)
        else {**head, **answer, "search": search}
        for head in heads
        for answer in ([{}] if "error" in head else next(remaining))
    ]


def check_results(survey: Survey, each: int) -> None:
    what = "The number of results (words or points × sizes × estimators)"
    check_range(what, len(survey.rows) * each, 0, MAX_RESULTS)
