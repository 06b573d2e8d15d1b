"""The handlers of PolysemyService that export and import glossaries."""

from functools import partial
from pathlib import Path

from polyseme.errors import InvalidArgumentError, check_choice, quoted
from polyseme.settings import GLOSSARY_FORMATS
from polyseme.v1 import inventory_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.handlers.requests import open_model
from polyseme_services.runtime.store.shelves import read_consistently
from polyseme_services.runtime.work import Progress, tracked
from polyseme_services.senses.editing.service import EditingHandlers
from polyseme_services.senses.inventory.ranking import glossary_words
from polyseme_services.senses.inventory.stored import open_inventory
from polyseme_services.text.language import language_code


class GlossaryHandlers(EditingHandlers):
    """The part of PolysemyService that moves a model's senses to and from a file."""

    def export_glossary(self, request: pb.ExportGlossaryRequest) -> Job:
        """Start a job that writes a model's senses to a file for download."""
        check_choice("format", kind := request.format or GLOSSARY_FORMATS[0], GLOSSARY_FORMATS)
        inventory = open_inventory(open_model(self.models, request.model))
        name, only_terms = inventory.model.name, request.only_terms
        chosen = inventory.lemmas_of(request.words)

        def export(draft: Path, progress: Progress) -> Job:
            """Write the glossary into the draft folder, and offer that file for download."""
            from polyseme_services.senses.glossary.writing import described_senses, write_glossary

            def write() -> None:
                """Write the senses of the present revision."""
                now = open_inventory(open_model(self.models, name))
                lemmas = chosen or glossary_words(now, only_terms)
                senses = list(
                    described_senses(now, tracked(lemmas, len(lemmas), "listing", progress))
                )
                write_glossary(draft / "glossary", senses, kind, now.model.manifest["language"])

            read_consistently(write)
            return Job(file=self.files.offer(draft / "glossary"))

        return self.jobs.start(export)

    def import_glossary(self, request: pb.ImportGlossaryRequest) -> pb.Edit:
        """Apply a glossary's rows to a model's senses as one edit, or make a model of them."""
        from polyseme_services.handlers.documents import document_bytes
        from polyseme_services.senses.editing.publishing import glossary_model
        from polyseme_services.senses.glossary.importing import apply_rows
        from polyseme_services.senses.glossary.reading import language_of, read_glossary

        self._check_own(request.model)
        stated, (data, name) = (
            language_code(request.language),
            document_bytes(self, request.document),
        )
        rows = read_glossary(data, name)
        with self.models.holding(request.model) as folder:
            apply = partial(apply_rows, rows=rows, name=name, is_new=not folder)
            if folder:
                model = open_model(self.models, request.model)
                if stated not in ("", own := model.manifest["language"]):
                    message = f"Model {quoted(model.name)} is in {quoted(own)}. Drop `language`."
                    raise InvalidArgumentError(message)
                return self._revise(model, "import", apply)
            language = stated or language_of(rows)
            with glossary_model(self.models, request.model, language) as model:
                edit = self._revise(model, "import", apply)
        edit.summary = f"Made the model {quoted(request.model)} ({language}). {edit.summary}"
        return edit
