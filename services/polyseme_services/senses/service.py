"""The handlers of PolysemyService that are about senses. Heavy imports wait for their call."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.errors import (
    BadFileError,
    InvalidArgumentError,
    MissingDataError,
    PolysemeError,
    check_range,
    quoted,
)
from polyseme.settings import MAX_BATCH, MAX_SEED, PLANTED_PAIRS
from polyseme.spreadsheet import as_csv
from polyseme.v1 import polysemy_pb2 as pb
from polyseme.v1.evaluation_pb2 import Evaluation
from polyseme.v1.job_pb2 import Job
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.exports import start_export
from polyseme_services.handlers.requests import field_or_default, for_each_word, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory.ranking import ranked_rows, ranking_table
from polyseme_services.senses.inventory.stored import Inventory, open_inventory
from polyseme_services.senses.limits import MAX_GROUPED_SENTENCES, MAX_TEXT_LENGTH
from polyseme_services.vectors.model import CORPUS, Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

if TYPE_CHECKING:
    from polyseme_services.senses.disambiguation import Disambiguator


class SenseHandlers(Service):
    """The part of PolysemyService that lists, chooses, induces, exports and evaluates senses."""

    def find_senses(self, request: pb.FindSensesRequest) -> pb.FindSensesResponse:
        """Look up each word's senses, with their vectors and examples. A word fails alone."""
        inventory = self._inventory(request)
        describe = partial(inventory.in_full, with_vectors=True)
        results = for_each_word(inventory.model, request.words, np.ndarray.tolist, describe)
        return pb.FindSensesResponse(results=results)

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
        rows = ranked_rows(inventory, request.contains, request.only_terms)
        end = int(token) + (request.page_size or MAX_BATCH)
        return pb.ListAmbiguousResponse(
            words=[
                {"word": inventory.model.words[row], **inventory.in_full(row, with_vectors=False)}
                for row in rows[int(token) : end]
            ],
            next_page_token=str(end) if end < len(rows) else "",
            total=len(rows),
        )

    def tabulate_ambiguous(
        self, request: pb.TabulateAmbiguousRequest
    ) -> pb.TabulateAmbiguousResponse:
        """Return a model's most ambiguous words as CSV: the `top` ones, or all if that is 0."""
        inventory = self._nonempty_inventory(request)
        rows = ranked_rows(inventory, request.contains, request.only_terms)
        table = ranking_table(inventory, rows[: request.top or None])
        return pb.TabulateAmbiguousResponse(csv=as_csv(table))

    def disambiguate(self, request: pb.DisambiguateRequest) -> pb.DisambiguateResponse:
        """Choose the sense that each word has in its sentence. A use fails alone."""
        check_range("The number of uses", len(request.uses), 0, MAX_BATCH)
        uses = [(use.word, use.sentence) for use in request.uses]
        found = _disambiguator(self._inventory(request)).of_uses(uses)
        return pb.DisambiguateResponse(
            results=[
                {"word": word[:MAX_WORD_LENGTH], "error": error_message(result)}
                if isinstance(result, PolysemeError)
                else result
                for (word, _), result in zip(uses, found, strict=True)
            ]
        )

    def disambiguate_text(self, request: pb.DisambiguateTextRequest) -> pb.DisambiguateResponse:
        """Choose the sense of every ambiguous word in a text or a document, in order."""
        if request.HasField("document"):
            return self._disambiguate_document(request)
        if not request.text.strip():
            raise InvalidArgumentError("`text` is empty. Give a sentence or a document.")
        check_range("The length of `text`", len(request.text), 1, MAX_TEXT_LENGTH)
        found = _disambiguator(self._inventory(request)).of_text(request.text)
        return pb.DisambiguateResponse(results=found)

    def induce_senses(self, request: pb.InduceSensesRequest) -> pb.InduceSensesResponse:
        """Group sentences by what a word means in them. A sentence fails alone."""
        from polyseme_services.senses.induction.grouping import induce, reader_and_encoder

        check_range("The number of sentences", len(request.sentences), 0, MAX_GROUPED_SENTENCES)
        self._check_encoder(request.encoder)
        tools = reader_and_encoder(open_model(self.models, request.model), request.encoder)
        groups = induce(request.word, request.sentences, *tools)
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
        return start_export(self, request, lambda model: open_inventory(model).all_vectors())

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
            from polyseme_services.senses.evaluation.planted import score_planting
            from polyseme_services.senses.evaluation.planting import plant

            planting = plant(draft, Model(folder, name), pairs, seed, self.compute, progress)
            return Job(evaluation=Evaluation(planted=score_planting(planting, progress)))

        return self.jobs.start(evaluate)

    def evaluate_semeval(self, request: pb.EvaluateSemevalRequest) -> Job:
        """Start a job that scores sense induction on uploaded files of SemEval-2010 Task 14."""
        check_range("The number of files", len(request.files), 1, MAX_BATCH)
        self._check_encoder(encoder := request.encoder)
        sources = list(map(self.files.source, request.files))
        name = open_model(self.models, request.model).name

        def evaluate(_: Path, progress: Progress) -> Job:
            """Group the task's sentences, and return their scores as the job's result."""
            from polyseme_services.senses.evaluation.semeval import score_semeval

            scores = score_semeval(sources, open_model(self.models, name), encoder, progress)
            return Job(evaluation=Evaluation(semeval=scores))

        return self.jobs.start(evaluate, request.files)

    def _disambiguate_document(
        self, request: pb.DisambiguateTextRequest
    ) -> pb.DisambiguateResponse:
        """Choose the senses in the request's document, and give each result its place there."""
        from polyseme_services.handlers.documents import read_document

        if request.text:
            raise InvalidArgumentError("Give `text` or `document`, but not both.")
        inventory = self._inventory(request)
        whole = read_document(self, request.document, inventory.model.manifest["language"])
        response = pb.DisambiguateResponse()
        for offset, text in whole.parts(MAX_TEXT_LENGTH):
            for found in _disambiguator(inventory).of_text(text):
                start, end = offset + found["start"], offset + found["end"]
                response.results.add(**found | {"start": start, "end": end} | whole.place_of(start))
        if whole.has_unreadable and not response.results:  # No result is there to carry the note.
            raise BadFileError(
                " ".join(["What could be read has no ambiguous word.", *whole.notes])
            )
        for first in response.results[:1]:
            first.note = " ".join([*whole.notes, first.note]).strip()
        return response

    def _inventory(self, request: Any) -> Inventory:
        """Open the senses of the request's model, or raise `MissingDataError` if it has none."""
        return open_inventory(open_model(self.models, request.model))

    def _nonempty_inventory(self, request: Any) -> Inventory:
        """Open the senses of the request's model, and raise if not one word has a sense."""
        inventory = self._inventory(request)
        if not inventory.counts.any():
            raise MissingDataError(
                f"Model {quoted(inventory.model.name)} has no senses: no word occurs "
                f"{inventory.manifest['fewest_uses']} times in its text. Train on more text."
            )
        return inventory

    def _check_encoder(self, name: str) -> None:
        """Raise an error if the transformer `name` may not be used here. "" names none."""
        from polyseme_services.encoders.transformer import check_encoder

        if name:
            check_encoder(name, self.is_local)


def _disambiguator(inventory: Inventory) -> "Disambiguator":
    """Return the disambiguator of an inventory, which is built once and cached with its model."""
    from polyseme_services.senses.disambiguation import Disambiguator

    return inventory.model.derived(Disambiguator, inventory)
