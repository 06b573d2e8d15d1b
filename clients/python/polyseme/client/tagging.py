"""The calls that tag many documents with senses."""

import io
import json
import warnings
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from typing import BinaryIO

from polyseme.arguments import as_path, items_of
from polyseme.client.base.connection import Connection
from polyseme.errors import PolysemeError
from polyseme.files import PathLike, Paths, file_kind, named_files, saving, uploader
from polyseme.results.base import Results
from polyseme.results.glossary import Tag, Tagging
from polyseme.results.jobs import Job
from polyseme.settings import MODEL, TAG_FORMATS
from polyseme.v1 import store_pb2, tagging_pb2


class TaggingCalls(Connection):
    """The methods of `Client` that tell the senses of the words in files and folders."""

    def tag(
        self,
        paths: Paths,
        *,
        model: str = MODEL,
        words: Iterable[str] = (),
        encoder: str = "",
        text_field: str = "",
        from_data: bool = False,
    ) -> Results[Tag]:
        """Tell the sense of every ambiguous word in files or folders, with its exact place.

        A file that is left out is named in a warning. For more tags than fit in memory, use
        `export_tags`.

        Args:
            paths: One or more files or folders, in the forms that `train` takes.
            model: The model's name. The default is "starter", which comes with Polyseme.
            words: The words to tag, ambiguous or not. By default all the ambiguous ones are.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".
            text_field: The field or column to read of records and tables. By default it is found.
            from_data: Whether the paths lie under the operator's data folder, POLYSEME_DATA, so
                that nothing is uploaded. False by default.

        Returns:
            The tags, in the order of the files and of their text.

        Raises:
            BadFileError: A file is missing, or none gives any text.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses, or none of any of the `words`.
        """
        made = self.export_tags(
            paths,
            lines := io.BytesIO(),
            model=model,
            words=words,
            encoder=encoder,
            text_field=text_field,
            from_data=from_data,
        )
        for note in made.notes:
            warnings.warn(note, stacklevel=2)
        return Results(Tag(**json.loads(line)) for line in lines.getvalue().splitlines())

    def export_tags(
        self,
        paths: Paths,
        output: PathLike | BinaryIO,
        *,
        format: str = "",
        model: str = MODEL,
        words: Iterable[str] = (),
        encoder: str = "",
        text_field: str = "",
        from_data: bool = False,
        replace: bool = False,
    ) -> Tagging:
        """Tag files or folders as `tag` does, and write the tags as they come.

        If the work is cut off, the same call goes on from where it stopped.

        Args:
            paths: One or more files or folders, in the forms that `train` takes.
            output: Where to save the tags, or a binary file that is open for writing.
            format: "jsonl", "csv" or "parquet". The default is the ending of the output's name, or
                "jsonl" for an open file.
            model: The model's name. The default is "starter", which comes with Polyseme.
            words: The words to tag, ambiguous or not. By default all the ambiguous ones are.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".
            text_field: The field or column to read of records and tables. By default it is found.
            from_data: Whether the paths lie under the operator's data folder, POLYSEME_DATA, so
                that nothing is uploaded. False by default.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The number of tags, with notes on what was left out.

        Raises:
            BadFileError: A file is missing, none gives any text, or the output cannot be written.
            AlreadyExistsError: The output exists, and `replace` is not set.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses, or none of any of the `words`.
        """
        target = None if hasattr(output, "write") else as_path("output", output)
        format = format or (file_kind(target, TAG_FORMATS) if target else "")
        fields = {"model": model, "encoder": encoder, "text_field": text_field, "format": format}
        wanted = list(items_of("words", words))
        with saving(target, replace) if target else nullcontext(output) as file:
            with uploader(self._send, self._progress) as upload:
                files = named_files(paths, upload, from_data, except_for=target)
                job = self._job(tagging_pb2.TagFilesRequest, words=wanted, **files, **fields)
            return self._stream(job, file)  # type: ignore[arg-type]

    def _stream(self, job: Job, file: BinaryIO) -> Tagging:
        """Wait for a job of tagging, and copy its file into an open one as it grows."""
        copied, stored = 0, ""

        def copy(state: Job) -> None:
            """Copy what the job has written since the last time."""
            nonlocal copied, stored
            stored = state.tagging.file.id if state.tagging else state.output
            request = store_pb2.DownloadFileRequest
            while stored and (data := self._call(request, id=stored, offset=copied).data):
                file.write(data)
                file.flush()
                copied += len(data)

        try:
            copy(job := self._wait(job, copy))
        finally:
            with suppress(PolysemeError):
                self._call(store_pb2.DeleteFileRequest, id=stored)
        assert job.tagging
        return job.tagging
