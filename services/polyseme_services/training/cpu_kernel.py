"""Skip-gram with negative sampling on the CPU.

A window shares one set of negatives (Ji et al. 2016), so a step is three small matrix products
on rows that are already in cache. The negatives are drawn a step ahead, and fetched from memory
while the current step computes. Threads share the weights without locks (Hogwild).
"""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.training.simd import LANES, load, multiply_add, prefetch, splat, store, total

_CACHE_LINE = 16  # floats
_SIGMOID_LIMIT, _SIGMOID_STEPS = 8, 128  # The table spans ±8, in steps of 1/128.
_SCORES = np.linspace(-_SIGMOID_LIMIT, _SIGMOID_LIMIT, 2 * _SIGMOID_LIMIT * _SIGMOID_STEPS + 1)
_SIGMOID = (1 / (1 + np.exp(-_SCORES))).astype(np.float32)


def new_weights(words: int, dimensions: int) -> Floats:
    """Zeros, with each row padded to whole blocks and starting on a cache line."""
    width = -(-dimensions // LANES) * LANES
    memory = np.zeros(words * width + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % _CACHE_LINE
    return memory[start : start + words * width].reshape(words, width)


@njit(cache=True)
def alias_table(weights: Floats) -> tuple[Floats, Ints]:
    """Walker's method: draw i uniformly, keep it with chance `stay[i]`, else take `alias[i]`."""
    stay = weights * (len(weights) / weights.sum())
    alias = np.arange(len(weights), dtype=np.int32)
    light, heavy = list(np.flatnonzero(stay < 1)), list(np.flatnonzero(stay >= 1))
    while light and heavy:
        i, j = light.pop(), heavy[-1]
        alias[i] = j
        stay[j] -= 1 - stay[i]
        if stay[j] < 1:
            light.append(heavy.pop())
    return stay.astype(np.float32), alias


@njit(cache=True, nogil=True)
def subsample(tokens: Ints, keep: Floats, random: np.random.Generator) -> Ints:
    """Keep word w with chance `keep[w]`, and every sentence end (a negative id)."""
    kept = np.empty_like(tokens)
    size = 0
    for token in tokens:
        kept[size] = token
        size += token < 0 or (token < len(keep) and random.random() < keep[token])
    return kept[:size]


@njit(cache=True, nogil=True)
def draw_noise(
    stay: Floats, alias: Ints, rows: int, columns: int, random: np.random.Generator
) -> Ints:
    noise = np.empty(rows * columns, np.int32)
    for i in range(len(noise)):
        draw = random.random() * len(stay)
        word = int(draw)
        noise[i] = word if draw - word < stay[word] else alias[word]
    return noise.reshape(rows, columns)


@njit(cache=True, nogil=True, fastmath=True)
def train_windows(
    inputs: Floats, outputs: Floats, tokens: Ints, reaches: Ints, noise: Ints, rate: float
) -> None:
    """One gradient step for each token: its context words predict it, and not its noise words.

    `inputs` and `outputs` come from `new_weights`. Position p has up to `reaches[p]` context
    words on each side, within its sentence, and the negatives `noise[p]`.
    """
    width = inputs.shape[1]
    context_buffer = np.empty(2 * reaches.max(), np.int32)
    target_buffer = np.empty(1 + noise.shape[1], np.int32)
    gradients = np.empty((len(context_buffer), len(target_buffer)), np.float32)
    change = np.empty((len(target_buffer), LANES), np.float32)
    lookahead = len(context_buffer) // 2 + 1

    for position, centre in enumerate(tokens):
        contexts = 0
        for step in (-1, 1):
            for distance in range(1, reaches[position] + 1):
                other = position + step * distance
                if centre < 0 or not 0 <= other < len(tokens) or tokens[other] < 0:
                    break
                context_buffer[contexts] = tokens[other]
                contexts += 1
        target_buffer[0] = centre
        targets = 1
        for word in noise[position]:
            target_buffer[targets] = word
            targets += word != centre

        for i in range(contexts):
            for j in range(targets):
                products = splat(0)
                for column in range(0, width, LANES):
                    row = load(inputs, context_buffer[i], column)
                    products = multiply_add(row, load(outputs, target_buffer[j], column), products)
                gradients[i, j] = total(products)
        for i in range(contexts):
            for j in range(targets):
                entry = int((gradients[i, j] + _SIGMOID_LIMIT) * _SIGMOID_STEPS + 0.5)
                gradients[i, j] = rate * (
                    (j == 0) - _SIGMOID[min(max(entry, 0), len(_SIGMOID) - 1)]
                )

        following = min(position + 1, len(tokens) - 1)
        entering = min(position + lookahead, len(tokens) - 1)
        for column in range(0, width, LANES):
            for line in range(column, column + LANES, _CACHE_LINE):
                prefetch(inputs, max(tokens[entering], 0), line)
                prefetch(outputs, max(tokens[following], 0), line)
                for j in range(noise.shape[1]):
                    prefetch(outputs, noise[following, j], line)
            if not contexts:
                continue
            # Both sides move by the other's old value, so the outputs' change waits its turn.
            for j in range(targets):
                block = splat(0)
                for i in range(contexts):
                    row = load(inputs, context_buffer[i], column)
                    block = multiply_add(splat(gradients[i, j]), row, block)
                store(change, j, 0, block)
            for i in range(contexts):
                block = load(inputs, context_buffer[i], column)
                for j in range(targets):
                    row = load(outputs, target_buffer[j], column)
                    block = multiply_add(splat(gradients[i, j]), row, block)
                store(inputs, context_buffer[i], column, block)
            for j in range(targets):
                block = load(outputs, target_buffer[j], column)
                block = multiply_add(splat(1), load(change, j, 0), block)
                store(outputs, target_buffer[j], column, block)
