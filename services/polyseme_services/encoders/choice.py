"""Choosing the encoder that a request asks for, or the nearest one that can be had."""

from typing import NamedTuple

from polyseme.errors import MissingDataError
from polyseme_services.encoders.interface import Transformer
from polyseme_services.encoders.loading import DEFAULT, STATIC, load_transformer, pretrained_for
from polyseme_services.encoders.transformer import check_encoder
from polyseme_services.vectors.model import Model

MULTILINGUAL = "default, multilingual"


class Encoder(NamedTuple):
    """An encoder by its name. Each has the model's static vectors, and most add a transformer."""

    name: str = STATIC
    transformer: Transformer | None = None
    language: str = ""

    @property
    def network(self) -> str:
        """Its name or, for the default one outside English, `MULTILINGUAL`. Settings go by this."""
        return MULTILINGUAL if self.name == DEFAULT and self.language != "en" else self.name


def check_choice_of_encoder(name: str, is_local: bool) -> None:
    """Refuse an encoder that `choose_encoder` would refuse, without loading it."""
    if name not in ("", DEFAULT, STATIC):
        check_encoder(name, is_local)


def choose_encoder(name: str, model: Model, is_local: bool, exactly: bool = False) -> Encoder:
    """Load the encoder `name`, or the default one for "", to read text in the model's language.

    The default gives way to `static` without its weights, and if the language is unknown.
    `is_local` says that the caller is in this process, and so may have weights downloaded.

    Raises:
        MissingDataError: The weights are missing, and `exactly` this encoder is needed, as it is by
            a task whose job has chosen it on another machine.
    """
    name, language = name or DEFAULT, model.manifest["language"]
    if name == STATIC or (name == DEFAULT and not language):
        return Encoder()
    transformer = load_transformer(name, is_local, language)
    if exactly and not transformer:
        raise MissingDataError(
            "A worker lacks the default encoder's weights, which the job's own machine has. On "
            f"every node, run: {pretrained_for(language).command}"
        )
    return Encoder(name, transformer, language) if transformer else Encoder()
