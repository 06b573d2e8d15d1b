"""The calls about a word's meanings."""

from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any, cast

from polyseme.arguments import as_path, items_of, wrong_type
from polyseme.client.base.batches import Batch, Batches, only
from polyseme.errors import InvalidArgumentError, check_range, quoted
from polyseme.files import PathLike, Paths, files_under, saving, uploader
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.results.jobs import Evaluation
from polyseme.results.senses import (
    Disambiguation,
    GroupedSentence,
    PlantedScores,
    SemevalScore,
    WordSenses,
)
from polyseme.settings import AMBIGUOUS_WORDS, MAX_BATCH, MODEL
from polyseme.v1 import polysemy_pb2 as pb


class Senses(Batches):
    def senses(self, word: str, *, model: str = MODEL) -> WordSenses:
        """The word's meanings, each with its names, weight, vector and any examples."""
        return only(self.senses_batch([word], model=model))

    def senses_batch(
        self, words: Iterable[str], *, model: str = MODEL
    ) -> Results[WordSenses | Failure]:
        return self._batch(pb.FindSensesRequest, words, model=model)

    def disambiguate(self, word: str, sentence: str, *, model: str = MODEL) -> Disambiguation:
        """The sense that the word has in the sentence, where it may be inflected."""
        return only(self.disambiguate_batch([(word, sentence)], model=model))

    def disambiguate_batch(
        self, uses: Iterable[tuple[str, str]], *, model: str = MODEL
    ) -> Results[Disambiguation | Failure]:
        """`uses` are pairs of a word and a sentence."""
        return self._batch(pb.DisambiguateRequest, map(_use, items_of("uses", uses)), model=model)

    def disambiguate_text(self, text: str, *, model: str = MODEL) -> Results[Disambiguation]:
        """The sense of every ambiguous word in the text, in order."""
        response = self._call(pb.DisambiguateTextRequest, text=text, model=model)
        return Results(map(to_result, response.results))

    def ambiguous(
        self, top: int = AMBIGUOUS_WORDS, *, model: str = MODEL, only_terms: bool = False
    ) -> Results[WordSenses]:
        """The model's most ambiguous words, in order.

        `only_terms` leaves out words with one sense, numbers, and the language's commonest words.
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

    def export_ambiguous(
        self,
        path: PathLike,
        top: int = AMBIGUOUS_WORDS,
        *,
        model: str = MODEL,
        only_terms: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save that list as CSV."""
        _check_top(top)
        with saving(target := as_path("path", path), replace) as file:
            table = self._call(
                pb.TabulateAmbiguousRequest, model=model, top=top, only_terms=only_terms
            )
            file.write(table.csv.encode())
        return target

    def induce(
        self, word: str, sentences: Iterable[str], *, model: str = MODEL, encoder: str = ""
    ) -> Results[GroupedSentence | Failure]:
        """Group sentences by what the word means in them, into as many groups as they show.

        `encoder` names a Hugging Face model such as "google-bert/bert-base-uncased", which groups
        better than the model's own vectors.
        """
        batch = Batch("sentences", sentences)
        response = self._call(
            pb.InduceSensesRequest, word=word, sentences=list(batch), model=model, encoder=encoder
        )
        return batch.in_order(map(to_result, response.results))

    def evaluate_planted(
        self, *, model: str, pairs: int | None = None, seed: int = 0
    ) -> PlantedScores:
        """Merge pairs of words (200 by default) in a model's text, retrain, and find them."""
        job = self._job(pb.EvaluatePlantedRequest, model=model, pairs=pairs, seed=seed)
        return cast(PlantedScores, cast(Evaluation, self.wait(job).evaluation).planted)

    def evaluate_semeval(
        self, paths: Paths, *, model: str = MODEL, encoder: str = ""
    ) -> Results[SemevalScore]:
        """Score `induce` on the folder of SemEval-2010 Task 14, and then the baselines."""
        found = [path for path in files_under(paths) if path.suffix in (".xml", ".key")]
        with uploader(self._send, self._progress) as upload:
            files = list(map(upload, found))
            job = self._job(pb.EvaluateSemevalRequest, files=files, model=model, encoder=encoder)
        return Results(cast(Evaluation, self.wait(job).evaluation).semeval)


def _check_top(top: Any) -> None:
    if not isinstance(top, Integral):
        raise wrong_type("top", "a whole number", top)
    check_range("top", int(top), 1, 2**31 - 1)


def _use(pair: Any) -> dict[str, Any]:
    match pair.tolist() if hasattr(pair, "tolist") else pair:  # A row of an array is a pair too.
        case [word, sentence]:
            return {"word": word, "sentence": sentence}
        case None | float():  # A missing value, which fails alone.
            return {"word": pair}
    raise InvalidArgumentError(
        f"uses must hold pairs of a word and a sentence; got {quoted(str(pair))}."
    )
