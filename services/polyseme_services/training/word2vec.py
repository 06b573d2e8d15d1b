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

_LOSS_DECAY = 0.9  # Each step leaves this much of the reported loss to the steps before it.


@dataclass
class TrainingStats:
    """How far a training run has come, how fast, and with what loss.

    Attributes:
        words: The number of words that the whole run reads.
        tokens: The same in stored tokens, of which a phrase is one, and so is the end of a
            sentence.
        seen: The number of tokens learned so far.
        seconds: The time that they took.
        epochs: The summed loss and the number of predictions of each epoch so far.
    """

    words: int
    tokens: int
    seen: int = 0
    seconds: float = 0
    epochs: list[list[float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Start the clock, and the decaying sums of recent loss and predictions."""
        self._last, self._recent = time.perf_counter(), np.zeros(2)

    def add(self, epoch: int, step: Step) -> None:
        """Add one step's tokens, loss and predictions, and the time since the last step."""
        now = time.perf_counter()
        self.seen, self.seconds = self.seen + step.tokens, self.seconds + now - self._last
        self._last, self._recent = now, _LOSS_DECAY * self._recent + step[1:]
        self.epochs += [[0, 0]] * (epoch == len(self.epochs))
        self.epochs[epoch] = np.add(self.epochs[epoch], step[1:]).tolist()

    def report(self, progress: Progress) -> None:
        """Tell `progress` the fraction done, the recent loss for each prediction, and the speed."""
        loss = self._recent[0] / max(self._recent[1], 1)
        progress("training", self.seen / self.tokens, loss=loss, words_per_second=self.speed())

    def speed(self) -> float:
        """Return the average number of words learned in a second so far."""
        return self.words * self.seen / self.tokens / self.seconds

    def losses(self) -> list[float]:
        """Return each epoch's mean loss for one prediction."""
        return [loss / max(predictions, 1) for loss, predictions in self.epochs]


def prepare_training(
    corpus: Corpus, settings: TrainingSettings
) -> tuple[Learner, Schedule, TrainingStats]:
    """Set up a run: a learner with initial weights, its schedule, and empty statistics."""
    text = TrainingText(corpus, settings)
    learner = new_learner(text.counts, settings)
    schedule = Schedule(text, settings, learner.longest_chunk)
    words = settings.epochs * corpus.length_once()
    return learner, schedule, TrainingStats(words, schedule.total)


def train_alone(
    corpus: Corpus, settings: TrainingSettings, progress: Progress
) -> tuple[Floats, TrainingStats]:
    """Train in this process, and return the vectors, shape (words, dimensions), and statistics."""
    learner, schedule, stats = prepare_training(corpus, settings)
    for epoch, chunks in schedule.rounds():
        for step in learner.learn(chunks):
            stats.add(epoch, step)
            stats.report(progress)
    return learner.vectors(), stats
