"""The networks' weights as their graphs need them: pretrained ones, plus the package's own.

A linear layer's matrix has the shape (inputs, outputs).
"""

import json
from pathlib import Path

import numpy as np

from polyseme_services.encoders.tuned.pretrained import WEIGHTS
from polyseme_services.runtime.arrays import Floats

ADAPTER = Path(__file__).with_name("adapter.safetensors")
GRAPH = Path(__file__).with_name("graph.onnx")
MULTILINGUAL_HEAD = Path(__file__).with_name("multilingual.safetensors")
MULTILINGUAL_GRAPH = Path(__file__).with_name("multilingual.onnx")
MULTILINGUAL_LAYERS = (6, 8, 10)
"""The layers whose states the multilingual network gives. MCL-WiC's dev sets chose them."""
PIECES = "embeddings.word_embeddings.weight"

_UNUSED = ("pooler.", "embeddings.position_ids")


def tuned_weights(folder: Path) -> dict[str, Floats]:
    """Add the adapter to the pretrained English weights in `folder`."""
    from safetensors.numpy import load_file

    weights = _laid_out(folder, _UNUSED)
    adapter = {name: tensor.astype(np.float32) for name, tensor in load_file(ADAPTER).items()}
    for layer in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
        weights[f"{layer}.weight"] += adapter[f"{layer}.down"].T @ adapter[f"{layer}.up"].T
    head = np.ascontiguousarray(adapter["head.weight"].T)
    return weights | {"head.weight": head, "head.bias": adapter["head.bias"]}


def multilingual_weights(folder: Path) -> dict[str, Floats]:
    """Read the multilingual weights in `folder`, without the last layers and the pieces' table."""
    return _laid_out(folder, (*_UNUSED, PIECES, "encoder.layer.10.", "encoder.layer.11."))


def mapped_pieces(folder: Path) -> Floats:
    """Map the embeddings of the word pieces into memory, so that all processes share one copy.

    The multilingual table has 384 MB, and the safetensors library would copy it.
    """
    with (folder / WEIGHTS).open("rb") as file:
        described = json.loads(file.read(int.from_bytes(file.read(8), "little")))[PIECES]
        offset = file.tell() + described["data_offsets"][0]
    return np.asarray(np.memmap(folder / WEIGHTS, np.float32, "r", offset, described["shape"]))


def _laid_out(folder: Path, without: tuple[str, ...]) -> dict[str, Floats]:
    """Read a BERT model's weights, but for those whose names start with one of `without`."""
    from safetensors import safe_open

    with safe_open(folder / WEIGHTS, "numpy") as file:
        names = [name for name in file.offset_keys() if not name.startswith(without)]
        weights = {name: file.get_tensor(name) for name in names}
    for name in names:
        if name.startswith("encoder."):
            weights[name] = np.ascontiguousarray(weights[name].T)
    # All pieces are of the first segment, so its embedding can be added once and for all.
    segment = weights.pop("embeddings.token_type_embeddings.weight")[0]
    weights["embeddings.position_embeddings.weight"] += segment
    return weights
