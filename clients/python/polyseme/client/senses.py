"""The calls about a word's meanings."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from polyseme.arguments import items_of
from polyseme.client.base.batches import Batch, BatchConnection, only
from polyseme.client.base.documents import sent_document
from polyseme.errors import InvalidArgumentError, check_range, quoted
from polyseme.files import PathLike
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.senses import (
    Disambiguation,
    GroupedSentence,
    TextSenses,
    WordSenses,
)
from polyseme.settings import MODEL
from polyseme.v1 import polysemy_pb2 as pb


class SenseCalls(BatchConnection):
    """The methods of `Client` that list senses, and tell which one a sentence uses."""

    def senses(self, word: str, *, model: str = MODEL, all: bool = False) -> WordSenses:
        """List a word's meanings, each with its label, definition, share and examples.

        Args:
            word: A word or phrase in any case, or the id of one sense, such as "bass#2".
            model: The model's name. The default is "starter", which comes with Polyseme.
            all: Whether to list the rare senses too. False by default.

        Returns:
            The main senses, heaviest first. A word that is too rare to judge has none, and its
                `note` says why.

        Raises:
            UnknownWordError: The model lacks the word.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.

        Examples:
            >>> bass = Client().senses("bass")
            >>> bass.ambiguous, bass.senses[0].id
            (True, 'bass#1')
        """
        return only(self.senses_batch([word], model=model, all=all))

    def senses_batch(
        self, words: Iterable[str], *, model: str = MODEL, all: bool = False
    ) -> Results[WordSenses | Failure]:
        """List the meanings of each of many words.

        Args:
            words: Any number of words, phrases or ids of senses.
            model: The model's name. The default is "starter", which comes with Polyseme.
            all: Whether to list the rare senses too. False by default.

        Returns:
            A `WordSenses` for each word, in order, or a `Failure` for one that the model lacks.

        Raises:
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.
        """
        return self._batch(pb.FindSensesRequest, words, model=model, all=all)

    def disambiguate(
        self,
        word: str,
        sentence: str,
        *,
        start: int | None = None,
        pos: str = "",
        model: str = MODEL,
        encoder: str = "",
    ) -> Disambiguation:
        """Tell which of its senses a word has in a sentence.

        Args:
            word: A word or phrase, in any case.
            sentence: A text that holds the word, in any case or inflection.
            start: The offset in `sentence` of the use that is meant. By default it is the first.
            pos: The use's part of speech in Universal Dependencies, such as "NOUN", if it is known.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".

        Returns:
            The sense, the confidence in it, and where the sentence has the word.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: The sentence is empty, or does not hold the word.
            NotFoundError: There is no such model.
            MissingDataError: The word is too rare to have senses, or the model has none.

        Examples:
            >>> client = Client()
            >>> fish = client.disambiguate("bass", "He caught a bass in the lake.")
            >>> music = client.disambiguate("bass", "She plays bass in a band.")
            >>> fish.sense == music.sense
            False
            >>> fish.start, fish.end
            (12, 16)
        """
        use = (word, sentence, start, pos)
        return only(self.disambiguate_batch([use], model=model, encoder=encoder))

    def disambiguate_batch(
        self, uses: Iterable[Sequence[Any]], *, model: str = MODEL, encoder: str = ""
    ) -> Results[Disambiguation | Failure]:
        """Tell which sense a word has in a sentence, for each of many such uses.

        Args:
            uses: Any number of tuples `(word, sentence)`. Each may go on with `start` and `pos`, as
                `disambiguate` takes them, and either of those may be None.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".

        Returns:
            A `Disambiguation` for each use, in order, or a `Failure` if the word has no senses or
                the sentence does not hold it.

        Raises:
            InvalidArgumentError: An item of `uses` is no such tuple.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.
        """
        fields = map(_use_fields, items_of("uses", uses))
        return self._batch(pb.DisambiguateRequest, fields, model=model, encoder=encoder)

    def disambiguate_text(
        self, text: str, *, model: str = MODEL, encoder: str = ""
    ) -> Results[Disambiguation]:
        """Tell the sense of every ambiguous word in a text.

        A phrase or a name that the model's dictionary has, such as "central bank", is taken whole.

        Args:
            text: A sentence or a document, of up to 500,000 characters.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".

        Returns:
            A `Disambiguation` for each use of an ambiguous word, in the order of the text.

        Raises:
            InvalidArgumentError: The text is empty, or too long.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.
        """
        fields = {"text": text, "model": model, "encoder": encoder}
        return self._list(pb.DisambiguateTextRequest, "results", **fields)

    def disambiguate_text_batch(
        self, texts: Iterable[str], *, model: str = MODEL, encoder: str = ""
    ) -> Results[TextSenses | Failure]:
        """Tell the sense of every ambiguous word in each of many texts.

        Args:
            texts: Any number of sentences or documents, of up to 500,000 characters each.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".

        Returns:
            A `TextSenses` for each text in order, or a `Failure` for one that is empty or too long.

        Raises:
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.

        Examples:
            >>> first, _ = Client().disambiguate_text_batch(["A crane flew by.", "Book a flight."])
            >>> first.uses[0].word
            'crane'
        """
        return self._batch(pb.BatchDisambiguateTextRequest, texts, model=model, encoder=encoder)

    def disambiguate_document(
        self, path: PathLike, *, model: str = MODEL, text_field: str = "", encoder: str = ""
    ) -> Results[Disambiguation]:
        """Tell the sense of every ambiguous word in a file, with the word's line or page.

        Args:
            path: A file of any kind that `train` reads, with up to 4,000,000 characters of text.
            model: The model's name. The default is "starter", which comes with Polyseme.
            text_field: The field or column to read of records and tables. By default it is found.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, senses
                that were found in word vectors use "static", and any others "default".

        Returns:
            A `Disambiguation` for each use of an ambiguous word, in order. `start` and `end` count
                in a plain text as it is in the file, and in the prose that was read of any other.

        Raises:
            BadFileError: The file cannot be read, has no text, or has too much.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.
        """
        with sent_document(path, text_field, self._send, self._progress) as document:
            fields = {"document": document, "model": model, "encoder": encoder}
            return self._list(pb.DisambiguateTextRequest, "results", **fields)

    def induce(
        self, word: str, sentences: Iterable[str], *, model: str = MODEL, encoder: str = ""
    ) -> Results[GroupedSentence | Failure]:
        """Group sentences by what a word means in them, into as many groups as they show.

        Args:
            word: The word whose uses are grouped. The model need not have it.
            sentences: Up to 5,000 sentences that hold the word.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: "default", "static" or a model on Hugging Face. Unless one is named, a model of
                a known language uses "default", and any other "static".

        Returns:
            A `GroupedSentence` for each sentence, in order, or a `Failure` for one that is empty or
                lacks the word. With "static", one with no other known word fails too.

        Raises:
            InvalidArgumentError: There are too many sentences, or the encoder cannot be used.
            NotFoundError: There is no such model, or the encoder cannot be loaded.
        """
        batch = Batch("sentences", sentences)
        response = self._call(
            pb.InduceSensesRequest, word=word, sentences=list(batch), model=model, encoder=encoder
        )
        return batch.in_order(map(to_result, response.results))


def _unless_nan(value: Any) -> Any:
    """Return None for NaN, and any other value as it is."""
    return None if value != value else value


def _use_fields(use: Any) -> dict[str, Any]:
    """Turn a word and a sentence, with any start and part of speech, into a `Use`'s fields."""
    match use.tolist() if hasattr(use, "tolist") else use:  # A row of an array is a use too.
        case [word, sentence]:
            return {"word": word, "sentence": sentence}
        case [word, sentence, Integral() | float() | None as start, *pos] if len(pos) < 2:
            # pandas has NaN for a missing value, and then floats for the column's other numbers.
            offset, part = _unless_nan(start), _unless_nan(pos[0]) if pos else None
            if offset is not None:
                check_range("start", offset, -(2**31), 2**31 - 1)
                offset = int(offset)
            return {"word": word, "sentence": sentence, "start": offset, "pos": part or ""}
        case None | float():  # A missing value, which fails alone.
            return {"word": use}
    raise InvalidArgumentError(
        "`uses` must hold pairs of a word and a sentence, each of which may go on with an offset "
        f"(or None) and a part of speech; got {quoted(str(use))}."
    )
