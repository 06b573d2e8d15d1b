"""The handlers of PolysemyService that choose senses. Heavy imports wait for their call."""

from typing import TYPE_CHECKING, Any

from polyseme.errors import BadFileError, InvalidArgumentError, PolysemeError, check_range
from polyseme.settings import MAX_BATCH
from polyseme.v1 import polysemy_pb2 as pb
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.runtime.errors import error_message
from polyseme_services.senses.inventory.stored import open_inventory
from polyseme_services.senses.limits import MAX_TEXT_LENGTH, MAX_TEXTS_LENGTH
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

if TYPE_CHECKING:
    from polyseme_services.encoders.choice import Encoder
    from polyseme_services.senses.disambiguation.disambiguator import Disambiguator


class DisambiguationHandlers(Service):
    """The part of PolysemyService that tells which sense a word has in a sentence or a text."""

    def disambiguate(self, request: pb.DisambiguateRequest) -> pb.DisambiguateResponse:
        """Choose the sense that each word has in its sentence. A use fails alone."""
        from polyseme_services.senses.disambiguation.disambiguator import Use

        check_range("The number of uses", len(request.uses), 0, MAX_BATCH)
        uses = [
            Use(use.word, use.sentence, field_or_default(use, "start", None), use.pos)
            for use in request.uses
        ]
        disambiguator, encoder = self._tools(request)
        return pb.DisambiguateResponse(
            results=[
                {"word": use.word[:MAX_WORD_LENGTH], "error": error_message(result)}
                if isinstance(result, PolysemeError)
                else result
                for use, result in zip(uses, disambiguator.of_uses(uses, encoder), strict=True)
            ]
        )

    def disambiguate_text(self, request: pb.DisambiguateTextRequest) -> pb.DisambiguateResponse:
        """Choose the sense of every ambiguous word in a text or a document, in order."""
        if request.HasField("document"):
            return self._disambiguate_document(request)
        _check_text(request.text)
        disambiguator, encoder = self._tools(request)
        [found] = disambiguator.of_texts([request.text], encoder)
        return pb.DisambiguateResponse(results=found)

    def batch_disambiguate_text(
        self, request: pb.BatchDisambiguateTextRequest
    ) -> pb.BatchDisambiguateTextResponse:
        """Choose the sense of every ambiguous word in each of several texts. A text fails alone."""
        check_range("The number of texts", len(request.texts), 0, MAX_BATCH)
        results: list[dict[str, Any]] = []
        texts = []
        for text in request.texts:
            results.append({"text": text[:MAX_WORD_LENGTH]})
            try:
                _check_text(text)
                texts.append(text)
            except PolysemeError as error:
                results[-1]["error"] = error_message(error)
        check_range("The total length of `texts`", sum(map(len, texts)), 0, MAX_TEXTS_LENGTH)
        disambiguator, encoder = self._tools(request)
        found = iter(disambiguator.of_texts(texts, encoder))
        return pb.BatchDisambiguateTextResponse(
            results=[one if "error" in one else one | {"uses": next(found)} for one in results]
        )

    def _disambiguate_document(
        self, request: pb.DisambiguateTextRequest
    ) -> pb.DisambiguateResponse:
        """Choose the senses in the request's document, and give each result its place there."""
        from polyseme_services.handlers.documents import read_document

        if request.text:
            raise InvalidArgumentError("Give `text` or `document`, but not both.")
        disambiguator, encoder = self._tools(request)
        language = open_model(self.models, request.model).manifest["language"]
        whole, response = read_document(self, request.document, language), pb.DisambiguateResponse()
        for offset, text in whole.parts(MAX_TEXT_LENGTH):
            for found in disambiguator.of_texts([text], encoder)[0]:
                start, end = offset + found["start"], offset + found["end"]
                response.results.add(**found | {"start": start, "end": end} | whole.place_of(start))
        if whole.has_unreadable and not response.results:  # No result is there to carry the note.
            raise BadFileError(
                " ".join(["What could be read has no ambiguous word.", *whole.notes])
            )
        for first in response.results[:1]:
            first.note = " ".join([*whole.notes, first.note]).strip()
        return response

    def _tools(self, request: Any) -> tuple["Disambiguator", "Encoder"]:
        """Return the disambiguator of the request's model, and the encoder that it is to use."""
        from polyseme_services.senses.disambiguation.disambiguator import open_disambiguator

        inventory = open_inventory(open_model(self.models, request.model))
        return open_disambiguator(inventory, request.encoder, self.is_local)


def _check_text(text: str) -> None:
    """Refuse a text that is empty or too long."""
    if not text.strip():
        raise InvalidArgumentError("`text` is empty. Give a sentence or a document.")
    check_range("The length of `text`", len(text), 1, MAX_TEXT_LENGTH)
