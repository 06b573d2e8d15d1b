"""Choosing the encoder that a request asks for, or the nearest one that can be had."""

from typing import NamedTuple

from polyseme_services.encoders.interface import Transformer
from polyseme_services.encoders.loading import DEFAULT, STATIC, load_transformer
from polyseme_services.encoders.transformer import check_encoder
from polyseme_services.vectors.model import Model


class Encoder(NamedTuple):
    """An encoder by its name. Each has the model's static vectors, and most add a transformer."""

    name: str = STATIC
    transformer: Transformer | None = None


def check_choice_of_encoder(name: str, is_local: bool) -> None:
    """Refuse an encoder that `choose_encoder` would refuse, without loading it."""
    if name not in ("", DEFAULT, STATIC):
        check_encoder(name, is_local)


def choose_encoder(name: str, model: Model, is_local: bool) -> Encoder:
    """Load the encoder `name`, or the default one for "", to read text in the model's language.

    The default is for English, and gives way to `static` for other languages and without its
    weights. `is_local` says that the caller is in this process, and so may have weights downloaded.
    """
    name = name or DEFAULT
    if name == STATIC or (name == DEFAULT and model.manifest["language"] != "en"):
        return Encoder()
    transformer = load_transformer(name, is_local)
    return Encoder(name, transformer) if transformer else Encoder()
