"""The calls that repeat the work of Triki's thesis (2021): its features, and its studies."""

from collections.abc import Iterable
from pathlib import Path

from polyseme.arguments import as_list, as_path
from polyseme.client.base.connection import Connection
from polyseme.errors import BadFileError, InvalidArgumentError
from polyseme.files import PathLike, Paths, fetch, file_kind, files_under, saving, uploader
from polyseme.results.research import Study
from polyseme.settings import FEATURE_FORMATS, FEATURE_SETS, MODEL, STUDY_FILES, STUDY_GROUPS
from polyseme.v1 import pipelines_pb2, polysemy_pb2


class ResearchCalls(Connection):
    """The methods of `Client` that export the thesis's features, and repeat its studies."""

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
        """Measure words' features of topology and dimension, and save a table with a row for each.

        The measurements are cached in the store, so an interrupted call goes on where it stopped.

        Args:
            path: Where to save the table. The name ends in .parquet or .csv.
            words: The words to measure. Without `words` or `top`, all the model's are measured.
            top: In place of `words`, how many of the most frequent words to take, at least 1.
            features: "cheap" (the default) for 125 features of TPS and dimension. "thesis" adds 69
                of Geometric Anomaly Detection's classes, at about a second a word, and "full" also
                46 of its scores.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The path of the saved table.

        Raises:
            UnknownWordError: The model lacks one of the words.
            InvalidArgumentError: The file's name has another ending, `words` is empty, or both
                `words` and `top` are given.
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model.
        """
        target, listed = as_path("path", path), as_list(words)
        if words is not None and not listed:
            raise InvalidArgumentError("`words` is empty. Leave it out for all the model's words.")
        table = {"features": features, "format": file_kind(target, FEATURE_FORMATS)}
        with saving(target, replace) as file:
            request = polysemy_pb2.ExportFeaturesRequest
            exported = self._run(request, model=model, words=listed, top=top, exact=exact, **table)
            fetch(self._send, exported.id, file)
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
        """Repeat the studies of Triki's thesis (2021) on some models, and save a report.

        Args:
            path: Where to save the report, "study.html" by default. Its numbers are saved beside
                it, as .json.
            models: The names of 1 to 20 models; "starter" by default.
            data: One or more folders that hold any of henneberg.csv, all.key, countries.csv and
                word-groups/. A section whose data is missing says so.
            sample: How many words get all 23 settings of Geometric Anomaly Detection, from 50 to
                1,000,000; 500 by default.
            sections: Some of "tps", "agreement", "spheres", "henneberg", "gad", "dimension",
                "prediction", "ablation", "clustering", "groups", "countries" and "numbers". The
                default is all of them.
            replace: Whether to overwrite files that exist. False by default.

        Returns:
            The paths of the report and of its numbers.

        Raises:
            InvalidArgumentError: The name does not end in .html, or a setting is out of range.
            AlreadyExistsError: One of the two files exists, and `replace` is not set.
            BadFileError: `data` holds none of the study's files, or one cannot be read.
            NotFoundError: There is no such model.
        """
        page = as_path("path", path)
        if page.suffix.lower() not in (".html", ".htm"):
            raise InvalidArgumentError(f"The report's name must end in .html; got {page}.")
        files, numbers = _study_files(data), page.with_suffix(".json")
        with saving(page, replace) as report_file, saving(numbers, replace) as numbers_file:
            with uploader(self._send, self._progress) as upload:
                job = self._job(
                    pipelines_pb2.RunStudyRequest,
                    models=as_list(models),
                    files=list(map(upload, files)),
                    sample=sample,
                    sections=as_list(sections),
                )
            study: Study = self._outcome(job)
            fetch(self._send, study.report.id, report_file)
            fetch(self._send, study.numbers.id, numbers_file)
        return page, numbers


def _is_word_group(path: Path) -> bool:
    """Tell whether a file is one of the lists of words in the study's folder word-groups/."""
    return path.parent.name == STUDY_GROUPS and path.suffix.lower() in (".txt", ".csv", ".tsv")


def _study_files(data: Paths) -> list[Path]:
    """Pick the files that a study reads out of the folders in `data`, so that no other is uploaded.

    Raises:
        BadFileError: The folders hold none of those files, or two of one name.
    """
    offered = [path.absolute() for path in files_under(data)]
    found = [path for path in offered if path.name in STUDY_FILES or _is_word_group(path)]
    if offered and not found:
        raise BadFileError(f"`data` has no {', '.join(STUDY_FILES)} or {STUDY_GROUPS}/.")
    if len({path.name for path in found}) < len(found):
        raise BadFileError(f"`data` has two files of one name: {', '.join(map(str, found))}.")
    return found
