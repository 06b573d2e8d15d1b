"""Loading the transformer that an encoder's name stands for, once in each process."""

from polyseme_services.encoders.interface import Transformer
from polyseme_services.runtime.cache import process_cache

DEFAULT = "default"
STATIC = "static"


def load_transformer(name: str, may_download: bool) -> Transformer | None:
    """Return the transformer of the encoder `name`, or None if the default one has no weights."""
    from polyseme_services.encoders.transformer import TransformerEncoder
    from polyseme_services.encoders.tuned.network import TunedNetwork
    from polyseme_services.encoders.tuned.weights import find_pretrained

    cache = process_cache("encoders", capacity=3)
    if name == DEFAULT:
        return cache(TunedNetwork, cache(find_pretrained, may_download))
    return cache(TransformerEncoder, name)
