"""Scoring an inventory and an encoder on whichever public sets some files hold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from polyseme import settings
from polyseme.errors import InvalidArgumentError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.evaluation.all_words import score_all_words
from polyseme_services.senses.evaluation.coarse import score_coarse
from polyseme_services.senses.evaluation.homonyms import score_chainnet, score_edom
from polyseme_services.senses.evaluation.same_sense import score_mcl_wic, score_twsi
from polyseme_services.senses.evaluation.semeval import score_semeval
from polyseme_services.senses.evaluation.subject import Score, Subject


def score_public_sets(sources: Sequence[Source], subject: Subject) -> list[Score]:
    """Score each set that has files among the `sources`, which are told apart by their names."""
    files: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        if not (title := settings.sense_set_of(source.name)):
            raise InvalidArgumentError(f"{source.name} is no file of a set. {settings.SETS_HINT}")
        files[title].append(source)
    scores: list[Score] = []
    for title, score in _SCORERS.items():
        if title in files:
            subject.progress(title, 0)
            scores += score(files[title], subject)
    return scores


def _score_induction(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score `induce` on SemEval-2010, beside its own groups in a random order."""
    model = subject.inventory.model
    ours, shuffled, *_ = score_semeval(sources, model, subject.encoder, subject.progress)
    score, baseline = (row["geometric_mean"] / 100 for row in (ours, shuffled))
    measure = "geometric mean of V-measure and paired F"
    yield Score(settings.SEMEVAL, measure, ours["instances"], score, baseline, shuffled["system"])


_SCORERS: dict[str, Callable[[Sequence[Source], Subject], Iterator[Score]]] = {
    settings.ALL_WORDS: score_all_words,
    settings.COARSE_WSD: score_coarse,
    settings.MCL_WIC: score_mcl_wic,
    settings.TWSI: score_twsi,
    settings.EDOM: score_edom,
    settings.CHAINNET: score_chainnet,
    settings.SEMEVAL: _score_induction,
}
