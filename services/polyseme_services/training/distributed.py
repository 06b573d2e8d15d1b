"""The training loop of one worker among several.

Each has all the weights, and learns from its share of a round's text. Then they merge the rows
that changed, and go on from the same weights.
"""

import json
import time
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import torch.distributed as dist

from polyseme.errors import JobCancelledError
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.compute import Worker
from polyseme_services.runtime.work import Progress
from polyseme_services.training.learners import Step
from polyseme_services.training.word2vec import TrainingStats, prepare

_NUMBERS_AT_ONCE = {"cpu": 1 << 20, "cuda": 1 << 26}  # To stay in cache, or to keep a GPU busy.
_MOST_AGREEMENT = 1.9
_WORK_FOR_EACH_CHECKPOINT = 10  # In multiples of the time that the last one took to write.


def train_as_worker(
    worker: Worker, folder: Path, settings: TrainingSettings, vectors: Path, progress: Progress
) -> TrainingStats:
    """The first worker saves the `vectors`."""
    learner, schedule, meter = prepare(Corpus(folder), settings)
    weights = torch.as_tensor(learner.weights)
    done = 0
    if worker.checkpoint:
        done, meter = load_checkpoint(worker.checkpoint, weights)
    shared = weights.clone() if worker.size > 1 else None

    next_checkpoint = 0.0
    for number, this in islice(enumerate(schedule.rounds(), 1), done, None):
        own = np.zeros(3)
        for step in learner.learn(this.chunks[worker.rank :: worker.size]):
            own += step
            meter.add(this.epoch, step)
            if worker.rank == 0:
                with suppress(JobCancelledError):  # The job sees that too, and kills the team.
                    meter.report(progress)
        due = worker.rank == 0 and time.monotonic() > next_checkpoint
        news = torch.tensor([*own, due], dtype=torch.float64, device=weights.device)
        dist.all_reduce(news)
        tokens, loss, predictions, due = (news.cpu().numpy() - [*own, 0]).tolist()
        if shared is not None:
            merge(weights, shared)
        meter.add(this.epoch, Step(round(tokens), loss, round(predictions)))  # The others' part.
        if due and meter.seen < meter.tokens:
            start = time.monotonic()
            worker.save(partial(save_checkpoint, weights=weights, rounds=number, meter=meter))
            next_checkpoint = start + (time.monotonic() - start) * (1 + _WORK_FOR_EACH_CHECKPOINT)
    if worker.rank == 0:
        np.save(vectors, learner.vectors())
    return meter


def merge(weights: torch.Tensor, shared: torch.Tensor) -> None:
    """Combine every worker's change since `shared`, and set both to the result.

    A row's changes add up, as they would have on one worker; their mean learns too slowly. But if
    each of n workers has taken a row all the way to its optimum, the sum overshoots n times, and
    from twice on that diverges. ‖Σ change‖² / Σ‖change‖² tells how many agree, and is capped.
    """
    size = _NUMBERS_AT_ONCE[weights.device.type] // weights.shape[1]
    blocks = zip(weights.split(size), shared.split(size), strict=True)
    squares = torch.cat(
        [torch.linalg.vector_norm(own - old, dim=1) for own, old in blocks]
    ).square()
    dist.all_reduce(squares)
    for rows in squares.nonzero()[:, 0].split(size):
        old = shared.index_select(0, rows)
        summed = weights.index_select(0, rows).sub_(old)
        dist.all_reduce(summed)
        agreement = torch.linalg.vector_norm(summed, dim=1).square() / squares[rows]
        new = old.addcdiv_(summed, (agreement / _MOST_AGREEMENT).clamp(min=1)[:, None])
        weights.index_copy_(0, rows, new)
        shared.index_copy_(0, rows, new)


def save_checkpoint(folder: Path, weights: torch.Tensor, rounds: int, meter: TrainingStats) -> None:
    np.save(folder / "weights.npy", weights.cpu().numpy())
    (folder / "state.json").write_text(json.dumps({"rounds": rounds, "meter": asdict(meter)}))


def load_checkpoint(folder: Path, weights: torch.Tensor) -> tuple[int, TrainingStats]:
    weights.copy_(torch.from_numpy(np.load(folder / "weights.npy", mmap_mode="c")))
    state = json.loads((folder / "state.json").read_text())
    return state["rounds"], TrainingStats(**state["meter"])
