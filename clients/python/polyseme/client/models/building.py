"""The calls that make models and corpora, and fit predictors."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

from polyseme.client.base.connection import Connection
from polyseme.files import PathLike, Paths, named_files, uploader
from polyseme.messages import to_message
from polyseme.results.jobs import Job
from polyseme.results.models import Corpus, Model
from polyseme.settings import TextSettings
from polyseme.v1 import corpus_pb2, pipelines_pb2, polysemy_pb2, training_pb2
from polyseme.word_vectors import Vectors, as_files

_TEXT_SETTINGS = {setting.name for setting in fields(TextSettings)}


class BuildingCalls(Connection):
    """The methods of `Client` that make models and corpora, and fit predictors."""

    def train(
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
    ) -> Model:
        """Train a model on your own text, with its senses and a predictor, and wait for it.

        Args:
            paths: One or more files or folders of plain text, Markdown, HTML, JSON Lines, CSV,
                Parquet, or a wiki's dump. A folder stands for all its files that are not hidden.
            name: The new model's name, of up to 50 letters, digits, dots, hyphens and underscores.
            from_data: Whether the paths lie under the operator's data folder, POLYSEME_DATA, so
                that nothing is uploaded. False by default.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            vectors_only: Whether to leave out the senses and the predictor, which `fit` can add
                later. False by default.
            replace: Whether to replace a model of that name. False by default.
            **settings: Any fields of `TextSettings` and `TrainingSettings`, such as `epochs=10`.

        Returns:
            The new model. Its `notes` say what was left out, and what it lacks.

        Raises:
            BadFileError: A file is missing, or cannot be read as text or as labels.
            InvalidArgumentError: A setting is unknown or out of range, or the text is too short.
            AlreadyExistsError: The name is taken, and `replace` is not set.
        """
        job = self.start_train(
            paths,
            name,
            from_data=from_data,
            labels=labels,
            vectors_only=vectors_only,
            replace=replace,
            **settings,
        )
        return self._outcome(job)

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
        """Upload your text, and start the job that trains a model on it, without waiting.

        Args:
            paths: One or more files or folders of text, in the forms that `train` takes.
            name: The new model's name, of up to 50 letters, digits, dots, hyphens and underscores.
            from_data: Whether the paths lie under the operator's data folder, POLYSEME_DATA, so
                that nothing is uploaded. False by default.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            vectors_only: Whether to leave out the senses and the predictor, which `fit` can add
                later. False by default.
            replace: Whether to replace a model of that name. False by default.
            **settings: Any fields of `TextSettings` and `TrainingSettings`, such as `epochs=10`.

        Returns:
            The job, for `wait`, `follow` or `cancel`. It ends with the `model`.

        Raises:
            BadFileError: A file is missing. Errors in a file's content come from the job.
            InvalidArgumentError: A setting is unknown or out of range.
            AlreadyExistsError: The name is taken, and `replace` is not set.
        """
        reading = {key: settings.pop(key) for key in _TEXT_SETTINGS & settings.keys()}
        with uploader(self._send, self._progress) as upload:
            return self._job(
                pipelines_pb2.TrainModelRequest,
                settings=to_message(training_pb2.TrainingSettings, **settings),
                labels=upload(labels, "labels"),
                text=_text_message(paths, upload, from_data, reading),
                name=name,
                vectors_only=vectors_only,
                replace=replace,
            )

    def import_vectors(
        self,
        path: Vectors,
        name: str,
        *,
        words: PathLike | Iterable[str] | None = None,
        column: str = "",
        tensor: str = "",
        language: str = "",
        labels: PathLike | None = None,
        vectors_only: bool = False,
        replace: bool = False,
    ) -> Model:
        """Make a model from word vectors, with senses and a predictor, and wait for it.

        Args:
            path: The vectors. A file may be of word2vec (text or binary), GloVe or fastText (.vec
                or .bin), a table, .npy, .npz or safetensors, and be compressed or in a zip file.
                In memory, they may be a pair `(words, matrix)`, a mapping from word to vector, a
                gensim `KeyedVectors` or model, or a DataFrame with the words in its index or in a
                column.
            name: The new model's name, of up to 50 letters, digits, dots, hyphens and underscores.
            words: A word for each row, if the vectors have none: a list, or the path of a file
                with one word a line, of a table, or of a vocabulary in JSON.
            column: The heading, or the number from 1, of the words' column in that table or in the
                DataFrame. By default it is found.
            tensor: The name of the matrix in a .npz or safetensors file that has several. By
                default it is the obvious one.
            language: The words' language, as a code such as "en". By default it is detected.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            vectors_only: Whether to leave out the senses and the predictor, which `fit` can add
                later. False by default.
            replace: Whether to replace a model of that name. False by default.

        Returns:
            The new model. Its `notes` say which rows were dropped or renamed, and what it lacks.

        Raises:
            BadFileError: A file is missing, cannot be read as vectors, words or labels, or has
                more or fewer rows than there are words.
            InvalidArgumentError: The name, the language or the vectors in memory are malformed.
            AlreadyExistsError: The name is taken, and `replace` is not set.
        """
        job = self.start_import(
            path,
            name,
            words=words,
            column=column,
            tensor=tensor,
            language=language,
            labels=labels,
            vectors_only=vectors_only,
            replace=replace,
        )
        return self._outcome(job)

    def start_import(
        self,
        path: Vectors,
        name: str,
        *,
        words: PathLike | Iterable[str] | None = None,
        column: str = "",
        tensor: str = "",
        language: str = "",
        labels: PathLike | None = None,
        vectors_only: bool = False,
        replace: bool = False,
    ) -> Job:
        """Upload word vectors, and start the job that makes a model of them, without waiting.

        Args:
            path: The vectors, as a file or in memory, in a form that `import_vectors` takes.
            name: The new model's name, of up to 50 letters, digits, dots, hyphens and underscores.
            words: A word for each row, if the vectors have none: a list, or the path of a file
                with one word a line, of a table, or of a vocabulary in JSON.
            column: The heading, or the number from 1, of the words' column in that table or in the
                DataFrame. By default it is found.
            tensor: The name of the matrix in a .npz or safetensors file that has several. By
                default it is the obvious one.
            language: The words' language, as a code such as "en". By default it is detected.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            vectors_only: Whether to leave out the senses and the predictor, which `fit` can add
                later. False by default.
            replace: Whether to replace a model of that name. False by default.

        Returns:
            The job, for `wait`, `follow` or `cancel`. It ends with the `model`.

        Raises:
            BadFileError: A file is missing. Errors in a file's content come from the job.
            InvalidArgumentError: The name, the language or the vectors in memory are malformed.
            AlreadyExistsError: The name is taken, and `replace` is not set.
        """
        vectors, listed, column = as_files(path, words, column)
        with uploader(self._send, self._progress) as upload:
            return self._job(
                pipelines_pb2.ImportModelRequest,
                labels=upload(labels, "labels"),
                words=upload(listed, "words"),
                file=upload(vectors, "path"),
                column=column,
                tensor=tensor,
                name=name,
                language=language,
                vectors_only=vectors_only,
                replace=replace,
            )

    def fit(
        self,
        model: str,
        *,
        labels: PathLike | None = None,
        replace: bool = False,
        preset: str = "",
        sample: int | None = None,
    ) -> Model:
        """Add whichever a model lacks of its senses and its predictor, and wait for that.

        Without `labels` and `replace`, it also finds the senses anew in the model's text, if they
        came from its vectors or without the default encoder. Ids and edits carry over.

        Args:
            model: The model's name.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            replace: Whether to fit the predictor anew if there is one. Senses that exist stay, and
                so do their ids. False by default.
            preset: "default" if empty, or "thesis" to fit the thesis's models beside the default
                predictor.
            sample: How many labelled words the thesis's models are fitted on, at least 200, or 0
                for all; 1,000 by default. It applies only with `preset="thesis"`.

        Returns:
            The model, whose `notes` say what it still lacks.

        Raises:
            AlreadyExistsError: The model has that predictor, and `replace` is not set.
            InvalidArgumentError: `sample` does not fit the preset or its range, or the model is
                the starter, whose default predictor cannot be changed.
            BadFileError: The labels cannot be read.
            NotFoundError: There is no such model.
            MissingDataError: Too few of the model's words have labels.
        """
        job = self.start_fit(model, labels=labels, replace=replace, preset=preset, sample=sample)
        return self._outcome(job)

    def start_fit(
        self,
        model: str,
        *,
        labels: PathLike | None = None,
        replace: bool = False,
        preset: str = "",
        sample: int | None = None,
    ) -> Job:
        """Start the job that adds the senses or the predictor that a model lacks, without waiting.

        Args:
            model: The model's name.
            labels: The path of a table of words and their numbers of senses, from which the
                predictor learns. By default an English model learns from WordNet 3.0, and another
                gets no predictor.
            replace: Whether to fit the predictor anew if there is one. Senses that exist stay, and
                so do their ids. False by default.
            preset: "default" if empty, or "thesis" to fit the thesis's models beside the default
                predictor.
            sample: How many labelled words the thesis's models are fitted on, at least 200, or 0
                for all; 1,000 by default. It applies only with `preset="thesis"`.

        Returns:
            The job, for `wait`, `follow` or `cancel`. It ends with the `model`.

        Raises:
            AlreadyExistsError: The model has that predictor, and `replace` is not set.
            InvalidArgumentError: `sample` does not fit the preset or its range, or the model is
                the starter, whose default predictor cannot be changed.
            BadFileError: The labels' file is missing. Errors in its content come from the job.
            NotFoundError: There is no such model.
        """
        with uploader(self._send, self._progress) as upload:
            return self._job(
                polysemy_pb2.FitPredictorRequest,
                model=model,
                labels=upload(labels, "labels"),
                replace=replace,
                preset=preset,
                sample=sample,
            )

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
        """Read and tokenise a text once, so that `train_vectors` can train several models on it.

        Args:
            paths: One or more files or folders of text, in the forms that `train` takes.
            name: The corpus's name, of up to 50 letters, digits, dots, hyphens and underscores.
            from_data: Whether the paths lie under the operator's data folder, POLYSEME_DATA, so
                that nothing is uploaded. False by default.
            replace: Whether to replace a corpus of that name. False by default.
            **settings: Any fields of `TextSettings`, such as `phrase_passes=0`.

        Returns:
            The new corpus, with its size and language.

        Raises:
            BadFileError: A file is missing, or cannot be read as text.
            InvalidArgumentError: A setting is unknown or out of range.
            AlreadyExistsError: The name is taken, and `replace` is not set.
        """
        with uploader(self._send, self._progress) as upload:
            text = _text_message(paths, upload, from_data, settings)
            job = self._job(corpus_pb2.CreateCorpusRequest, text=text, name=name, replace=replace)
        return self._outcome(job)

    def train_vectors(
        self, /, corpus: str, name: str, *, replace: bool = False, **settings: float | str
    ) -> Model:
        """Train word2vec vectors on a corpus that `create_corpus` has made.

        Args:
            corpus: The corpus's name.
            name: The new model's name, of up to 50 letters, digits, dots, hyphens and underscores.
            replace: Whether to replace a model of that name. False by default.
            **settings: Any fields of `TrainingSettings`, such as `window=10`.

        Returns:
            The new model, which has neither senses nor a predictor until `fit` adds them.

        Raises:
            InvalidArgumentError: A setting is unknown or out of range, or the text is too short.
            AlreadyExistsError: The name is taken, and `replace` is not set.
            NotFoundError: There is no such corpus.
        """
        chosen = to_message(training_pb2.TrainingSettings, **settings)
        request = training_pb2.TrainVectorsRequest
        return self._run(request, corpus=corpus, name=name, settings=chosen, replace=replace)


def _text_message(
    paths: Paths, upload: Callable[[PathLike], str], from_data: bool, settings: dict[str, Any]
) -> corpus_pb2.Text:
    """Build the `Text` message that names a corpus's files and the `settings` to read them with."""
    text = to_message(corpus_pb2.Text, **settings)
    text.MergeFrom(to_message(corpus_pb2.Text, **named_files(paths, upload, from_data)))
    return text
