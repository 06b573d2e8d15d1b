"""word2vec's gradient steps on a GPU, as one Triton kernel. It needs only NumPy and PyTorch.

Each program walks its own stretch of the text, as a thread does on the CPU. For each window it
draws the reach and the negatives, finds the context, scores it with one matrix product, and adds
the steps to the weights atomically, so that none is lost. The stretches lie far apart, so a word
that one article repeats does not collide with itself. For the words that are frequent everywhere,
the caller gives `damping`.

With TRITON_INTERPRET=1, the same kernel runs on the CPU, slowly.
"""

import os
from typing import Any

import numpy as np
import torch
import triton
import triton.language as tl

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") == "1" else "cuda"
WARPS = 4
_BLOCK = 64  # Columns at a time. Rows are padded to a multiple of this.
_SMALLEST_TILE = 16  # Of a matrix product.


def subsample(text: np.ndarray[Any, Any], keep: torch.Tensor, seed: int) -> torch.Tensor:
    """Thin out the frequent words of `text`, and return the remaining token ids on the GPU.

    Word w is kept with chance `keep[w]` (Mikolov et al. 2013). Every sentence end, which is a
    negative id, is kept, and every id beyond the vocabulary is dropped.
    """
    tokens = torch.tensor(text).to(keep.device)
    random = torch.Generator(keep.device).manual_seed(seed)
    draws = torch.rand(len(tokens), generator=random, device=keep.device)
    kept = (tokens < len(keep)) & (draws < keep[tokens.clamp(0, len(keep) - 1)])
    return tokens[kept | (tokens < 0)]


def train_windows(
    weights: torch.Tensor,
    tokens: torch.Tensor,
    stay: torch.Tensor,
    alias: torch.Tensor,
    damping: torch.Tensor,
    *,
    rates: tuple[float, float],
    seed: int,
    batch: int,
    window: int,
    negatives: int,
    cbow: bool,
) -> tuple[float, int]:
    """Take a step of negative sampling for the window around each token, `batch` at a time.

    Args:
        weights: The input rows and then the output rows, shape (2 × words, width). They are
            updated in place.
        tokens: The text as word ids, with a negative id after each sentence.
        stay: With `alias`, the alias table from which noise words are drawn, shape (words,).
        damping: A factor for the steps of each row of `weights`.
        rates: The learning rates at the start and at the end of the text.

    Returns:
        The summed loss, and the number of predictions over which it is summed.
    """
    sentences = torch.cumsum(tokens < 0, 0, dtype=torch.int32)
    totals = torch.zeros((batch, 2), dtype=torch.float32, device=weights.device)
    windows[(batch,)](
        *(weights, tokens, sentences, stay, alias, damping, totals),
        *(len(tokens), triton.cdiv(len(tokens), batch), len(stay), seed, *rates),
        **constants(weights.shape[1], window, negatives, cbow),
        num_warps=WARPS,
    )
    loss, predictions = totals.sum(0, dtype=torch.float64).tolist()
    return loss, round(predictions)


def constants(width: int, window: int, negatives: int, cbow: bool) -> dict[str, int]:
    """Return the compile-time constants of the kernel `windows`, with its tile sizes."""
    return {
        "WIDTH": width,
        "WINDOW": window,
        "NEGATIVES": negatives,
        "CBOW": cbow,
        "CONTEXTS": max(triton.next_power_of_2(2 * window), _SMALLEST_TILE),
        "TARGETS": max(triton.next_power_of_2(1 + negatives), _SMALLEST_TILE),
        "BLOCK": _BLOCK,
    }


@triton.jit
def draw(
    seed: tl.tensor,
    position: tl.tensor,
    stay: tl.tensor,
    alias: tl.tensor,
    words: tl.tensor,
    WINDOW: tl.constexpr,
    TARGETS: tl.constexpr,
) -> tuple[tl.tensor, tl.tensor]:
    """Draw the reach of the window at `position`, from 1 to WINDOW, and TARGETS noise words.

    The noise words come from the alias table `stay` and `alias`, which has `words` entries.
    """
    slots = tl.arange(0, TARGETS)
    high, low, coin, extra = tl.randint4x(seed, position * TARGETS + slots)
    # 32 random bits would favour some of several million words noticeably.
    wide = (high.to(tl.uint32).to(tl.uint64) << 32) | low.to(tl.uint32).to(tl.uint64)
    word = (wide % words.to(tl.uint64)).to(tl.int32)
    stays = tl.uint_to_uniform_float(coin) < tl.load(stay + word)
    reach = tl.sum(tl.where(slots == 0, (extra.to(tl.uint32) >> 1).to(tl.int32) % WINDOW, 0)) + 1
    return reach, tl.where(stays, word, tl.load(alias + word))


