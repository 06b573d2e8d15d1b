"""The calls that make and export models."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, cast

from polyseme.arguments import as_path, items_of
from polyseme.client.base.connection import Connection
from polyseme.files import PathLike, Paths, download, export_format, files_under, uploader
from polyseme.messages import to_message
from polyseme.results.jobs import Job
from polyseme.results.models import Corpus, File, Model
from polyseme.settings import (
    MODEL,
    TextSettings,
)
from polyseme.v1 import (
    corpus_pb2,
    index_pb2,
    pipelines_pb2,
    polysemy_pb2,
    training_pb2,
)

P = ParamSpec("P")

_TEXT_SETTINGS = {setting.name for setting in fields(TextSettings)}


def _waiting(
    start: Callable[Concatenate["Building", P], Job],
) -> Callable[Concatenate["Building", P], Model]:
    """The method that starts the same job, waits for it, and returns its model."""

    @wraps(start, assigned=("__module__", "__doc__"))
    def run(self: "Building", /, *args: P.args, **kwargs: P.kwargs) -> Model:
        return cast(Model, self.wait(start(self, *args, **kwargs)).model)

    return run


class Building(Connection):
    def start_import(
        self,
        path: PathLike,
        name: str,
        *,
        language: str = "",
        labels: PathLike | None = None,
        vectors_only: bool = False,
        replace: bool = False,
    ) -> Job:
        """Make a model from a word2vec, GloVe or fastText file, with senses and a predictor.

        `labels` is a table of words and sense counts; English models use WordNet without one.
        """
        with uploader(self._send, self._progress) as upload:
            return self._job(
                pipelines_pb2.ImportModelRequest,
                labels=upload(labels),
                file=upload(path),
                name=name,
                language=language,
                vectors_only=vectors_only,
                replace=replace,
            )

    def start_train(
        self,
        /,
        paths: Paths,
        name: str,
        *,
        from_data: bool = False,
        labels: PathLike | None = None,
        vectors_only: bool = False,
        replace: bool = False,
        **settings: float | str,
    ) -> Job:
        """Make a model from text files or folders, with senses and a predictor.

        `settings` are the fields of `TextSettings` and `TrainingSettings`, such as `epochs=10`.
        With `from_data`, the paths are under the operator's data folder, and nothing is uploaded.
        """
        reading = {key: settings.pop(key) for key in _TEXT_SETTINGS & settings.keys()}
        with uploader(self._send, self._progress) as upload:
            return self._job(
                pipelines_pb2.TrainModelRequest,
                settings=to_message(training_pb2.TrainingSettings, **settings),
                labels=upload(labels),
                text=_text(paths, upload, from_data, reading),
                name=name,
                vectors_only=vectors_only,
                replace=replace,
            )

    def start_fit(
        self,
        model: str,
        *,
        labels: PathLike | None = None,
        replace: bool = False,
        preset: str = "",
        sample: int | None = None,
    ) -> Job:
        """Add what a model lacks: its senses, and a predictor fitted on `labels` or on WordNet.

        `replace` fits the predictor anew. Senses that exist stay, and so do their ids.
        `preset="thesis"` fits the thesis's models instead, on a `sample` of 1,000 words by default.
        """
        with uploader(self._send, self._progress) as upload:
            return self._job(
                polysemy_pb2.FitPredictorRequest,
                model=model,
                labels=upload(labels),
                replace=replace,
                preset=preset,
                sample=sample,
            )

    import_vectors = _waiting(start_import)
    train = _waiting(start_train)
    fit = _waiting(start_fit)

    def create_corpus(
        self,
        /,
        paths: Paths,
        name: str,
        *,
        from_data: bool = False,
        replace: bool = False,
        **settings: float | str,
    ) -> Corpus:
        """The first step of `train` alone, with `TextSettings`, for several models to share."""
        with uploader(self._send, self._progress) as upload:
            text = _text(paths, upload, from_data, settings)
            job = self._job(corpus_pb2.CreateCorpusRequest, text=text, name=name, replace=replace)
        return cast(Corpus, self.wait(job).corpus)

    def train_vectors(
        self, /, corpus: str, name: str, *, replace: bool = False, **settings: float | str
    ) -> Model:
        """The second step of `train` alone; `fit` is the third."""
        chosen = to_message(training_pb2.TrainingSettings, **settings)
        job = self._job(
            training_pb2.TrainVectorsRequest,
            corpus=corpus,
            name=name,
            settings=chosen,
            replace=replace,
        )
        return cast(Model, self.wait(job).model)

    def export(
        self,
        path: PathLike,
        *,
        model: str = MODEL,
        format: str = "",
        senses: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save a model's vectors as "word2vec", "word2vec-binary", "glove" or "fasttext".

        The default is word2vec: binary for a .bin file, and else text. With `senses`, there is a
        vector for each sense, named by its id.
        """
        target = as_path("path", path)
        request = polysemy_pb2.ExportSensesRequest if senses else index_pb2.ExportVectorsRequest

        def write() -> str:
            job = self._job(request, model=model, format=format or export_format(target))
            return cast(File, self.wait(job).file).id

        download(self._send, write, target, replace)
        return target


def _text(
    paths: Paths, upload: Callable[[PathLike], str], from_data: bool, settings: dict[str, Any]
) -> corpus_pb2.Text:
    text = to_message(corpus_pb2.Text, **settings)
    if from_data:
        data_paths = list(map(str, items_of("paths", paths)))
        text.MergeFrom(to_message(corpus_pb2.Text, data_paths=data_paths))
    else:
        text.files.extend(map(upload, files_under(paths)))
    return text
