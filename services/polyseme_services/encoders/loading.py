"""Loading the transformer that an encoder's name stands for, once in each process."""

import os
from pathlib import Path

from polyseme.errors import MissingDataError
from polyseme_services.encoders.interface import Transformer
from polyseme_services.encoders.transformer import TransformerEncoder, check_encoder
from polyseme_services.encoders.tuned import weights
from polyseme_services.runtime.cache import Cache, process_cache
from polyseme_services.runtime.logs import log

DEFAULT = "default"
STATIC = "static"

_loaded = process_cache("encoders", capacity=3)
_once = Cache(capacity=2)
"""Runs a function once in the life of a process, and makes other threads wait for its end."""


def load_transformer(name: str, may_download: bool) -> Transformer | None:
    """Return the transformer of the encoder `name`, or None if the default one has no weights.

    Once that is loaded, a call costs microseconds. A process tries to download the default's
    weights at most once, and warns once if it goes without. But it looks on the disk at each call.

    Args:
        name: "default", or else the name or the folder of a Hugging Face model.
        may_download: Whether the caller is in this process. One behind a gateway cannot have the
            default's weights fetched, and may name only a model that POLYSEME_ENCODERS lists.

    Raises:
        PolysemeError: The model is refused or cannot be loaded, or the default's files are wrong.
    """
    if name != DEFAULT:
        check_encoder(name, may_download)
        return _loaded(TransformerEncoder, name)
    key = weights.pretrained_folder(), os.getpid()
    network = _loaded(_load_tuned, *key)
    if network is None and may_download and _once(_try_to_download):
        network = _loaded(_load_tuned, *key)
    if network is None:
        _once(_warn_of_static)
    return network


def _load_tuned(_folder: Path, _process: int) -> Transformer | None:
    """Load the tuned network from the disk, or return None if the cache lacks its weights.

    The arguments are only the cache's key. A forked child thus loads a network of its own, since
    it can use neither its parent's GPU nor a lock that one of its parent's threads holds.
    """
    from polyseme_services.encoders.tuned.network import TunedNetwork

    try:
        return TunedNetwork(weights.find_pretrained(download=False))
    except MissingDataError:
        return None


def _try_to_download() -> bool:
    """Download the default encoder's weights, and return whether that succeeded."""
    try:
        weights.download_pretrained()
    except MissingDataError:
        return False
    return True


def _warn_of_static() -> bool:
    """Tell the user how to get the default encoder. The result is True, so that it is cached."""
    log.warning(
        'The weights of the default encoder are not on this machine, so the less accurate "static" '
        f"one is used. To fetch them ({weights.MEGABYTES} MB), run: polyseme download"
    )
    return True
