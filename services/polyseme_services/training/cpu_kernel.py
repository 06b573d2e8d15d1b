"""word2vec's gradient steps on the CPU.

A window shares one set of negatives (Ji et al. 2016), so a step is three small matrix products
on rows that are already in cache. The negatives are drawn a step ahead, and fetched from memory
while the current step computes. Threads share the weights without locks (Hogwild).

`weights` comes from `new_weights`: each word's input row and then, `words` rows on, its output row.
Position p of `tokens` has up to `reaches[p]` context words on each side, within its sentence, and
the negatives `noise[p]`. Each kernel returns the summed loss, and the number of predictions.
"""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.training.simd import LANES, load, multiply_add, prefetch, splat, store, total

_CACHE_LINE = 16  # floats
_LIMIT, _STEPS = 8, 128  # The tables span scores of ±8, in steps of 1/128.
_SCORES = np.linspace(-_LIMIT, _LIMIT, 2 * _LIMIT * _STEPS + 1)
_SIGMOID = (1 / (1 + np.exp(-_SCORES))).astype(np.float32)
_SOFTPLUS = np.log1p(np.exp(_SCORES)).astype(np.float32)

_kernel = njit(cache=True, nogil=True, fastmath=True)
_part = njit(inline="always")


def new_weights(words: int, dimensions: int) -> Floats:
    """Zeros, with each row padded to whole blocks and starting on a cache line."""
    size = 2 * words * (width := -(-dimensions // LANES) * LANES)
    memory = np.zeros(size + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % _CACHE_LINE
    return memory[start : start + size].reshape(2 * words, width)


@_kernel
def train_windows(
    weights: Floats, tokens: Ints, reaches: Ints, noise: Ints, rate: float, cbow: bool
) -> tuple[float, int]:
    """One step for each token: its context predicts it, and not its noise words."""
    words, reach, negatives = len(weights) // 2, reaches.max(), noise.shape[1]
    rows, upcoming = (
        np.empty(2 * reach + 1 + negatives, np.int64),
        np.empty(2 + negatives, np.int64),
    )
    gradients = np.empty((2 * reach, 1 + negatives), np.float32)
    change = np.empty((2 + negatives, LANES), np.float32)
    loss, predictions = 0.0, 0
    for position in range(len(tokens)):
        following = min(position + 1, len(tokens) - 1)
        upcoming[0] = max(tokens[min(position + reach + 1, len(tokens) - 1)], 0)
        upcoming[1] = words + max(tokens[following], 0)
        for j in range(negatives):
            upcoming[2 + j] = words + noise[following, j]
        contexts, targets = _window(tokens, reaches, noise, position, words, rows)
        if contexts:
            loss += _gradients(weights, rows, contexts, targets, rate, cbow, gradients)
            _descend(weights, rows, contexts, targets, cbow, gradients, change, upcoming)
            predictions += 1 if cbow else contexts
    return loss, predictions


@_kernel
def train_batches(
    weights: Floats,
    tokens: Ints,
    reaches: Ints,
    noise: Ints,
    rate: float,
    cbow: bool,
    batch: int,
    damping: Floats,
) -> tuple[float, int]:
    """As a GPU does: `batch` evenly spaced windows at a time, which step from the same weights.

    Each window steps on a copy of its rows. Their changes, times the row's `damping`, add up.
    """
    words, reach, negatives = len(weights) // 2, reaches.max(), noise.shape[1]
    slots = np.arange(2 * reach + 1 + negatives)
    rows, sizes = np.empty((batch, len(slots)), np.int64), np.zeros(batch, np.int64)
    copies = np.empty((batch, len(slots), weights.shape[1]), np.float32)
    gradients = np.empty((2 * reach, 1 + negatives), np.float32)
    change = np.empty((2 + negatives, LANES), np.float32)
    loss, predictions = 0.0, 0
    stride = -(-len(tokens) // batch)
    for first in range(stride):
        sizes[:] = 0
        for b, position in enumerate(range(first, len(tokens), stride)):
            contexts, targets = _window(tokens, reaches, noise, position, words, rows[b])
            if contexts:
                sizes[b], copy = contexts + targets, copies[b]
                for slot in range(sizes[b]):
                    _combine(copy, slot, 1, weights, rows[b, slot], keep=False)
                loss += _gradients(copy, slots, contexts, targets, rate, cbow, gradients)
                _descend(copy, slots, contexts, targets, cbow, gradients, change, slots[:0])
                predictions += 1 if cbow else contexts
                for slot in range(sizes[b]):
                    _combine(copy, slot, -1, weights, rows[b, slot], keep=True)
        for b in range(batch):
            for slot, row in enumerate(rows[b, : sizes[b]]):
                _combine(weights, row, damping[row], copies[b], slot, keep=True)
    return loss, predictions


@_part
def _window(
    tokens: Ints, reaches: Ints, noise: Ints, position: int, words: int, rows: Ints
) -> tuple[int, int]:
    """Fill `rows` with the contexts and then the targets, centre first, and count both."""
    centre, contexts = tokens[position], 0
    for step in (-1, 1):
        for distance in range(1, reaches[position] + 1):
            other = position + step * distance
            if centre < 0 or not 0 <= other < len(tokens) or tokens[other] < 0:
                break
            rows[contexts] = tokens[other]
            contexts += 1
    rows[contexts] = words + centre
    targets = 1
    for j in range(noise.shape[1]):
        rows[contexts + targets] = words + noise[position, j]
        targets += noise[position, j] != centre
    return contexts, targets


@_part
def _gradients(
    weights: Floats, rows: Ints, contexts: int, targets: int, rate: float, cbow: bool, out: Floats
) -> float:
    """rate × (label − σ(score)) for each context and target. CBOW has one row, for the mean."""
    width, predictions = weights.shape[1], 1 if cbow else contexts
    if cbow:
        for j in range(targets):
            out[0, j] = 0
        for column in range(0, width, LANES):
            mean = splat(0)
            for i in range(contexts):
                mean = multiply_add(splat(1 / contexts), load(weights, rows[i], column), mean)
            for j in range(targets):
                target = load(weights, rows[contexts + j], column)
                out[0, j] += total(multiply_add(mean, target, splat(0)))
    else:
        for j in range(0, targets, 3):  # Three targets at a time share each load of a context.
            k, m = min(j + 1, targets - 1), min(j + 2, targets - 1)
            row_j, row_k, row_m = rows[contexts + j], rows[contexts + k], rows[contexts + m]
            for i in range(contexts):
                a, b, c = splat(0), splat(0), splat(0)
                for column in range(0, width, LANES):
                    context = load(weights, rows[i], column)
                    a = multiply_add(context, load(weights, row_j, column), a)
                    b = multiply_add(context, load(weights, row_k, column), b)
                    c = multiply_add(context, load(weights, row_m, column), c)
                out[i, j], out[i, k], out[i, m] = total(a), total(b), total(c)
    loss = np.float32(0)
    for i in range(predictions):
        for j in range(targets):
            sign = np.float32(1 if j else -1)  # A high score is right for the centre alone.
            entry = min(max(int((sign * out[i, j] + _LIMIT) * _STEPS + 0.5), 0), len(_SIGMOID) - 1)
            out[i, j] = -sign * rate * _SIGMOID[entry]
            loss += _SOFTPLUS[entry]
    return float(loss)


@_part
def _descend(
    weights: Floats,
    rows: Ints,
    contexts: int,
    targets: int,
    cbow: bool,
    gradients: Floats,
    change: Floats,
    upcoming: Ints,
) -> None:
    """Both sides move by the other's old value, so the targets' change waits in `change`.

    Rows are taken two or three at a time, to share loads. Past the end, the last one repeats.
    """
    for column in range(0, weights.shape[1], LANES):
        for line in range(column, column + LANES, _CACHE_LINE):
            for k in range(len(upcoming)):
                prefetch(weights, upcoming[k], line)
        if cbow:
            # As in word2vec, each context word takes the whole of the mean's step.
            mean, step = splat(0), splat(0)
            for i in range(contexts):
                mean = multiply_add(splat(1 / contexts), load(weights, rows[i], column), mean)
            for j in range(targets):
                target = load(weights, rows[contexts + j], column)
                step = multiply_add(splat(gradients[0, j]), target, step)
                store(change, j, 0, multiply_add(splat(gradients[0, j]), mean, splat(0)))
            for i in range(contexts):
                block = multiply_add(splat(1), step, load(weights, rows[i], column))
                store(weights, rows[i], column, block)
        else:
            for j in range(0, targets, 3):
                k, m = min(j + 1, targets - 1), min(j + 2, targets - 1)
                a, b, c = splat(0), splat(0), splat(0)
                for i in range(contexts):
                    context = load(weights, rows[i], column)
                    a = multiply_add(splat(gradients[i, j]), context, a)
                    b = multiply_add(splat(gradients[i, k]), context, b)
                    c = multiply_add(splat(gradients[i, m]), context, c)
                store(change, j, 0, a)
                store(change, k, 0, b)
                store(change, m, 0, c)
            for i in range(0, contexts, 2):
                k = min(i + 1, contexts - 1)
                a, b = load(weights, rows[i], column), splat(0)
                for j in range(targets):
                    target = load(weights, rows[contexts + j], column)
                    a = multiply_add(splat(gradients[i, j]), target, a)
                    b = multiply_add(splat(gradients[k, j]), target, b)
                store(weights, rows[i], column, a)
                b = multiply_add(splat(k > i), b, load(weights, rows[k], column))
                store(weights, rows[k], column, b)
        for j in range(targets):
            block = load(weights, rows[contexts + j], column)
            block = multiply_add(splat(1), load(change, j, 0), block)
            store(weights, rows[contexts + j], column, block)


@_part
def _combine(to: Floats, row: int, factor: float, source: Floats, other: int, keep: bool) -> None:
    """to[row] = factor × source[other], plus what it held if `keep`."""
    for column in range(0, to.shape[1], LANES):
        held = load(to, row, column) if keep else splat(0)
        store(to, row, column, multiply_add(splat(factor), load(source, other, column), held))
