"""The blocking client."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from google.protobuf.message import Message

from polyseme.api import METHOD_OF_REQUEST
from polyseme.errors import JobCancelledError, PolysemeError, UnavailableError, check_range
from polyseme.files import PathLike, download, export_format, files_under, uploader
from polyseme.messages import to_message, to_result
from polyseme.progress import ProgressBar
from polyseme.results import (
    Corpus,
    Dimension,
    Example,
    Failure,
    File,
    Job,
    Model,
    Neighbour,
    Neighbours,
    Prediction,
    Scores,
    Similarity,
    Tps,
)
from polyseme.settings import (
    ESTIMATORS,
    MAX_BATCH,
    MAX_NEIGHBOURS_IN_BATCH,
    MAX_REQUEST_BYTES,
    MODEL,
    NORMALISATIONS,
)
from polyseme.transports import connect
from polyseme.v1 import (
    corpus_pb2,
    dimension_pb2,
    index_pb2,
    pipelines_pb2,
    polysemy_pb2,
    store_pb2,
    topology_pb2,
    training_pb2,
)

P = ParamSpec("P")
R = TypeVar("R")
Paths = PathLike | Iterable[PathLike]

_POLL_SECONDS = 0.1


def _waiting(
    start: Callable[Concatenate["Client", P], Job],
) -> Callable[Concatenate["Client", P], Model]:
    """The method that starts the same job, waits for it, and returns its model."""

    @wraps(start, assigned=("__module__", "__doc__"))
    def run(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Model:
        return cast(Model, self.wait(start(self, *args, **kwargs)).model)

    return run


def _only(results: list[R | Failure]) -> R:
    [result] = results
    if isinstance(result, Failure):
        raise result.error
    return result


class Client:
    """Polyseme, in this process or behind a gateway. It can be shared between threads.

    A `_batch` method returns one result for each word, in order, with a `Failure` in the place
    of a word that fails. Everything else raises `PolysemeError`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 300,
        progress: bool = True,
    ) -> None:
        """`url` is grpc://host:port, http://host:port, or "" for this process.

        `url` and `api_key` default to POLYSEME_URL and POLYSEME_API_KEY. `timeout` is in seconds
        for each call to a gateway; a job may take any time.
        """
        self._transport = connect(
            os.environ.get("POLYSEME_URL", "").strip() if url is None else url,
            (os.environ.get("POLYSEME_API_KEY", "") if api_key is None else api_key).strip(),
            timeout,
        )
        self._progress = progress

    def predict_polysemy(self, word: str, *, model: str = MODEL) -> Prediction:
        """How many senses a dictionary would list for the word, and the word's measurements."""
        return to_result(self._call(polysemy_pb2.PredictPolysemyRequest, word=word, model=model))

    def predict_polysemy_batch(
        self, words: Iterable[str], *, model: str = MODEL
    ) -> list[Prediction | Failure]:
        return self._batch(polysemy_pb2.BatchPredictPolysemyRequest, words, model=model)

    def neighbours(
        self, word: str, k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> list[Neighbour]:
        """The k nearest words (10 by default). `exact` bypasses ScaNN."""
        return list(_only(self.neighbours_batch([word], k, model=model, exact=exact)).neighbours)

    def neighbours_batch(
        self, words: Iterable[str], k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> list[Neighbours | Failure]:
        request = index_pb2.FindNeighboursRequest
        fitting = MAX_NEIGHBOURS_IN_BATCH // max(to_message(request, k=k).k, 1)
        size = min(max(fitting, 1), MAX_BATCH)
        return self._batch(request, words, size, k=k, model=model, exact=exact)

    def similarity(self, a: str, b: str, *, model: str = MODEL) -> Similarity:
        """The cosine of two words' vectors."""
        return to_result(self._call(index_pb2.MeasureSimilarityRequest, a=a, b=b, model=model))

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        k: int | None = None,
        *,
        model: str = MODEL,
        exact: bool = False,
    ) -> list[Neighbour]:
        """The k best answers (5 by default) to "a is to b as c is to what?"."""
        response = self._call(
            index_pb2.SolveAnalogyRequest, a=a, b=b, c=c, k=k, model=model, exact=exact
        )
        return list(map(to_result, response.answers))

    def tps(
        self, word: str, n: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> Tps:
        """Topological polysemy over n neighbours (50 by default)."""
        return _only(self.tps_batch([word], n, model=model, exact=exact))

    def tps_batch(
        self, words: Iterable[str], n: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> list[Tps | Failure]:
        return self._batch(topology_pb2.MeasureTpsRequest, words, n=n, model=model, exact=exact)

    def dimension(
        self,
        word: str,
        k: int | None = None,
        *,
        estimator: str = ESTIMATORS[0],
        model: str = MODEL,
        exact: bool = False,
    ) -> Dimension:
        """Local intrinsic dimension over k neighbours (100 by default), by "mle" or "twonn"."""
        return _only(self.dimension_batch([word], k, estimator=estimator, model=model, exact=exact))

    def dimension_batch(
        self,
        words: Iterable[str],
        k: int | None = None,
        *,
        estimator: str = ESTIMATORS[0],
        model: str = MODEL,
        exact: bool = False,
    ) -> list[Dimension | Failure]:
        request = dimension_pb2.EstimateDimensionRequest
        return self._batch(request, words, k=k, estimator=estimator, model=model, exact=exact)

    def examples(self, word: str, k: int | None = None, *, model: str = MODEL) -> list[Example]:
        """The first k sentences (5 by default) with the word, in the text that a model learned."""
        response = self._call(corpus_pb2.FindExamplesRequest, word=word, k=k, model=model)
        return list(map(to_result, response.examples))

    def evaluate(self, *, model: str = MODEL) -> list[Scores]:
        """The predictor's scores on held-out word families, then those of its baselines."""
        return list(
            map(to_result, self._call(polysemy_pb2.EvaluatePredictorRequest, model=model).scores)
        )

    def models(self) -> list[Model]:
        pages = [self._call(store_pb2.ListModelsRequest)]
        while token := pages[-1].next_page_token:
            pages.append(self._call(store_pb2.ListModelsRequest, page_token=token))
        return [to_result(model) for page in pages for model in page.models]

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
        """Make a model from a word2vec, GloVe or fastText file, and fit its predictor.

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
        language: str = "",
        normalisation: str = NORMALISATIONS[0],
        labels: PathLike | None = None,
        vectors_only: bool = False,
        replace: bool = False,
        **settings: float,
    ) -> Job:
        """Make a model from text files or folders, and fit its predictor.

        `settings` are the fields of `TrainingSettings`, such as `epochs=10`.
        """
        with uploader(self._send, self._progress) as upload:
            return self._job(
                pipelines_pb2.TrainModelRequest,
                settings=to_message(training_pb2.TrainingSettings, **settings),
                labels=upload(labels),
                text=_text(paths, upload, language, normalisation),
                name=name,
                vectors_only=vectors_only,
                replace=replace,
            )

    def start_fit(
        self, model: str, *, labels: PathLike | None = None, replace: bool = False
    ) -> Job:
        """Fit a model's predictor, on a table of words and sense counts or else on WordNet."""
        with uploader(self._send, self._progress) as upload:
            return self._job(
                polysemy_pb2.FitPredictorRequest,
                model=model,
                labels=upload(labels),
                replace=replace,
            )

    import_vectors = _waiting(start_import)
    train = _waiting(start_train)
    fit = _waiting(start_fit)

    def create_corpus(
        self,
        paths: Paths,
        name: str,
        *,
        language: str = "",
        normalisation: str = NORMALISATIONS[0],
        replace: bool = False,
    ) -> Corpus:
        """The first step of `train` alone, so that several models can share it."""
        with uploader(self._send, self._progress) as upload:
            text = _text(paths, upload, language, normalisation)
            job = self._job(corpus_pb2.CreateCorpusRequest, text=text, name=name, replace=replace)
        return cast(Corpus, self.wait(job).corpus)

    def train_vectors(
        self, /, corpus: str, name: str, *, replace: bool = False, **settings: float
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
        replace: bool = False,
    ) -> Path:
        """Save a model's vectors as "word2vec", "word2vec-binary", "glove" or "fasttext".

        The default is word2vec: binary for a .bin file, and else text.
        """

        def write() -> str:
            job = self._job(
                index_pb2.ExportVectorsRequest, model=model, format=format or export_format(path)
            )
            return cast(File, self.wait(job).file).id

        target = Path(path).expanduser()
        download(self._send, write, target, replace)
        return target

    def job(self, id: str) -> Job:
        return self._job(store_pb2.GetJobRequest, id=id)

    def cancel(self, job: Job) -> Job:
        """Ask a job to stop. A job that stops publishes nothing."""
        return self._job(store_pb2.CancelJobRequest, id=job.id)

    def wait(self, job: Job) -> Job:
        """Follow a job to its end, and raise its error. Interrupting the wait cancels the job."""
        try:
            with ProgressBar(self._progress) as bar:
                while not job.done:
                    bar.show(job.stage, job.progress)
                    time.sleep(_POLL_SECONDS)
                    job = self.job(job.id)
        except (KeyboardInterrupt, JobCancelledError):
            with suppress(PolysemeError):
                self.cancel(job)
            raise
        except UnavailableError as error:
            raise UnavailableError(f"{error} Job {job.id} may still be running.") from error
        if job.error:
            raise job.error
        return job

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Message) -> Any:
        check_range("A request's size in bytes", request.ByteSize(), 0, MAX_REQUEST_BYTES)
        return self._transport.call(METHOD_OF_REQUEST[type(request)], request)

    def _call(self, request: type[Message], /, **values: Any) -> Any:
        return self._send(to_message(request, **values))

    def _batch(
        self, request: type[Message], words: Iterable[str], size: int = MAX_BATCH, **values: Any
    ) -> list[Any]:
        asked = [words] if isinstance(words, str) else list(words)
        return [
            to_result(result)
            for start in range(0, max(len(asked), 1), size)
            for result in self._call(request, words=asked[start : start + size], **values).results
        ]

    def _job(self, request: type[Message], /, **values: Any) -> Job:
        return to_result(self._call(request, **values))


def _text(
    paths: Paths, upload: Callable[[PathLike], str], language: str, normalisation: str
) -> corpus_pb2.Text:
    files = [upload(path) for path in files_under(paths)]
    return to_message(corpus_pb2.Text, files=files, language=language, normalisation=normalisation)
