"""The packaged network on ONNX Runtime, with the PyTorch model that was tuned as its oracle."""

import numpy as np
import pytest

from polyseme_services.encoders.interface import Gloss, Span
from polyseme_services.encoders.loading import load_transformer
from polyseme_services.encoders.tuned import weights
from polyseme_services.encoders.tuned.pretrained import ENGLISH

SHORT = "The kingfisher dived."
LONG = "After the flood, the bank on the corner refused to lend the village any more money."


@pytest.fixture(scope="module")
def network():
    return load_transformer("default", may_download=True)


@pytest.fixture(scope="module")
def oracle():
    """Gives the direction of a text's mean state, over some of its characters or all its pieces."""
    import torch
    from safetensors.torch import load_file

    from scripts.encoder.model import Encoder

    adapter = load_file(weights.ADAPTER)
    rank = next(len(tensor) for name, tensor in adapter.items() if name.endswith(".down"))
    model = Encoder(ENGLISH.repository, rank, torch.device("cpu")).eval()
    model.set_adapter(adapter)

    @torch.no_grad()
    def vector(text, start=None, end=None):
        split = model.tokenizer(text, return_tensors="pt")
        states = model(split["input_ids"])[0].numpy()
        if end:
            states = states[split.char_to_token(start) : split.char_to_token(end - 1) + 1]
        return states.sum(0) / np.linalg.norm(states.sum(0))

    return vector


def test_uses_in_sentences_of_unlike_length_agree_with_pytorch(network, oracle):
    spans = [Span(SHORT, 4, 14), Span(LONG, 21, 25), Span(SHORT, 15, 20), Span(LONG, 77, 82)]
    expected = [oracle(*span) for span in spans]
    np.testing.assert_allclose(network.encode_uses(spans), expected, atol=1e-4)


def test_a_gloss_agrees_with_pytorch(network, oracle):
    [found] = network.encode_glosses([Gloss(["bass"], "a spiny fish", ["noun animal"])])
    np.testing.assert_allclose(found, oracle("= bass (noun animal): a spiny fish"), atol=1e-4)


def test_a_word_at_the_end_of_a_long_text_is_read_with_what_precedes_it(network, oracle):
    text, window = (f"{'and ' * count}the river bank" for count in (1000, 123))
    [found] = network.encode_uses([Span(text, len(text) - 4, len(text))])
    np.testing.assert_allclose(found, oracle(window, len(window) - 4, len(window)), atol=1e-4)
