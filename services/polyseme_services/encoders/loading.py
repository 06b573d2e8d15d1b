"""Loading the transformer that an encoder's name stands for, once in each process."""

import os
from pathlib import Path

from polyseme.errors import MissingDataError
from polyseme_services.encoders.interface import Transformer
from polyseme_services.encoders.transformer import TransformerEncoder, check_encoder
from polyseme_services.encoders.tuned.pretrained import ENGLISH, MULTILINGUAL, Pretrained
from polyseme_services.runtime.cache import Cache, process_cache
from polyseme_services.runtime.logs import log

DEFAULT = "default"
STATIC = "static"

_loaded = process_cache("encoders", capacity=4)
_once = Cache(capacity=4)
"""Runs a function once in the life of a process, and makes other threads wait for its end."""


def load_transformer(name: str, may_download: bool, language: str = "en") -> Transformer | None:
    """Return the transformer of the encoder `name`, or None if the default one has no weights.

    Once that is loaded, a call costs microseconds. A process tries to download the default's
    weights at most once, and warns once if it goes without. But it looks on the disk at each call.

    Args:
        name: "default", or else the name or the folder of a Hugging Face model.
        may_download: Whether the caller is in this process. One behind a gateway cannot have the
            default's weights fetched, and may name only a model that POLYSEME_ENCODERS lists.
        language: The language to be read, which decides the default's network.

    Raises:
        PolysemeError: The model is refused or cannot be loaded, or the default's files are wrong.
    """
    if name != DEFAULT:
        check_encoder(name, may_download)
        return _loaded(TransformerEncoder, name)
    pretrained = pretrained_for(language)
    key = pretrained, pretrained.folder(), os.getpid()
    network = _loaded(_load_default, *key)
    if network is None and may_download and _once(_try_to_download, pretrained):
        network = _loaded(_load_default, *key)
    if network is None:
        _once(_warn_of_static, pretrained)
    return network


def pretrained_for(language: str) -> Pretrained:
    """Return the pretrained model that the default encoder reads a language with."""
    return ENGLISH if language == "en" else MULTILINGUAL


def _load_default(pretrained: Pretrained, _folder: Path, _process: int) -> Transformer | None:
    """Load a default network from the disk, or return None if its weights are not there.

    The last arguments are only the cache's key. A forked child thus loads a network of its own,
    since it can use neither its parent's GPU nor a lock that one of its parent's threads holds.
    """
    from polyseme_services.encoders.tuned.english import EnglishNetwork
    from polyseme_services.encoders.tuned.multilingual import MultilingualNetwork

    try:
        folder = pretrained.find(download=False)
    except MissingDataError:
        return None
    return EnglishNetwork(folder) if pretrained is ENGLISH else MultilingualNetwork(folder)


def _try_to_download(pretrained: Pretrained) -> bool:
    """Download a default network's weights, and return whether that succeeded."""
    try:
        pretrained.download()
    except MissingDataError:
        return False
    return True


def _warn_of_static(pretrained: Pretrained) -> bool:
    """Tell the user how to get the default encoder. The result is True, so that it is cached."""
    log.warning(
        'The weights of the default encoder are not on this machine, so the less accurate "static" '
        f"one is used. To fetch them ({pretrained.megabytes} MB), run: {pretrained.command}"
    )
    return True
