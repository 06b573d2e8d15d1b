"""The calls that rank a model's words: by ambiguity, and by their shift from another model."""

from collections.abc import Callable, Iterable
from dataclasses import replace as changed
from numbers import Integral
from pathlib import Path
from typing import Any

from polyseme.arguments import as_path, items_of, wrong_type
from polyseme.client.base.batches import BatchConnection
from polyseme.errors import check_range
from polyseme.files import PathLike, saving
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.glossary import Comparison
from polyseme.results.senses import WordSenses
from polyseme.settings import AMBIGUOUS_WORDS, MAX_BATCH, MODEL
from polyseme.v1 import comparison_pb2
from polyseme.v1 import polysemy_pb2 as pb


class RankingCalls(BatchConnection):
    """The methods of `Client` that find the words which are worth a closer look."""

    def ambiguous(
        self,
        top: int = AMBIGUOUS_WORDS,
        *,
        model: str = MODEL,
        only_terms: bool = False,
    ) -> Results[WordSenses]:
        """List a model's most ambiguous words, with their senses.

        Args:
            top: The most words to list, at least 1; 100 by default. A long list runs on past the
                ambiguous words, into those with one sense.
            model: The model's name. The default is "starter", which comes with Polyseme.
            only_terms: Whether to list only the field's own terms that have several senses, and no
                numbers, idioms or general vocabulary. False by default.

        Returns:
            The words, most ambiguous first. Their senses have no vectors.

        Raises:
            InvalidArgumentError: `top` is less than 1.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.

        Examples:
            >>> [word.ambiguous for word in Client().ambiguous(3)]
            [True, True, True]
        """
        _check_top(top)
        words = Results[WordSenses]()
        token = ""
        while size := min(top - len(words), MAX_BATCH):
            page = self._call(
                pb.ListAmbiguousRequest,
                model=model,
                page_size=size,
                page_token=token,
                only_terms=only_terms,
            )
            words += map(to_result, page.words)
            if not (token := page.next_page_token):
                break
        return words

    def rank_words(
        self, words: Iterable[str], *, model: str = MODEL
    ) -> Results[WordSenses | Failure]:
        """Rank your own list of words by their ambiguity in a model.

        Args:
            words: Any number of words or phrases.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            Each word once, the most ambiguous first, as `ambiguous` gives them. Those that are too
                rare to judge follow, and then a `Failure` for each that the model lacks.

        Raises:
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.

        Examples:
            >>> [one.word for one in Client().rank_words(["violinist", "crane"])]
            ['crane', 'violinist']
        """
        found = self._batch(pb.FindSensesRequest, words, model=model)
        listed = (
            changed(one, senses=tuple(changed(sense, vector=()) for sense in one.senses))
            for one in found
            if isinstance(one, WordSenses)
        )
        return _ranked(listed, found, lambda one: one.ambiguity or 0)

    def export_ambiguous(
        self,
        path: PathLike,
        top: int = AMBIGUOUS_WORDS,
        *,
        model: str = MODEL,
        only_terms: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save a model's most ambiguous words as a CSV file, for a spreadsheet.

        The columns are `word`, `ambiguity`, `senses` and `examples`.

        Args:
            path: Where to save the file.
            top: The most words to save, at least 1; 100 by default.
            model: The model's name. The default is "starter", which comes with Polyseme.
            only_terms: Whether to save only the field's own terms that have several senses, and no
                numbers, idioms or general vocabulary. False by default.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The path of the saved file.

        Raises:
            AlreadyExistsError: The file exists, and `replace` is not set.
            BadFileError: The file cannot be written.
            NotFoundError: There is no such model.
            MissingDataError: The model has no senses. `fit` finds them.
        """
        _check_top(top)
        with saving(target := as_path("path", path), replace) as file:
            table = self._call(
                pb.TabulateAmbiguousRequest, model=model, top=top, only_terms=only_terms
            )
            file.write(table.csv.encode())
        return target

    def compare(
        self,
        model: str,
        other: str = MODEL,
        *,
        top: int | None = None,
        words: Iterable[str] | None = None,
    ) -> Results[Comparison | Failure]:
        """List the words that mean something else in one model than in another.

        Args:
            model: The name of a model that was trained on text.
            other: The name of another such model, in the same language. The default, "starter",
                stands for general English.
            top: The most words to list, from 1 to 1,000. The default is 100, or all of `words`.
            words: The words to compare. By default all are that both models have enough uses of.

        Returns:
            The words, the most shifted first, with each sense's share on both sides. A `Failure`
                follows for each of `words` that either model has no senses of.

        Raises:
            InvalidArgumentError: The models are in different languages, or `top` is out of range.
            NotFoundError: There is no such model.
            MissingDataError: A model's senses were not found in a text, or its text is too small.
        """
        if top is not None:
            _check_top(top, MAX_BATCH)
        request = comparison_pb2.CompareModelsRequest
        if words is None:
            return self._list(request, "results", top=top, model=model, other=other)
        # A request without words would ask for all of them.
        listed = list(items_of("words", words))
        found = self._batch(request, listed, model=model, other=other) if listed else []
        compared = (one for one in found if isinstance(one, Comparison))
        return _ranked(compared, found, lambda one: one.shift, top)


def _ranked(
    results: Iterable[Any],
    found: Iterable[Any],
    score: Callable[[Any], float],
    top: int | None = None,
) -> Results[Any]:
    """List the `top` results by their scores, each word once, and then the failures in `found`."""
    best = sorted({one.word: one for one in results}.values(), key=score, reverse=True)
    return Results([*best[:top], *(one for one in found if isinstance(one, Failure))])


def _check_top(top: Any, most: int = 2**31 - 1) -> None:
    """Refuse a `top` that is not a whole number from 1 to the `most`."""
    if not isinstance(top, Integral):
        raise wrong_type("top", "a whole number", top)
    check_range("top", int(top), 1, most)
