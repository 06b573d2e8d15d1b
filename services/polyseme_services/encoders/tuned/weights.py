"""The tuned transformer's weights: pretrained ones from the hub, plus the package's adapter."""

import hashlib
import os
from pathlib import Path

import numpy as np

from polyseme.errors import BadFileError, MissingDataError
from polyseme_services.runtime.arrays import Floats

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TOKENIZER = "tokenizer.json"
PRETRAINED = "model.safetensors"
SHA256 = {
    TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    PRETRAINED: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
FOLDER_VARIABLE = "POLYSEME_WEIGHTS"
"""The environment variable that names a folder with those two files, in place of the hub."""

ADAPTER = Path(__file__).with_name("adapter.safetensors")
GRAPH = Path(__file__).with_name("graph.onnx")


def find_pretrained(download: bool) -> Path:
    """Return the folder that holds the pretrained files, once their hashes have been checked.

    That is the folder that POLYSEME_WEIGHTS names, or else one in Hugging Face's cache. With
    `download`, files that the cache lacks are fetched.

    Raises:
        MissingDataError: The files are not here, and cannot or may not be fetched.
        BadFileError: A file is not the one that the adapter was tuned on.
    """
    named = os.environ.get(FOLDER_VARIABLE)
    paths = [
        Path(named, name).expanduser() if named else _cached(name, download) for name in SHA256
    ]
    for path in paths:
        if not path.is_file():
            raise MissingDataError(f"{FOLDER_VARIABLE} names a folder without {path.name}.")
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != SHA256[path.name]:
                raise BadFileError(f"{path} is not the file of {REPOSITORY} at {REVISION}.")
    return paths[0].parent


def tuned_weights(folder: Path) -> dict[str, Floats]:
    """Add the adapter to the pretrained weights in `folder`, and lay them out as the graph needs.

    A linear layer's matrix has the shape (inputs, outputs).
    """
    from safetensors.numpy import load_file

    weights = load_file(folder / PRETRAINED)
    del (
        weights["pooler.dense.weight"],
        weights["pooler.dense.bias"],
        weights["embeddings.position_ids"],
    )
    adapter = {name: tensor.astype(np.float32) for name, tensor in load_file(ADAPTER).items()}
    for layer in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
        change = adapter[f"{layer}.down"].T @ adapter[f"{layer}.up"].T
        weights[f"{layer}.weight"] = np.ascontiguousarray(weights[f"{layer}.weight"].T + change)
    # All pieces are of the first segment, so its embedding can be added once and for all.
    segment = weights.pop("embeddings.token_type_embeddings.weight")[0]
    weights["embeddings.position_embeddings.weight"] += segment
    head = np.ascontiguousarray(adapter["head.weight"].T)
    return weights | {"head.weight": head, "head.bias": adapter["head.bias"]}


def _cached(name: str, download: bool) -> Path:
    """Return the path of a pretrained file in Hugging Face's cache, fetching it if that is asked."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=not download)
        )
    except Exception as error:
        raise MissingDataError(f"{REPOSITORY} has not been downloaded.") from error
