"""The tuned transformer's weights: pretrained ones from the hub, plus the package's adapter."""

import hashlib
import os
from pathlib import Path

import numpy as np

from polyseme.errors import BadFileError, MissingDataError
from polyseme.files import as_bad_file
from polyseme_services.runtime.arrays import Floats

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TOKENIZER = "tokenizer.json"
PRETRAINED = "model.safetensors"
SHA256 = {
    TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    PRETRAINED: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
MEGABYTES = 91
FOLDER_VARIABLE = "POLYSEME_WEIGHTS"
"""The environment variable that names a folder with those two files, in place of the hub."""

ADAPTER = Path(__file__).with_name("adapter.safetensors")
GRAPH = Path(__file__).with_name("graph.onnx")


def pretrained_folder() -> Path:
    """Return the folder that POLYSEME_WEIGHTS names, or else the one in Hugging Face's cache.

    The latter follows from the cache's documented layout. The library's own ways to look there are
    slow to import, and `hf_hub_download` can reach the network even with `local_files_only`.
    """
    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(named).expanduser().absolute()
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION)


def find_pretrained(download: bool) -> Path:
    """Return the folder that holds the pretrained files, once their hashes have been checked.

    With `download`, `download_pretrained` runs first. Without it, the network is not touched.

    Raises:
        MissingDataError: The cache lacks the files, and they cannot or may not be fetched.
        BadFileError: A file is not the one that the adapter was tuned on, or the folder that
            POLYSEME_WEIGHTS names lacks one.
    """
    if download:
        download_pretrained()
    folder, named = pretrained_folder(), os.environ.get(FOLDER_VARIABLE)
    place = f"{FOLDER_VARIABLE}, {folder}," if named else "Hugging Face's cache"
    for name in SHA256:
        if not os.path.isfile(folder / name):  # noqa: PTH113 - Path's raises in a closed folder.
            error = BadFileError if named else MissingDataError
            raise error(f"{place} lacks the default encoder's {name}. Run: polyseme download")
        if not _is_intact(folder / name):
            remedy = "Name another folder, or delete that file and run" if named else "Run"
            raise BadFileError(
                f"{place} has a {name} that is damaged, or is not that of {REPOSITORY} at revision "
                f"{REVISION[:7]}. {remedy}: polyseme download"
            )
    return folder


def download_pretrained() -> None:
    """Fetch the pretrained files that are missing, with a progress bar, but no token or telemetry.

    A damaged file in the cache is fetched again. One in a folder that the user names is left
    alone, since it may be another model's.

    Raises:
        MissingDataError: A file could not be fetched or saved.
    """
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # The library reads its variable of this name on import, which may have been long ago.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    folder = pretrained_folder()
    own_folder = folder if os.environ.get(FOLDER_VARIABLE) else None
    for name in SHA256:
        try:
            is_there = (folder / name).is_file()
            if is_there and (own_folder or _is_intact(folder / name)):
                continue
            # Offline, this fails at once, whereas the download would keep trying.
            get_hf_file_metadata(hf_hub_url(REPOSITORY, name, revision=REVISION), token=False)
            hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                local_dir=own_folder,
                force_download=is_there,
                token=False,
            )
        except Exception as error:  # The library's, its HTTP client's, or the file system's.
            why = " ".join(str(error).split()).rstrip(".") or type(error).__name__
            raise MissingDataError(
                f"{name} of {REPOSITORY} could not be downloaded ({why}). "
                f"Try again, or set {FOLDER_VARIABLE} to a folder with {' and '.join(SHA256)}."
            ) from error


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


def _is_intact(path: Path) -> bool:
    """Return whether a pretrained file has the hash of the one that the adapter was tuned on."""
    with as_bad_file(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256[path.name]
