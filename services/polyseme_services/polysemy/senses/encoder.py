"""A word in its sentence as a Hugging Face encoder sees it. This needs the `encoders` extra."""

import os
import threading
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from polyseme.errors import InvalidArgumentError, NotFoundError, quoted
from polyseme.progress import check_abandoned
from polyseme_services.polysemy.senses.mentions import Mention
from polyseme_services.polysemy.senses.space import unit
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.kept import ENCODERS

_REACH = 240  # Characters on each side, which keeps a text within 512 tokens.
_LAYERS = 4
_AT_ONCE = 32

Marked = tuple[str, str, str]
"""A text in three parts, of which the middle one is the word."""


def check_encoder(name: str, is_local: bool) -> None:
    """A gateway neither downloads nor opens what a client names, unless its operator lists it."""
    offered = os.environ.get("POLYSEME_ENCODERS", "").replace(",", " ").split()
    if not (is_local or name in offered):
        raise InvalidArgumentError(
            f"The gateway does not offer the encoder {quoted(name)}. "
            f"Its POLYSEME_ENCODERS lists: {', '.join(offered) or 'none'}."
        )
    if not (find_spec("transformers") and find_spec("torch")):
        raise InvalidArgumentError(
            "encoder needs PyTorch and transformers. In a clone of Polyseme, run: "
            'pip install ".[encoders]"'
        )


class TransformerEncoder:
    """The word's own states, and the state of a mask in its place: what could be said instead."""

    closest_cut = 0.51

    def __init__(self, name: str) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        options = {"trust_remote_code": False}
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
            model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, dtype=torch.float32, **options
            )
        except (OSError, ValueError) as error:
            why = " ".join(str(error).split())[:400]
            raise NotFoundError(
                f"The encoder {quoted(name)} cannot be loaded. Name a model on Hugging Face, or a "
                f"folder that holds one. transformers says: {why}"
            ) from None
        if not self._tokenizer.mask_token or model.config.is_encoder_decoder:
            raise InvalidArgumentError(
                f"{quoted(name)} is no masked language model. Name one like BERT or RoBERTa."
            )
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self._lock = threading.Lock()  # A tokenizer serves one thread at a time.

    def encode(self, mentions: Sequence[Mention]) -> Floats:
        texts = list(map(_marked, mentions))
        masked = [(before, self._tokenizer.mask_token, after) for before, _, after in texts]
        (own, centre), (instead, _) = self._states(texts), self._states(masked)
        # All of an encoder's states share a direction, which would hide their differences.
        halves = [(own - centre).sum(axis=1), instead[:, -1] - centre[-1]]
        return np.hstack(list(map(unit, halves))) * own[:, -1].any(axis=1, keepdims=True)

    def _states(self, texts: Sequence[Marked]) -> tuple[Floats, Floats]:
        """In the last layers: the mean of each word's tokens, and the mean of all tokens."""
        import torch

        order = np.argsort([len("".join(text)) for text in texts], kind="stable")
        states, sums, tokens = [], [], 0
        for start in range(0, len(texts), _AT_ONCE):
            check_abandoned()
            batch = [texts[number] for number in order[start : start + _AT_ONCE]]
            with self._lock:
                inputs = self._tokenizer(
                    list(map("".join, batch)),
                    padding=True,
                    truncation=True,
                    max_length=min(self._tokenizer.model_max_length, 512),
                    return_offsets_mapping=True,
                    return_tensors="pt",
                )
            begins, ends = inputs.pop("offset_mapping").numpy().transpose(2, 0, 1)
            edges = np.cumsum([list(map(len, text[:2])) for text in batch], axis=1)
            of_word = (ends > edges[:, :1]) & (begins < edges[:, 1:])
            with torch.inference_mode():
                output = self._model(**inputs.to(self._model.device), output_hidden_states=True)
            hidden = torch.stack(output.hidden_states[-_LAYERS:], dim=2).cpu().numpy()
            shares = of_word / np.maximum(of_word.sum(axis=1, keepdims=True), 1)
            states.append(np.einsum("bt,btld->bld", shares.astype(np.float32), hidden))
            sums.append(hidden[ends > begins].sum(axis=0))
            tokens += (ends > begins).sum()
        return np.concatenate(states)[np.argsort(order)], np.sum(sums, axis=0) / max(int(tokens), 1)


def load_encoder(name: str) -> TransformerEncoder:
    return ENCODERS(TransformerEncoder, name)


def _marked(mention: Mention) -> Marked:
    text, (start, end) = mention.passage.text, mention.span()
    return text[max(start - _REACH, 0) : start], text[start:end], text[end : end + _REACH]
