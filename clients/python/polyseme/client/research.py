"""The calls that repeat the thesis's work: its features, and its studies."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from polyseme.arguments import as_path
from polyseme.client.base.connection import Connection
from polyseme.client.base.surveys import several
from polyseme.errors import BadFileError, InvalidArgumentError
from polyseme.files import (
    PathLike,
    Paths,
    download,
    fetch,
    file_kind,
    files_under,
    saving,
    uploader,
)
from polyseme.results.models import File
from polyseme.results.research import Study
from polyseme.settings import FEATURE_FORMATS, FEATURE_SETS, MODEL, STUDY_FILES, STUDY_GROUPS
from polyseme.v1 import pipelines_pb2, polysemy_pb2


class Research(Connection):
    def export_features(
        self,
        path: PathLike,
        words: Iterable[str] | None = None,
        *,
        top: int | None = None,
        features: str = FEATURE_SETS[0],
        model: str = MODEL,
        exact: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save features of `words`, of the `top` most frequent or of all, as .parquet or .csv.

        `features` is "cheap" (125 of TPS and dimension), "thesis" (194, with GAD's classes) or
        "full" (240, with its scores). What an earlier call measured is not measured again.
        """
        target, listed = as_path("path", path), several(words)
        if words is not None and not listed:
            raise InvalidArgumentError("words is empty. Leave it out for all the model's words.")
        values = {
            "features": features,
            "format": file_kind(target, FEATURE_FORMATS),
            "exact": exact,
        }

        def write() -> str:
            request = polysemy_pb2.ExportFeaturesRequest
            job = self._job(request, model=model, words=listed, top=top, **values)
            return cast(File, self.wait(job).file).id

        download(self._send, write, target, replace)
        return target

    def study(
        self,
        path: PathLike = "study.html",
        models: str | Iterable[str] = MODEL,
        *,
        data: Paths = (),
        sample: int | None = None,
        sections: Iterable[str] = (),
        replace: bool = False,
    ) -> tuple[Path, Path]:
        """Write a report, and beside it its numbers as .json. Returns the two paths.

        `data` is a folder with henneberg.csv, all.key, countries.csv and word-groups/ in it.
        `sample` words (500 by default) get all of the thesis's settings of GAD.
        """
        page = as_path("path", path)
        if page.suffix.lower() not in (".html", ".htm"):
            raise InvalidArgumentError(f"The report's name must end in .html; got {page}.")
        files, numbers = _study_files(data), page.with_suffix(".json")
        with saving(page, replace) as report_file, saving(numbers, replace) as numbers_file:
            with uploader(self._send, self._progress) as upload:
                job = self._job(
                    pipelines_pb2.RunStudyRequest,
                    models=several(models),
                    files=list(map(upload, files)),
                    sample=sample,
                    sections=several(sections),
                )
            study = cast(Study, self.wait(job).study)
            fetch(self._send, study.report.id, report_file)
            fetch(self._send, study.numbers.id, numbers_file)
        return page, numbers


def _is_group(path: Path) -> bool:
    return path.parent.name == STUDY_GROUPS and path.suffix.lower() in (".txt", ".csv", ".tsv")


def _study_files(data: Paths) -> list[Path]:
    offered = [path.absolute() for path in files_under(data)]
    found = [path for path in offered if path.name in STUDY_FILES or _is_group(path)]
    if offered and not found:
        raise BadFileError(f"data has no {', '.join(STUDY_FILES)} or {STUDY_GROUPS}/.")
    if len({path.name for path in found}) < len(found):
        raise BadFileError(f"data has two files of one name: {', '.join(map(str, found))}.")
    return found
