"""This module adapts a pretrained encoder, so that a use lies near the gloss of its sense."""

from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils import parametrize
from transformers import AutoModel, AutoTokenizer

DIMENSIONS = 384
PADDING = -1
_PIECES_WORTH_A_PASS = {"cpu": 200, "cuda": 20_000}
_GLOSSES_AT_ONCE = 4096
_PRECISION = {"cpu": torch.float32, "cuda": torch.bfloat16}


class LowRank(nn.Module):
    """This adds `up @ down` to a frozen weight, as in LoRA (Hu et al. 2021)."""

    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter((2 * torch.rand(rank, inputs) - 1) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, weight: Tensor) -> Tensor:
        return weight.addmm(self.up.to(weight.dtype), self.down.to(weight.dtype))


class Encoder(nn.Module):
    """One network reads both sentences and glosses, as rows of piece ids that end in PADDING."""

    def __init__(self, base: str, rank: int, device: torch.device, dropout: float = 0) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.network = AutoModel.from_pretrained(
            base,
            add_pooling_layer=False,
            dtype=_PRECISION[device.type],
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
        ).requires_grad_(False)
        self.head = nn.Linear(self.network.config.hidden_size, DIMENSIONS)
        nn.init.eye_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        self._base, self._rank = base, rank
        self._parts: dict[str, nn.Module] = {"head": self.head}
        for name, layer in list(self.network.named_modules()):
            if isinstance(layer, nn.Linear):
                change = LowRank(layer.out_features, layer.in_features, rank)
                parametrize.register_parametrization(layer, "weight", change)
                self._parts[name] = change
        self.to(device)

    def forward(self, pieces: Tensor) -> Tensor:
        """Return each piece's state, and zeros for the padding."""
        device = pieces.device
        lengths, order = (pieces != PADDING).sum(1).cpu().sort(stable=True)
        states = torch.zeros(len(pieces), int(lengths[-1]), DIMENSIONS, device=device)
        groups = _groups(lengths, _PIECES_WORTH_A_PASS[device.type])
        with parametrize.cached():
            for rows, sizes in zip(
                order.to(device).split(groups), lengths.split(groups), strict=True
            ):
                ids = pieces[rows, : int(sizes[-1])].long()
                real = ids != PADDING
                ids = ids.where(real, self.tokenizer.pad_token_id)
                hidden = self.network(ids, attention_mask=real.long()).last_hidden_state
                states[rows, : ids.shape[1]] = self.head(hidden.float()) * real[..., None]
        return states

    def uses(self, pieces: Tensor, rows: Tensor, spans: Tensor) -> Tensor:
        """Return the mean state over each span of pieces, at unit length."""
        states = self(pieces)
        places = torch.arange(states.shape[1], device=states.device)
        inside = (spans[:, :1] <= places) & (places < spans[:, 1:])
        return normalize((states.index_select(0, rows) * inside[..., None]).sum(1))

    def glosses(self, pieces: Tensor) -> Tensor:
        """Return the mean state of each gloss, at unit length."""
        return torch.cat([normalize(self(part).sum(1)) for part in pieces.split(_GLOSSES_AT_ONCE)])

    def adapter(self) -> dict[str, nn.Parameter]:
        """Return all that is trained, under the names of the base model's layers."""
        return {
            name: parameter
            for prefix, part in self._parts.items()
            for name, parameter in part.named_parameters(prefix)
        }

    def set_adapter(self, tensors: dict[str, Tensor]) -> None:
        for name, parameter in self.adapter().items():
            parameter.data.copy_(tensors[name])

    def save(self, path: Path) -> None:
        tensors = {name: tensor.detach().half().cpu() for name, tensor in self.adapter().items()}
        save_file(tensors, path, {"base": self._base, "rank": str(self._rank)})

    @classmethod
    def load(cls, path: Path, device: torch.device) -> "Encoder":
        with safe_open(path, "pt") as file:
            encoder = cls(file.metadata()["base"], int(file.metadata()["rank"]), device)
        encoder.set_adapter(load_file(path))
        return encoder.eval()


def _groups(lengths: Tensor, worth: int) -> list[int]:
    """Return the sizes of groups of rising lengths, cut wherever that saves enough padding."""
    saved = torch.arange(1, len(lengths) + 1) * (lengths[-1] - lengths)
    if saved.max() < worth:
        return [len(lengths)]
    cut = int(saved.argmax()) + 1
    return _groups(lengths[:cut], worth) + _groups(lengths[cut:], worth)
