"""Handlers of PipelinesService. A pipeline publishes a whole model or report at once."""

from collections.abc import Callable, Iterable
from pathlib import Path

from polyseme import settings
from polyseme.errors import InvalidArgumentError, check_choice, check_range
from polyseme.v1 import pipelines_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme.v1.study_pb2 import Study
from polyseme_services.catalogue.descriptions import NO_PREDICTOR, PREDICTOR, SENSES, describe_model
from polyseme_services.corpus.requests import corpus_builder
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.polysemy.counts.label_table import read_label_table
from polyseme_services.research.requests import feature_cache_opener
from polyseme_services.runtime.store.shelves import make_replaceable
from polyseme_services.runtime.work import Progress, return_free_memory
from polyseme_services.senses.inventory.succession import (
    hand_on_ids,
    refuse_losing_edits,
    write_successor,
)
from polyseme_services.text.language import detect_language, language_code
from polyseme_services.training.requests import chosen_settings
from polyseme_services.vectors.files.matrices.word_files import read_word_file
from polyseme_services.vectors.files.reading import read_vectors
from polyseme_services.vectors.marked_keys import unmarked_words
from polyseme_services.vectors.model import CORPUS, Model, why_model_is_unusable, write_model

MAX_STUDIED_MODELS = 20
"""The most models that one study may compare."""


class PipelinesService(Service):
    """Starts the jobs that chain several services: training, importing and the study."""

    def train_model(self, request: pb.TrainModelRequest) -> Job:
        """Start a job that builds a corpus from text, trains a model on it, and publishes that."""
        build_corpus = corpus_builder(self, request.text)
        chosen = chosen_settings(request.settings, self.compute)

        def train(draft: Path, progress: Progress) -> None:
            """Build the corpus inside the draft, and write the vectors trained on it there."""
            from polyseme_services.training.models import write_trained_model

            corpus = build_corpus(draft / CORPUS, progress)
            write_trained_model(draft, corpus, chosen, self.compute, progress)

        return self._start_model_job(request, train, request.text.files)

    def import_model(self, request: pb.ImportModelRequest) -> Job:
        """Start a job that reads an uploaded file of word vectors, and publishes it as a model."""
        source = self.files.source(request.file)
        words = self.files.source_if_any(request.words)
        stated = language_code(request.language)
        if request.column and not words:
            raise InvalidArgumentError("`column` applies only to a table of `words`. Name one.")

        def read(draft: Path, progress: Progress) -> None:
            """Write the file's vectors into the draft, and detect their language if need be."""
            listed = read_word_file(words, request.column, progress) if words else None
            embedding = read_vectors(source, progress, listed, request.tensor)
            progress("storing", 0)
            language = stated or detect_language(unmarked_words(embedding.words))
            write_model(draft, embedding, progress, language=language, source=source.name)

        return self._start_model_job(request, read, [request.file, request.words])

    def run_study(self, request: pb.RunStudyRequest) -> Job:
        """Start a job that runs the study's sections on models, and offers a report of them."""
        names = list(dict.fromkeys(request.models)) or [settings.MODEL]
        check_range("The number of models", len(names), 1, MAX_STUDIED_MODELS)
        sample = field_or_default(request, "sample", settings.STUDY_SAMPLE)
        check_range("sample", sample, 50, 10**6)
        for section in (chosen := list(request.sections) or list(settings.STUDY_SECTIONS)):
            check_choice("section", section, settings.STUDY_SECTIONS)
        openers = [feature_cache_opener(self, open_model(self.models, name)) for name in names]
        sources = list(map(self.files.source, request.files))

        def run(draft: Path, progress: Progress) -> Job:
            """Run the chosen sections, and offer their report as HTML and their numbers as JSON."""
            from polyseme_services.research.study import context, report
            from polyseme_services.research.study.data import Data
            from polyseme_services.research.study.sections import run_study

            data = Data.read(sources)
            models = [context.StudiedModel(open_cache(progress)) for open_cache in openers]
            study = context.StudyContext(models, data, sample, draft, self.compute, progress)
            sections = run_study(study, chosen)
            files = {}
            for name, write in (("report", report.as_html), ("numbers", report.as_json)):
                (draft / name).write_text(write(sections), encoding="utf-8")
                files[name] = self.files.offer(draft / name)
            return Job(study=Study(**files))

        return self.jobs.start(run, request.files)

    def _start_model_job(
        self,
        request: pb.TrainModelRequest | pb.ImportModelRequest,
        write_vectors: Callable[[Path, Progress], None],
        uploads: Iterable[str],
    ) -> Job:
        """Start the job that makes a model's vectors, adds its predictor and senses, and publishes.

        Args:
            request: Gives the model's name, its labels, `replace` and `vectors_only`.
            write_vectors: Writes the model's words and vectors into the job's draft folder.
            uploads: The ids of the files that it reads, which are deleted when the job ends.
        """
        destination = self.models.destination(request.name, request.replace)
        if request.labels and request.vectors_only:
            raise InvalidArgumentError(
                "`labels` is for the predictor, which `vectors_only` leaves out. Drop one of them."
            )
        labels = self.files.source_if_any(request.labels)
        name, models, compute, is_local = request.name, self.models, self.compute, self.is_local
        if request.vectors_only and name in models.names():
            refuse_losing_edits(models.find(name), name)

        def build(draft: Path, progress: Progress) -> Job:
            """Build the model in `draft` and publish it, unless it is unusable and the old is not.

            A model whose predictor cannot be fitted is published without one. But if labels were
            given and a model of that name exists, the failure ends the job, and the old model
            stays.
            """
            table = read_label_table(labels) if labels else None  # A bad one should fail early.
            write_vectors(draft, progress)
            destination.check_usable(draft, why_model_is_unusable)
            if request.vectors_only:
                with models.holding(name) as old:
                    hand_on_ids(old, name, draft, gets_senses=False)
                    return Job(model=describe_model(name, destination.publish(draft, progress)))
            from polyseme_services.polysemy import artefacts

            return_free_memory()
            model, needed = Model(draft, name), bool(table) and name in models.names()
            if why := artefacts.fit_if_possible(draft / PREDICTOR, model, table, needed, progress):
                (draft / NO_PREDICTOR).write_text(why, encoding="utf-8")
            found = artefacts.find_senses(draft / SENSES, model, compute, is_local, progress)
            progress("storing", 0)
            with models.holding(name) as old:
                earlier = hand_on_ids(old, name, draft, gets_senses=True)
                write_successor(draft / SENSES, model, found, earlier)
                make_replaceable(draft / SENSES)
                destination.check_usable(draft, artefacts.why_senses_are_unusable)
                if table and (destination.link / PREDICTOR).exists():
                    destination.check_usable(
                        draft, lambda at: artefacts.why_predictor_is_unusable(at / PREDICTOR)
                    )
                return Job(model=describe_model(name, destination.publish(draft, progress)))

        return self.jobs.start(build, [*uploads, request.labels], [destination])
