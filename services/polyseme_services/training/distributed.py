"""The training loop of one worker among several.

Each worker has all the weights, and learns from its share of a round's text. Then the workers merge
the rows that changed, and go on from the same weights.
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
from polyseme_services.training.word2vec import TrainingStats, prepare_training

_NUMBERS_AT_ONCE = {"cpu": 1 << 20, "cuda": 1 << 26}  # To stay in cache, or to keep a GPU busy.
_MOST_AGREEMENT = 1.9
_WORK_FOR_EACH_CHECKPOINT = 10  # In multiples of the time that the last one took to write.


def train_as_worker(
    worker: Worker, folder: Path, settings: TrainingSettings, vectors: Path, progress: Progress
) -> TrainingStats:
    """Train on this worker's share of each round of the corpus in `folder`, and return the stats.

    After each round the workers merge their weights, and save a checkpoint if one is due. A
    restarted team resumes from the last checkpoint. The first worker reports progress, and at the
    end saves the word vectors to the path `vectors`.
    """
    learner, schedule, stats = prepare_training(Corpus(folder), settings)
    weights = torch.as_tensor(learner.weights)
    done = 0
    if worker.checkpoint:
        done, stats = load_checkpoint(worker.checkpoint, weights)
    shared = weights.clone() if worker.size > 1 else None

    next_checkpoint = 0.0
    for number, current in islice(enumerate(schedule.rounds(), 1), done, None):
        own = np.zeros(3)
        for step in learner.learn(current.chunks[worker.rank :: worker.size]):
            own += step
            stats.add(current.epoch, step)
            if worker.rank == 0:
                with suppress(JobCancelledError):  # The job sees that too, and kills the team.
                    stats.report(progress)
        due = worker.rank == 0 and time.monotonic() > next_checkpoint
        totals = torch.tensor([*own, due], dtype=torch.float64, device=weights.device)
        dist.all_reduce(totals)
        tokens, loss, predictions, due = (totals.cpu().numpy() - [*own, 0]).tolist()
        if shared is not None:
            merge(weights, shared)
        stats.add(current.epoch, Step(round(tokens), loss, round(predictions)))  # The others' part.
        if due and stats.seen < stats.tokens:
            start = time.monotonic()
            worker.save(partial(save_checkpoint, weights=weights, rounds=number, stats=stats))
            next_checkpoint = start + (time.monotonic() - start) * (1 + _WORK_FOR_EACH_CHECKPOINT)
    if worker.rank == 0:
        np.save(vectors, learner.vectors())
    return stats


def merge(weights: torch.Tensor, shared: torch.Tensor) -> None:
    """Combine every worker's change since `shared`, and set both tensors to the result.

    Every worker calls this at once, with its own `weights` and the `shared` weights of the last
    merge, both of shape (2 × words, width).

    A row's changes add up, as they would have on one worker; their mean learns too slowly. But if
    each of n workers has taken a row all the way to its optimum, the sum overshoots n times, and
    from twice on that diverges. ‖Σ change‖² / Σ‖change‖² tells how many workers agree, and the sum
    is scaled down by however much that exceeds `_MOST_AGREEMENT`.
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


def save_checkpoint(folder: Path, weights: torch.Tensor, rounds: int, stats: TrainingStats) -> None:
    """Save the weights, the number of finished rounds and the statistics in `folder`."""
    np.save(folder / "weights.npy", weights.cpu().numpy())
    (folder / "state.json").write_text(json.dumps({"rounds": rounds, "meter": asdict(stats)}))


def load_checkpoint(folder: Path, weights: torch.Tensor) -> tuple[int, TrainingStats]:
    """Copy a checkpoint's weights into `weights`, and return its finished rounds and statistics."""
    weights.copy_(torch.from_numpy(np.load(folder / "weights.npy", mmap_mode="c")))
    state = json.loads((folder / "state.json").read_text())
    return state["rounds"], TrainingStats(**state["meter"])
