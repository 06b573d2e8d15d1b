"""Removing the paragraphs that recur at the start or the end of many of a corpus's documents.

Such a paragraph is a footer, a menu, a cookie notice, a licence or a disclaimer. Text that recurs
elsewhere, or because documents are copies or versions of one another, is real text, and stays.
"""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import PurePath

import numpy as np

from polyseme.errors import quoted
from polyseme_services.corpus.batches import SavedBatch, TextBatch
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.compute import Tasks
from polyseme_services.runtime.work import Progress

_FEWEST_DOCUMENTS = 5
"""Boilerplate is in at least this many documents."""
_LEAST_SHARE = 0.1
"""It is in at least this share of the documents of its format."""
_LEAST_SHARE_IF_SHORT = 0.5
"""A short paragraph needs this share, since a common heading or "Yes." recurs in any text."""
_SHORT_BYTES = 30
_EDGE_PARAGRAPHS = 80
"""This many paragraphs at each end of a document are compared, counting the empty ones."""
_MOST_BYTES_OUTSIDE = 500
"""The most of a document's own text, such as a title, between its boilerplate and its edge."""
_MOST_BOILERPLATE_BYTES = 2_000
"""A document that mostly recurs, and by more than this, is a version of the others."""


def remove_boilerplate(
    batches: Sequence[SavedBatch], files: Sequence[str], tasks: Tasks, progress: Progress
) -> list[str]:
    """Blank out the boilerplate in the saved batches of these documents, and return any note."""
    if len(files) < _FEWEST_DOCUMENTS:
        return []
    edges = list(tasks.map(_edge_paragraphs, batches, "finding boilerplate", progress))
    starts, ends, holders, sizes, hashes = np.concatenate(edges).T
    formats = np.unique([PurePath(name).suffix.lower() for name in files], return_inverse=True)[1]
    found, longest = _is_boilerplate(holders, sizes, hashes, formats), ""
    numbers = np.arange(len(batches)).repeat([len(rows) for rows in edges])
    for number in np.unique(numbers[found]).tolist():
        progress("", 0)
        batch, here = TextBatch.load(batches[number].path), found & (numbers == number)
        for start, end in zip(starts[here].tolist(), ends[here].tolist(), strict=True):
            longest = max(longest, " ".join(batch.utf8[start:end].decode().split()), key=len)
            batch.utf8[start:end] = b" " * (end - start)
        batch.save(batches[number].path)
    kind = "Paragraphs that recur at the start or the end of many files, left out"
    return [f"{kind}: {found.sum():,} (such as {quoted(longest)})."] if longest else []


def _edge_paragraphs(saved: SavedBatch) -> Ints:
    """Describe each paragraph of a batch that is near an end of its document.

    A paragraph is a passage with those that run on into it.

    Returns:
        A row for each: its start and end in the batch's text, its document, its bytes, and a hash.
        The last two leave out all blanks, so that it does not matter how it is wrapped.
    """
    batch = TextBatch.load(saved.path)
    ends, holders = batch.table[batch.table[:, 3] != 1, :2].T
    starts, places = np.append(0, ends)[:-1], np.arange(len(ends))
    from_start = places - np.searchsorted(holders, holders)
    to_end = np.searchsorted(holders, holders, "right") - 1 - places
    near = np.column_stack([starts, ends, holders])[
        np.minimum(from_start, to_end) < _EDGE_PARAGRAPHS
    ]
    rows = []
    for start, end, holder in near.tolist():
        if text := batch.utf8[start:end].translate(None, b" \t\r\n"):
            hashed = int.from_bytes(blake2b(text, digest_size=7).digest())
            rows.append((start, end, saved.first_file + holder, len(text), hashed))
    return np.array(rows, np.int64).reshape(-1, 5)


def _is_boilerplate(holders: Ints, sizes: Ints, hashes: Ints, formats: Ints) -> Mask:
    """Mark the paragraphs that are boilerplate, given each one's document, bytes and hash.

    Those arrays have shape (paragraphs,), and are in the order of the corpus. `formats` numbers
    each document's suffix. Only documents of one format are compared, since the same text in
    several is one document that was saved in each.
    """
    documents = len(formats)
    texts = np.unique(hashes + formats[holders], return_inverse=True)[1]
    shares = np.where(sizes < _SHORT_BYTES, _LEAST_SHARE_IF_SHORT, _LEAST_SHARE)
    enough = np.maximum(shares * np.bincount(formats)[formats[holders]], _FEWEST_DOCUMENTS)

    def documents_with(counted: Mask) -> Ints:
        """Count the documents that have each paragraph's text among the `counted` paragraphs."""
        pairs = np.unique(texts[counted] * documents + holders[counted])
        return np.bincount(pairs // documents, minlength=len(texts))[texts]

    def of_document(values: Ints | Floats) -> Floats:
        """Give each paragraph the sum of the `values` of its document's paragraphs."""
        return np.bincount(holders, values).astype(float)[holders]

    spread = documents_with(np.ones(len(texts), bool))
    shared = np.where(spread >= enough, sizes, 0)
    own, recurring = of_document(sizes - shared), of_document(shared)
    # Documents are copies if what they share, counted once, outweighs all that each has alone.
    is_copy = of_document(shared / spread) > own
    is_copy |= recurring > np.maximum(own, _MOST_BOILERPLATE_BYTES)
    so_far = np.append(0, np.cumsum(sizes - shared))
    before = so_far[:-1] - so_far[np.searchsorted(holders, holders)]
    at_edge = np.minimum(before, own - before) <= _MOST_BYTES_OUTSIDE
    return at_edge & (documents_with(at_edge & ~is_copy) >= enough)
