"""The calls that export, list and delete the models and corpora in the store."""

from pathlib import Path

from polyseme.arguments import as_path
from polyseme.client.base.connection import Connection
from polyseme.files import PathLike, export_format, fetch, saving
from polyseme.results.base import Results
from polyseme.results.models import Corpus, Model
from polyseme.settings import MODEL
from polyseme.v1 import index_pb2, polysemy_pb2, store_pb2


class StoredModelCalls(Connection):
    """The methods of `Client` that export, list and delete models and corpora."""

    def export(
        self,
        path: PathLike,
        *,
        model: str = MODEL,
        format: str = "",
        senses: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save a model's vectors in a format that other tools read.

        Args:
            path: Where to save the file. A name that ends in .gz, .bz2 or .xz is compressed.
            model: The model's name. The default is "starter", which comes with Polyseme.
            format: "word2vec", "word2vec-binary", "glove" or "fasttext". The default is
                "word2vec-binary" for a .bin file, and otherwise "word2vec".
            senses: Whether to save a vector for each sense, named by the sense's id, and not one
                for each word. False by default.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The path of the saved file.

        Raises:
            InvalidArgumentError: The format is unknown.
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model.
            MissingDataError: `senses` is set, and the model has none.
        """
        target = as_path("path", path)
        request = polysemy_pb2.ExportSensesRequest if senses else index_pb2.ExportVectorsRequest
        with saving(target, replace) as file:
            exported = self._run(request, model=model, format=format or export_format(target))
            fetch(self._send, exported.id, file)
        return target

    def models(self) -> Results[Model]:
        """List the models that can be used, the starter among them.

        Returns:
            A description of each model.
        """
        return self._all_pages(store_pb2.ListModelsRequest, "models")

    def corpora(self) -> Results[Corpus]:
        """List the corpora that `create_corpus` has made.

        The text that `train` reads is part of its model, and is not listed.

        Returns:
            A description of each corpus.
        """
        return self._all_pages(store_pb2.ListCorporaRequest, "corpora")

    def delete_model(self, name: str) -> None:
        """Delete a model, with its text, senses, predictors, clusterings and records of jobs.

        Jobs that are still reading it are cancelled. This cannot be undone.

        Args:
            name: The model's name.

        Raises:
            InvalidArgumentError: The model is the starter, which cannot be deleted.
            NotFoundError: There is no such model.
        """
        self._call(store_pb2.DeleteModelRequest, name=name)

    def delete_corpus(self, name: str) -> None:
        """Delete a corpus. Models that were trained on it keep their own copies of its text.

        Args:
            name: The corpus's name.

        Raises:
            NotFoundError: There is no such corpus.
        """
        self._call(store_pb2.DeleteCorpusRequest, name=name)
