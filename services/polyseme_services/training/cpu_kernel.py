"""word2vec's gradient steps on the CPU, with negative sampling (Mikolov et al. 2013).

A window shares one set of negatives (Ji et al. 2016), so a step is three small matrix products on
rows that are already in cache. The negatives are drawn a step ahead, and fetched from memory while
the current step computes. Threads share the weights without locks (Hogwild).

In a window, the contexts are the input rows of the words around the centre. The targets are the
output rows of the centre word and of the negatives.
"""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.training.simd import LANES, load, multiply_add, prefetch, splat, store, total

_CACHE_LINE = 16  # floats
_LIMIT = 8  # The tables of the sigmoid and the softplus span scores within ± this.
_STEPS = 128  # Their entries for each unit of score.
_SCORES = np.linspace(-_LIMIT, _LIMIT, 2 * _LIMIT * _STEPS + 1)
_SIGMOID = (1 / (1 + np.exp(-_SCORES))).astype(np.float32)
_SOFTPLUS = np.log1p(np.exp(_SCORES)).astype(np.float32)

_kernel = njit(cache=True, nogil=True, fastmath=True)
_inlined = njit(inline="always")


def new_weights(words: int, dimensions: int) -> Floats:
    """Return a zero float32 matrix of shape (2 × words, padded dimensions) for the kernels.

    The first half holds each word's input row, and the second its output row. Each row is padded to
    a multiple of `LANES`, and starts on a cache line.
    """
    size = 2 * words * (width := -(-dimensions // LANES) * LANES)
    memory = np.zeros(size + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % _CACHE_LINE
    return memory[start : start + size].reshape(2 * words, width)


@_kernel
def train_windows(
    weights: Floats, tokens: Ints, reaches: Ints, noise: Ints, rate: float, cbow: bool
) -> tuple[float, int]:
    """Take one gradient step of word2vec for each token in turn, updating `weights` in place.

    In each step the context learns to predict the token, and not the negatives, which the window
    shares (Mikolov et al. 2013; Ji et al. 2016).

    Args:
        weights: The input rows and then the output rows, from `new_weights`.
        tokens: The text as word ids, with a negative id after each sentence, shape (n,).
        reaches: The most context words on each side of each token, shape (n,).
        noise: The negatives of each token, shape (n, negatives).
        rate: The learning rate.
        cbow: Whether the mean of the context predicts (CBOW), and not each word of it (skip-gram).

    Returns:
        The summed loss, and the number of predictions.
    """
    words, reach, negatives = len(weights) // 2, reaches.max(), noise.shape[1]
    rows = np.empty(2 * reach + 1 + negatives, np.int64)
    upcoming = np.empty(2 + negatives, np.int64)
    gradients = np.empty((2 * reach, 1 + negatives), np.float32)
    change = np.empty((2 + negatives, LANES), np.float32)
    loss, predictions = 0.0, 0
    for position in range(len(tokens)):
        following = min(position + 1, len(tokens) - 1)
        upcoming[0] = max(tokens[min(position + reach + 1, len(tokens) - 1)], 0)
        upcoming[1] = words + max(tokens[following], 0)
        for j in range(negatives):
            upcoming[2 + j] = words + noise[following, j]
        contexts, targets = _window_rows(tokens, reaches, noise, position, words, rows)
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
    """Train as a GPU does, on `batch` evenly spaced windows at a time, updating `weights` in place.

    Each window of a batch steps on its own copy of its rows, so all start from the same weights.
    Their changes are then multiplied by each row's `damping`, of shape (2 × words,), and added up.
    The other arguments are those of `train_windows`.

    Returns:
        The summed loss, and the number of predictions.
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
            contexts, targets = _window_rows(tokens, reaches, noise, position, words, rows[b])
            if contexts:
                sizes[b], copy = contexts + targets, copies[b]
                for slot in range(sizes[b]):
                    _scale_row(copy, slot, 1, weights, rows[b, slot], add=False)
                loss += _gradients(copy, slots, contexts, targets, rate, cbow, gradients)
                _descend(copy, slots, contexts, targets, cbow, gradients, change, slots[:0])
                predictions += 1 if cbow else contexts
                for slot in range(sizes[b]):
                    _scale_row(copy, slot, -1, weights, rows[b, slot], add=True)
        for b in range(batch):
            for slot, row in enumerate(rows[b, : sizes[b]]):
                _scale_row(weights, row, damping[row], copies[b], slot, add=True)
    return loss, predictions


@_inlined
def _window_rows(
    tokens: Ints, reaches: Ints, noise: Ints, position: int, words: int, rows: Ints
) -> tuple[int, int]:
    """Fill `rows` with the rows of the weights that the window around `position` trains.

    First come the contexts: the input rows of the words within its reach and its sentence. Then
    come the targets: the output rows, which start at row `words`, of the centre word and of its
    negatives. A negative that equals the centre is skipped.

    Returns:
        The number of contexts, which is 0 at the end of a sentence, and the number of targets.
    """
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


@_inlined
def _gradients(
    weights: Floats, rows: Ints, contexts: int, targets: int, rate: float, cbow: bool, out: Floats
) -> float:
    """Compute one window's gradients of negative sampling into `out`, and return its loss.

    `rows` names `contexts` input rows of `weights` and then `targets` output rows, of which the
    first is the true word. `out[i, j]` becomes rate × (label − σ(context i · target j)), where the
    label is 1 for the true word and 0 for a negative (Mikolov et al. 2013). CBOW fills only row 0,
    for the mean of the contexts. The sigmoid and the loss come from tables.
    """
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


@_inlined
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
    """Apply one window's `gradients`, of shape (contexts, targets), to its rows of `weights`.

    `rows` names the context rows and then the target rows. Context i gains Σⱼ gradients[i, j] ×
    target j, and target j gains Σᵢ gradients[i, j] × context i. CBOW has one row of gradients, for
    the mean of the contexts. Both sides move by the other's old value, so the targets' step waits
    in the buffer `change`, of shape (targets, LANES). Meanwhile the `upcoming` rows are prefetched
    for the next window.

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


@_inlined
def _scale_row(to: Floats, row: int, factor: float, source: Floats, other: int, add: bool) -> None:
    """Set `to[row]` to factor × `source[other]`, or with `add`, increase it by that much."""
    for column in range(0, to.shape[1], LANES):
        held = load(to, row, column) if add else splat(0)
        store(to, row, column, multiply_add(splat(factor), load(source, other, column), held))
