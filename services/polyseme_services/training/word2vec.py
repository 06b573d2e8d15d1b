"""The training loop of word2vec (Mikolov et al. 2013), in the job's own process."""

import time
from dataclasses import dataclass, field

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import Progress
from polyseme_services.training.learners import Learner, Step, new_learner
from polyseme_services.training.schedule import Schedule
from polyseme_services.training.text import TrainingText

_RECENT = 0.9  # Each step leaves this much of the reported loss to the steps before it.


@dataclass
class TrainingStats:
    """How far training has come, how fast, and with what loss for each prediction."""

    words: int
    tokens: int
    """Of the whole run. A phrase is one token, and so is the end of a sentence."""
    seen: int = 0
    seconds: float = 0
    epochs: list[list[float]] = field(default_factory=list)
    """Each one's summed loss and predictions."""

    def __post_init__(self) -> None:
        self._last, self._recent = time.perf_counter(), np.zeros(2)

    def add(self, epoch: int, step: Step) -> None:
        now = time.perf_counter()
        self.seen, self.seconds = self.seen + step.tokens, self.seconds + now - self._last
        self._last, self._recent = now, _RECENT * self._recent + step[1:]
        self.epochs += [[0, 0]] * (epoch == len(self.epochs))
        self.epochs[epoch] = np.add(self.epochs[epoch], step[1:]).tolist()

    def report(self, progress: Progress) -> None:
        loss = self._recent[0] / max(self._recent[1], 1)
        progress("training", self.seen / self.tokens, loss=loss, words_per_second=self.speed())

    def speed(self) -> float:
        return self.words * self.seen / self.tokens / self.seconds

    def losses(self) -> list[float]:
        return [loss / max(predictions, 1) for loss, predictions in self.epochs]


def prepare(corpus: Corpus, settings: TrainingSettings) -> tuple[Learner, Schedule, TrainingStats]:
    text = TrainingText(corpus, settings)
    learner = new_learner(text.counts, settings)
    schedule = Schedule(text, settings, learner.longest_chunk)
    return (
        learner,
        schedule,
        TrainingStats(settings.epochs * corpus.manifest["tokens"], schedule.total),
    )


def train_alone(
    corpus: Corpus, settings: TrainingSettings, progress: Progress
) -> tuple[Floats, TrainingStats]:
    learner, schedule, meter = prepare(corpus, settings)
    for epoch, chunks in schedule.rounds():
        for step in learner.learn(chunks):
            meter.add(epoch, step)
            meter.report(progress)
    return learner.vectors(), meter
