"""The handlers of PolysemyService that are about senses. Heavy imports wait for their call."""

from pathlib import Path
from typing import Any

from polyseme.errors import (
    InvalidArgumentError,
    MissingDataError,
    PolysemeError,
    check_range,
    quoted,
)
from polyseme.messages import to_result
from polyseme.progress import check_abandoned
from polyseme.results.senses import WordSenses, ranking_table
from polyseme.settings import MAX_BATCH, MAX_SEED, PLANTED_PAIRS
from polyseme.spreadsheet import as_csv
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1 import senses_pb2
from polyseme.v1.evaluation_pb2 import Evaluation
from polyseme.v1.job_pb2 import Job
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.exports import start_export
from polyseme_services.handlers.requests import answer_each, field_or_default, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory.describing import Fields, word_senses
from polyseme_services.senses.inventory.entries import USER
from polyseme_services.senses.inventory.ranking import ranked_words
from polyseme_services.senses.inventory.stored import Inventory, open_inventory
from polyseme_services.senses.inventory.vectors import all_vectors
from polyseme_services.senses.limits import FEWEST_USES, MAX_GROUPED_SENTENCES
from polyseme_services.vectors.model import CORPUS, Model


class SenseHandlers(Service):
    """The part of PolysemyService that lists, induces, exports and evaluates senses."""

    def find_senses(self, request: pb.FindSensesRequest) -> pb.FindSensesResponse:
        """Look up each word's senses, with their vectors and examples. A word fails alone."""
        inventory = self._inventory(request)

        def describe(typed: str, suggest: bool) -> Fields:
            """Describe a word with its senses, or the one sense that an id stands for."""
            if one := inventory.find_sense(typed):
                word, listed = one.entry.lemma, [one]
            else:
                word = inventory.find(typed, suggest)
                listed = inventory.senses(word, with_rare=request.all)
            return word_senses(inventory, word, listed, with_vectors=True)

        return pb.FindSensesResponse(results=answer_each(request.words, describe))

    def list_ambiguous(self, request: pb.ListAmbiguousRequest) -> pb.ListAmbiguousResponse:
        """Return one page of a model's words with their senses, the most ambiguous first.

        The page's token is the position in that list at which it starts.
        """
        check_range("page_size", request.page_size, 0, MAX_BATCH)
        token, inventory = request.page_token or "0", self._nonempty_inventory(request)
        if not (token.isdecimal() and len(token) < 10):
            raise InvalidArgumentError(
                f"`page_token` must be the next_page_token of a page; got {quoted(token)}."
            )
        words = ranked_words(inventory, request.contains, request.only_terms)
        end = int(token) + (request.page_size or MAX_BATCH)
        return pb.ListAmbiguousResponse(
            words=[
                word_senses(inventory, word, inventory.senses(word), with_vectors=False)
                for word in words[int(token) : end]
            ],
            next_page_token=str(end) if end < len(words) else "",
            total=len(words),
        )

    def tabulate_ambiguous(
        self, request: pb.TabulateAmbiguousRequest
    ) -> pb.TabulateAmbiguousResponse:
        """Return a model's most ambiguous words as CSV: the `top` ones, or all if that is 0."""
        inventory = self._nonempty_inventory(request)
        words = ranked_words(inventory, request.contains, request.only_terms)

        def described(word: str) -> WordSenses:
            """Look a word up, unless the caller has left."""
            check_abandoned()
            fields = word_senses(inventory, word, inventory.senses(word), with_vectors=False)
            return to_result(senses_pb2.WordSenses(**fields))

        table = ranking_table(map(described, words[: request.top or None]))
        return pb.TabulateAmbiguousResponse(csv=as_csv(table))

    def induce_senses(self, request: pb.InduceSensesRequest) -> pb.InduceSensesResponse:
        """Group sentences by what a word means in them. A sentence fails alone."""
        from polyseme_services.encoders.choice import choose_encoder
        from polyseme_services.senses.induction.sentences import induce

        check_range("The number of sentences", len(request.sentences), 0, MAX_GROUPED_SENTENCES)
        model = open_model(self.models, request.model)
        encoder = choose_encoder(request.encoder, model, self.is_local)
        groups = induce(request.word, request.sentences, model, encoder)
        return pb.InduceSensesResponse(
            results=[
                {"text": text, "error": error_message(group)}
                if isinstance(group, PolysemeError)
                else {"text": text, "group": group}
                for text, group in zip(request.sentences, groups, strict=True)
            ]
        )

    def export_senses(self, request: pb.ExportSensesRequest) -> Job:
        """Start a job that writes the id and vector of every sense to a file for download."""
        self._nonempty_inventory(request)
        return start_export(self, request, lambda model: all_vectors(open_inventory(model)))

    def evaluate_planted(self, request: pb.EvaluatePlantedRequest) -> Job:
        """Start a job that scores the senses on homonyms that are planted in a model's text.

        Pairs of words are merged into one and the vectors are trained again, so the model must have
        its corpus.
        """
        pairs = field_or_default(request, "pairs", PLANTED_PAIRS)
        check_range("pairs", pairs, 1, MAX_BATCH)
        check_range("seed", request.seed, 0, MAX_SEED)
        model = open_model(self.models, request.model)
        name, folder, seed = model.name, model.folder, request.seed
        if not (folder / CORPUS).exists():
            raise MissingDataError(
                f"Model {quoted(name)} has no text to plant homonyms in. Name a model that "
                "was trained in this store. Its vectors alone are enough."
            )

        def evaluate(draft: Path, progress: Progress) -> Job:
            """Plant the homonyms and retrain in the job's `draft` folder, and score the result."""
            from polyseme_services.encoders.choice import choose_encoder
            from polyseme_services.senses.evaluation.planted import score_planting
            from polyseme_services.senses.evaluation.planting import plant

            planting = plant(draft, Model(folder, name), pairs, seed, self.compute, progress)
            encoder = choose_encoder("", planting.model, self.is_local)
            scores = score_planting(planting, encoder, self.compute, progress)
            return Job(evaluation=Evaluation(planted=scores))

        return self.jobs.start(evaluate)

    def evaluate_semeval(self, request: pb.EvaluateSemevalRequest) -> Job:
        """Start a job that scores sense induction on uploaded files of SemEval-2010 Task 14."""
        from polyseme_services.encoders.choice import check_choice_of_encoder, choose_encoder

        check_range("The number of files", len(request.files), 1, MAX_BATCH)
        check_choice_of_encoder(encoder := request.encoder, is_local := self.is_local)
        sources = list(map(self.files.source, request.files))
        name = open_model(self.models, request.model).name

        def evaluate(_: Path, progress: Progress) -> Job:
            """Group the task's sentences, and return their scores as the job's result."""
            from polyseme_services.senses.evaluation.semeval import score_semeval

            model = open_model(self.models, name)
            scores = score_semeval(
                sources, model, choose_encoder(encoder, model, is_local), progress
            )
            return Job(evaluation=Evaluation(semeval=scores))

        return self.jobs.start(evaluate, request.files)

    def evaluate_senses(self, request: pb.EvaluateSensesRequest) -> Job:
        """Start a job that scores a model's senses on uploaded files of the public sets."""
        from polyseme_services.encoders.choice import check_choice_of_encoder

        check_range("The number of files", len(request.files), 1, MAX_BATCH)
        check_choice_of_encoder(encoder := request.encoder, is_local := self.is_local)
        sources = list(map(self.files.source, request.files))
        name = self._inventory(request).model.name

        def evaluate(_: Path, progress: Progress) -> Job:
            """Score each set, and return the rows as the job's result."""
            from polyseme_services.senses.disambiguation.disambiguator import open_disambiguator
            from polyseme_services.senses.evaluation.public_sets import score_public_sets
            from polyseme_services.senses.evaluation.subject import Subject

            inventory = open_inventory(open_model(self.models, name))
            subject = Subject(
                inventory, *open_disambiguator(inventory, encoder, is_local), progress
            )
            used = {"encoder": subject.encoder.name}
            rows = [score._asdict() | used for score in score_public_sets(sources, subject)]
            return Job(evaluation=Evaluation(senses=rows))

        return self.jobs.start(evaluate, request.files)

    def _inventory(self, request: Any) -> Inventory:
        """Open the senses of the request's model, or raise `MissingDataError` if it has none."""
        return open_inventory(open_model(self.models, request.model))

    def _nonempty_inventory(self, request: Any) -> Inventory:
        """Open the senses of the request's model, and raise if not one word has a sense."""
        inventory = self._inventory(request)
        if not inventory.ambiguities and inventory.origin != USER:
            raise MissingDataError(
                f"Model {quoted(inventory.model.name)} has no senses: no word occurs "
                f"{FEWEST_USES} times in its text. Train on more text."
            )
        return inventory
