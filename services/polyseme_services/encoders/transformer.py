"""An encoder that runs a masked language model from Hugging Face. It needs the `encoders` extra."""

import copy
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import numpy as np

from polyseme.errors import InvalidArgumentError, NotFoundError, quoted
from polyseme.progress import check_abandoned
from polyseme_services.encoders.interface import Gloss, Span
from polyseme_services.runtime.arrays import Floats, blocks_of
from polyseme_services.runtime.logs import log
from polyseme_services.vectors.centred import unit

_MARGIN = 240  # Characters kept on each side of the word, so that a text is within 512 tokens.
_LAST_LAYERS = 4
_BATCH_SIZE = 32

SplitText = tuple[str, str, str]
"""The text before a word, the word itself, and the text after it."""


def check_encoder(name: str, is_local: bool) -> None:
    """Refuse a transformer encoder that the caller may not use, or that cannot run here.

    A caller in the same process (`is_local`) may name any. A gateway neither downloads nor opens
    what a client names, unless its operator lists that in POLYSEME_ENCODERS.

    Raises:
        InvalidArgumentError: The encoder is not listed, or PyTorch or transformers is missing.
    """
    offered = os.environ.get("POLYSEME_ENCODERS", "").replace(",", " ").split()
    if not (is_local or name in offered):
        raise InvalidArgumentError(
            f"The gateway does not offer the encoder {quoted(name)}. "
            f"Its POLYSEME_ENCODERS lists: {', '.join(offered) or 'none'}."
        )
    if not (find_spec("transformers") and find_spec("torch")):
        raise InvalidArgumentError(
            "`encoder` needs PyTorch and transformers. In a clone of Polyseme, run: "
            'pip install ".[encoders]"'
        )


class TransformerEncoder:
    """Encodes a use by a transformer's hidden states of the word, and of a mask in its place.

    The state of the mask tells what could have been said instead of the word.
    """

    def __init__(self, name: str) -> None:
        """Load the model with this Hugging Face name, or in this folder, onto a GPU if one works.

        Raises:
            NotFoundError: The model cannot be loaded.
            InvalidArgumentError: It is not a masked language model, or has no fast tokenizer.
        """
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # Otherwise transformers posts the name of a model without safetensors to a web service.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
        options = {"trust_remote_code": False}
        with _explaining_load_errors(name):
            config = transformers.AutoConfig.from_pretrained(name, **options)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        # These checks come before the weights, which are nearly all of the download.
        if not self._tokenizer.mask_token or config.is_encoder_decoder:
            raise InvalidArgumentError(
                f"{quoted(name)} is not a masked language model. Name one like BERT or RoBERTa."
            )
        if not getattr(self._tokenizer, "is_fast", False):
            raise InvalidArgumentError(
                f"The encoder {quoted(name)} has no fast tokenizer, and only those tell which "
                "tokens belong to a word. Name another, such as FacebookAI/xlm-roberta-base."
            )
        with _explaining_load_errors(name):
            model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, dtype=torch.float32, **options
            )
        trial = self._tokenizer(self._tokenizer.mask_token, return_tensors="pt")
        self._model = _on_gpu_if_it_runs(model.eval(), trial)
        self._lock = threading.Lock()  # A tokenizer serves one thread at a time.

    def encode_uses(self, spans: Sequence[Span], centred: bool = False) -> Floats:
        """Return a unit vector of two equal halves for each use, shape (uses, 2 × hidden size).

        The first is the sum of the word's states in the last layers. The second is the last layer's
        state of a mask that replaces the word. A word that the tokenizer gives no token gets zeros.

        All of an encoder's states share a direction, which hides their differences. Vectors that
        are only compared with each other can be `centred` on the mean state of the spans' tokens.
        """
        texts = [
            (text[max(start - _MARGIN, 0) : start], text[start:end], text[end : end + _MARGIN])
            for text, start, end in spans
        ]
        masked = [(before, self._tokenizer.mask_token, after) for before, _, after in texts]
        (own, centre), (of_mask, _) = self._hidden_states(texts), self._hidden_states(masked)
        centre = centre * centred
        halves = [(own - centre).sum(axis=1), of_mask[:, -1] - centre[-1]]
        return unit(np.hstack(list(map(unit, halves)))) * own[:, -1].any(axis=1, keepdims=True)

    def encode_glosses(self, glosses: Sequence[Gloss]) -> Floats:
        """Return the vector of each gloss's word, in a sentence that defines it."""
        return self.encode_uses([gloss.as_use() for gloss in glosses])

    def _hidden_states(self, texts: Sequence[SplitText]) -> tuple[Floats, Floats]:
        """Run the model on the texts, and average the hidden states of its last layers.

        The texts go through in batches of similar length, and are returned in their own order.

        Returns:
            The mean over each word's tokens, shape (texts, layers, hidden size), and the mean over
            all tokens of all texts but the special ones, shape (layers, hidden size).
        """
        import torch

        order = np.argsort([len("".join(text)) for text in texts], kind="stable")
        states, sums, tokens = [], [], 0
        for numbers in blocks_of(order, _BATCH_SIZE):
            check_abandoned()
            batch = [texts[number] for number in numbers]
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
            hidden = torch.stack(output.hidden_states[-_LAST_LAYERS:], dim=2).cpu().numpy()
            shares = of_word / np.maximum(of_word.sum(axis=1, keepdims=True), 1)
            states.append(np.einsum("bt,btld->bld", shares.astype(np.float32), hidden))
            sums.append(hidden[ends > begins].sum(axis=0))
            tokens += (ends > begins).sum()
        return np.concatenate(states)[np.argsort(order)], np.sum(sums, axis=0) / max(int(tokens), 1)


@contextmanager
def _explaining_load_errors(name: str) -> Iterator[None]:
    """Turn a failure of transformers to load the encoder `name` into a `NotFoundError`."""
    try:
        yield
    except (ImportError, OSError, ValueError) as error:
        why = " ".join(str(error).split())[:400]
        raise NotFoundError(
            f"The encoder {quoted(name)} cannot be loaded. Name a model on Hugging Face, or a "
            f"folder that holds one. transformers says: {why}"
        ) from None


def _on_gpu_if_it_runs(model: Any, inputs: Any) -> Any:
    """Return a copy of the model on the GPU if it can run `inputs` there, or else the model.

    The trial is needed because PyTorch also calls a GPU available when it is full, or too old for
    PyTorch's kernels.
    """
    import torch

    if not torch.cuda.is_available():
        return model
    try:
        moved = copy.deepcopy(model).to("cuda")  # A failed GPU may not give the weights back.
        with torch.inference_mode():
            moved(**inputs.to(moved.device))[0].cpu()  # CUDA reports errors when a result is read.
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        log.warning("The encoder runs on the CPU, since it fails on the GPU: %s", error)
        return model
    return moved