@triton.jit(do_not_specialize=["length", "stride", "words", "seed"])
def windows(
    weights: tl.tensor,
    tokens: tl.tensor,
    sentences: tl.tensor,
    stay: tl.tensor,
    alias: tl.tensor,
    damping: tl.tensor,
    totals: tl.tensor,
    length: tl.tensor,
    stride: tl.tensor,
    words: tl.tensor,
    seed: tl.tensor,
    first_rate: tl.tensor,
    final_rate: tl.tensor,
    WIDTH: tl.constexpr,
    WINDOW: tl.constexpr,
    NEGATIVES: tl.constexpr,
    CBOW: tl.constexpr,
    CONTEXTS: tl.constexpr,
    TARGETS: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """Train skip-gram or CBOW on one stretch of `stride` tokens, window by window.

    For each window, this scores the context words against the centre word and its negatives, and
    adds the gradient steps to `weights` atomically (Mikolov et al. 2013; Ji et al. 2016). It stores
    the stretch's summed loss and its number of predictions in its row of `totals`. `sentences`
    numbers each token's sentence, and `train_windows` describes the other arrays.
    """
    sides, slots, columns = tl.arange(0, CONTEXTS), tl.arange(0, TARGETS), tl.arange(0, BLOCK)
    offsets = sides - WINDOW + (sides >= WINDOW).to(tl.int32)
    signs = tl.where(slots == 0, -1.0, 1.0)[None, :]  # A high score is right for the centre alone.
    losses = tl.zeros((CONTEXTS, TARGETS), tl.float32)
    predictions = 0.0
    start = tl.program_id(0) * stride
    position, stop = start, tl.minimum(start + stride, length)
    while position < stop:
        centre, others = tl.load(tokens + position), position + offsets
        reach, noise = draw(seed, position, stay, alias, words, WINDOW, TARGETS)
        near = (tl.abs(offsets) <= reach) & (others >= 0) & (others < length)
        contexts = tl.load(tokens + others, near, other=-1)
        in_sentence = tl.load(sentences + others, near, other=-1) == tl.load(sentences + position)
        is_context = in_sentence & (contexts >= 0) & (centre >= 0)
        size = tl.sum(is_context.to(tl.float32))
        if size > 0:
            targets = words + tl.where(slots == 0, centre, noise)
            is_target = (slots == 0) | ((slots <= NEGATIVES) & (noise != centre))
            inputs = weights + contexts.to(tl.int64)[:, None] * WIDTH + columns[None, :]
            outputs = weights + targets.to(tl.int64)[:, None] * WIDTH + columns[None, :]

            # .cg reads past the first-level cache, which does not see other programs' steps.
            scores = tl.zeros((CONTEXTS, TARGETS), tl.float32)
            for column in range(0, WIDTH, BLOCK):
                left = tl.load(inputs + column, is_context[:, None], 0.0, cache_modifier=".cg")
                right = tl.load(outputs + column, is_target[:, None], 0.0, cache_modifier=".cg")
                scores = tl.dot(left, tl.trans(right), scores)
            share = 1.0
            if CBOW:  # Every context word has the score of their mean, and a share in its loss.
                share = 1 / size
                scores = tl.broadcast_to(tl.sum(scores, 0)[None, :] * share, (CONTEXTS, TARGETS))

            errors, is_pair = signs * scores, is_context[:, None] & is_target[None, :]
            softplus = tl.maximum(errors, 0.0) + tl.log(1 + tl.exp(-tl.abs(errors)))
            losses += tl.where(is_pair, softplus * share, 0.0)
            predictions += size * share
            rate = first_rate + (final_rate - first_rate) * (position - start) / stride
            gradients = tl.where(is_pair, -signs * rate * tl.sigmoid(errors), 0.0)
            to_inputs = gradients * tl.load(damping + contexts, is_context, 0.0)[:, None]
            to_outputs = gradients * share * tl.load(damping + targets, is_target, 0.0)[None, :]
            for column in range(0, WIDTH, BLOCK):
                left = tl.load(inputs + column, is_context[:, None], 0.0, cache_modifier=".cg")
                right = tl.load(outputs + column, is_target[:, None], 0.0, cache_modifier=".cg")
                left_step, right_step = tl.dot(to_inputs, right), tl.dot(tl.trans(to_outputs), left)
                tl.atomic_add(inputs + column, left_step, is_context[:, None], sem="relaxed")
                tl.atomic_add(outputs + column, right_step, is_target[:, None], sem="relaxed")
        position += 1
    tl.store(totals + 2 * tl.program_id(0), tl.sum(losses))
    tl.store(totals + 2 * tl.program_id(0) + 1, predictions)
