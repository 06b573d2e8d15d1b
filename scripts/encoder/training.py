"""This module runs the steps of tuning, and resumes them from the last checkpoint."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from scripts.encoder.imitation import Imitation
from scripts.encoder.material import Material
from scripts.encoder.model import Encoder
from scripts.encoder.task import Task

ADAPTER, CHECKPOINT = "adapter.safetensors", "checkpoint.pt"
_WARM_UP = 0.05


@dataclass(frozen=True)
class Settings:
    """The README explains each of these."""

    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    rank: int = 160
    dropout: float = 0.0
    learning_rate: float = 1e-3
    steps: int = 4000
    round_steps: int = 250
    labelled: int = 256
    labels_from: int = 0
    teacher: str = ""
    imitated: int = 40_000
    imitation_weight: float = 20.0
    seed: int = 0


def train(
    material: Material, settings: Settings, folder: Path, device: torch.device
) -> Iterator[dict[str, float]]:
    """Yield the development scores at the start, and after each round has been saved."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # It would compile anew for each shape of batch.
    torch.manual_seed(settings.seed)
    encoder = Encoder(settings.base, settings.rank, device, settings.dropout)
    if settings.teacher:  # Its space has other axes, so the identity would be a poor start.
        encoder.head.reset_parameters()
    parameters = list(encoder.adapter().values())
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True)
    folder.mkdir(parents=True, exist_ok=True)
    done = _resume(folder, settings, encoder, optimiser)
    task, imitation = Task(material, encoder), None
    if settings.teacher:
        imitation = Imitation(material, encoder, Encoder.load(Path(settings.teacher), device))

    while True:
        with torch.no_grad():
            table = encoder.eval().glosses(task.glosses)
        yield {"step": done, **task.evaluate(table)}
        if done == settings.steps:
            return
        encoder.train()
        for step in range(done, done := min(done + settings.round_steps, settings.steps)):
            # Each step seeds itself, so a run that resumes makes the same choices.
            torch.manual_seed(settings.seed * settings.steps + step)
            if step >= settings.labels_from:
                sentences = _sentences(len(task.training.pieces), step, settings)
                task.loss(sentences.to(device), table).backward()
            if imitation:
                (settings.imitation_weight * imitation.loss(settings.imitated)).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.param_groups[0]["lr"] = _rate(step, settings)
            optimiser.step()
            optimiser.zero_grad()
        _save(folder, settings, encoder, optimiser, done)


def _sentences(count: int, step: int, settings: Settings) -> Tensor:
    """Return the numbers of a step's sentences. Each epoch has an order of its own."""
    epoch, place = divmod(step, max(count // settings.labelled, 1))
    order = np.random.default_rng([settings.seed, epoch]).permutation(count)
    return torch.from_numpy(np.sort(order[place * settings.labelled :][: settings.labelled]))


def _rate(step: int, settings: Settings) -> float:
    rising = (step + 1) / (_WARM_UP * settings.steps)
    return settings.learning_rate * min(rising, 1 - step / settings.steps)


def _save(
    folder: Path, settings: Settings, encoder: Encoder, optimiser: torch.optim.Optimizer, done: int
) -> None:
    """Replace each file in one move, so that an interruption leaves it whole."""
    partial = folder / "partial"
    encoder.save(partial)
    partial.replace(folder / ADAPTER)
    state = {"adapter": encoder.adapter(), "optimiser": optimiser.state_dict()}
    torch.save({"settings": asdict(settings), "done": done, **state}, partial)
    partial.replace(folder / CHECKPOINT)


def _resume(
    folder: Path, settings: Settings, encoder: Encoder, optimiser: torch.optim.Optimizer
) -> int:
    """Restore the folder's checkpoint if it has one, and return the number of steps done."""
    if not (folder / CHECKPOINT).exists():
        return 0
    state = torch.load(folder / CHECKPOINT, map_location="cpu")
    for name, value in asdict(settings).items():
        if (earlier := state["settings"][name]) != value:
            raise ValueError(
                f"{folder} holds a run with {name} = {earlier!r}, and this one has {value!r}. "
                "Give the same settings, or another folder."
            )
    encoder.set_adapter(state["adapter"])
    optimiser.load_state_dict(state["optimiser"])
    return int(state["done"])
