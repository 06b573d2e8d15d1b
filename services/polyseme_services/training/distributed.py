"""The training loop of one worker among several.

Each has all the weights, and learns from its share of a round's text. Then they merge the rows
that changed, and go on from the same weights.
"""

import json
import time
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import torch.distributed as dist

from polyseme.errors import JobCancelledError
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.compute import Member
from polyseme_services.runtime.work import Progress
from polyseme_services.training.learners import Learner, Step, new_learner
from polyseme_services.training.schedule import Round, Schedule
from polyseme_services.training.word2vec import Meter

_ROWS_AT_ONCE = 1 << 13
_MOST_AGREEMENT = 1.9
_WORK_FOR_EACH_CHECKPOINT = 10  # In multiples of the time that the last one took to write.


def train_as_member(
    member: Member, folder: Path, settings: TrainingSettings, vectors: Path, progress: Progress
) -> Meter | JobCancelledError:
    """The first member saves the `vectors`. An error that was raised would restart the team."""
    corpus = Corpus(folder)
    learner = new_learner(corpus.frequent(settings.min_count, settings.max_words), settings)
    schedule = Schedule(corpus, settings, learner.longest_chunk)
    weights = torch.as_tensor(learner.weights)
    done, meter = 0, Meter(settings.epochs * corpus.manifest["tokens"], schedule.total)
    if member.checkpoint:
        done, meter = _restore(member.checkpoint, weights)
    shared = weights.clone() if member.size > 1 else None

    next_checkpoint = 0.0
    for number, this in islice(enumerate(schedule.rounds(), 1), done, None):
        due = member.rank == 0 and time.monotonic() > next_checkpoint
        own = _learn(learner, this, member, meter, progress)
        news = torch.tensor([*own, due], dtype=torch.float64, device=weights.device)
        dist.all_reduce(news)
        tokens, loss, predictions, cancelled, due = news.tolist()
        if cancelled:
            return JobCancelledError("The job was cancelled, and published nothing.")
        if shared is not None:
            merge(weights, shared)
        meter.add(this.epoch, Step(int(tokens - own[0]), loss - own[1], int(predictions - own[2])))
        if due:
            start = time.monotonic()
            member.save(lambda folder: _save(folder, weights, number, meter))  # noqa: B023
            next_checkpoint = start + (time.monotonic() - start) * (1 + _WORK_FOR_EACH_CHECKPOINT)
    if member.rank == 0:
        np.save(vectors, learner.vectors())
    return meter


def merge(weights: torch.Tensor, shared: torch.Tensor) -> None:
    """Combine every worker's change since `shared`, and set both to the result.

    A row's changes add up, as they would have on one worker; their mean learns too slowly. But if
    each of n workers has taken a row all the way to its optimum, the sum overshoots n times, and
    from twice on that diverges. ‖Σ change‖² / Σ‖change‖² tells how many agree, and is capped.
    """
    for own, common in zip(weights.split(_ROWS_AT_ONCE), shared.split(_ROWS_AT_ONCE), strict=True):
        own -= common
        squares = torch.linalg.vector_norm(own, dim=1).square()
        dist.all_reduce(squares)
        rows = squares.nonzero()[:, 0]
        summed = own.index_select(0, rows)
        dist.all_reduce(summed)
        agreement = torch.linalg.vector_norm(summed, dim=1).square() / squares[rows]
        common.index_add_(0, rows, summed.div_((agreement / _MOST_AGREEMENT).clamp(min=1)[:, None]))
        own.copy_(common)


def _learn(
    learner: Learner, this: Round, member: Member, meter: Meter, progress: Progress
) -> list[float]:
    """This member's tokens, loss and predictions in a round, and whether it was cancelled."""
    sums = np.zeros(3)
    try:
        for step in learner.learn(this.chunks[member.rank :: member.size]):
            sums += step
            meter.add(this.epoch, step)
            if member.rank == 0:
                meter.report(progress)
    except JobCancelledError:
        return [*sums, True]
    return [*sums, False]


def _save(folder: Path, weights: torch.Tensor, rounds: int, meter: Meter) -> None:
    np.save(folder / "weights.npy", weights.cpu().numpy())
    (folder / "state.json").write_text(json.dumps({"rounds": rounds, "meter": asdict(meter)}))


def _restore(folder: Path, weights: torch.Tensor) -> tuple[int, Meter]:
    weights.copy_(torch.from_numpy(np.load(folder / "weights.npy", mmap_mode="c")))
    state = json.loads((folder / "state.json").read_text())
    return state["rounds"], Meter(**state["meter"])
