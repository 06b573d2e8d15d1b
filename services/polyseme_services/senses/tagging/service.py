"""The handler of PolysemyService that tags files. Heavy imports wait for its job."""

from pathlib import Path

from polyseme.errors import (
    InvalidArgumentError,
    MissingDataError,
    PolysemeError,
    check_choice,
    quoted,
)
from polyseme.settings import TAG_FORMATS
from polyseme.v1 import tagging_pb2 as pb
from polyseme.v1.files_pb2 import File
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import SENSES
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import open_model
from polyseme_services.runtime.store.data_folder import data_sources
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory.sharing import share_files
from polyseme_services.senses.inventory.stored import Inventory, open_inventory

_KEPT = ".tagging"
_WORDS_NAMED = 10


class TaggingHandlers(Service):
    """The part of PolysemyService that tells the senses of the words in many files."""

    def tag_files(self, request: pb.TagFilesRequest) -> Job:
        """Start a job that tags files, with the senses as they are when it begins."""
        from polyseme_services.encoders.choice import check_choice_of_encoder

        check_choice("format", kind := request.format or TAG_FORMATS[0], TAG_FORMATS)
        check_choice_of_encoder(request.encoder, self.is_local)
        sources = [*map(self.files.source, request.files), *data_sources(request.data_paths)]
        if not sources:
            raise InvalidArgumentError("No text was given. Give at least one file.")
        inventory = open_inventory(open_model(self.models, request.model))
        name, (only, notes) = inventory.model.name, _wanted(inventory, list(request.words))
        asked, text_field = request.encoder, request.text_field

        def tag(draft: Path, progress: Progress) -> Job:
            """Tag the files into an export that can be downloaded while it grows."""
            from polyseme_services.senses.disambiguation.disambiguator import encoder_for
            from polyseme_services.senses.tagging.running import tag_files
            from polyseme_services.senses.tagging.tasks import Tagger

            with self.models.holding(name):
                now = open_inventory(model := open_model(self.models, name))
                senses = now.folder if name in self.models.bundled else draft / SENSES
                if senses != now.folder:
                    share_files(now.folder, senses)
            encoder = encoder_for(now, asked, self.is_local).name
            kept = self.models.additions_folder(name, model.folder) / _KEPT
            tagger = Tagger(
                model.folder, name, senses, now.revision, encoder, only, self.is_local, kept
            )
            (draft / "tags").touch()
            path = self.files.source(output := self.files.offer(draft / "tags").id).path
            try:
                count, left_out = tag_files(
                    sources,
                    tagger,
                    text_field,
                    model.manifest["language"],
                    (path, kind),
                    draft,
                    self.compute,
                    lambda done: progress("tagging", done, output=output),
                )
            except Exception as error:
                if model.folder.exists():
                    raise
                raise MissingDataError(
                    f"Model {quoted(name)} was replaced or deleted during the tagging."
                ) from error
            file = File(id=output, size=path.stat().st_size)
            return Job(tagging=pb.Tagging(file=file, tags=count, notes=notes + left_out))

        return self.jobs.start(tag, request.files)


def _wanted(inventory: Inventory, words: list[str]) -> tuple[frozenset[str] | None, list[str]]:
    """Return the lemmas of the words to tag, or None for all, and a note on any without senses.

    Raises:
        MissingDataError: None of the words has senses.
    """
    lemmas, lacking = set[str](), []
    for word in words:
        try:
            lemmas.update(inventory.lemmas_of([word], suggest=False))
        except PolysemeError:
            lacking.append(word)
    named = ", ".join(lacking[:_WORDS_NAMED]) + ", …" * (len(lacking) > _WORDS_NAMED)
    if words and not lemmas:
        raise MissingDataError(f"The model has no senses of any of `words`: {named}.")
    notes = [f"Words that have no senses, not tagged: {len(lacking):,} ({named})."] * bool(lacking)
    return frozenset(lemmas) or None, notes
