"""Reading word vectors from the files that hold arrays: .npy, .npz and safetensors."""

import re
from io import BufferedReader
from typing import Any

from polyseme.errors import BadFileError, quoted
from polyseme.tables.headings import COUNT_HEADINGS, WORD_HEADINGS
from polyseme.tables.workbooks import ZIP_SIGNATURE
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.store.zips import open_zip
from polyseme_services.runtime.work import Progress
from polyseme_services.runtime.store import array_files
from polyseme_services.vectors.files.matrices.matching import WordFile, Words, with_words
from polyseme_services.vectors.files.rows import VectorRows
from polyseme_services.runtime.store.array_files import NPY_MAGIC, Tensor, is_safetensors
from polyseme_services.vectors.files.unread_formats import PICKLED_ARRAY
from polyseme_services.vectors.files.zipped import members_of, open_member

_WORD_VECTORS = re.compile(
    r"(?:(?:.*\.)?(?:word_embeddings?|wte|embed_tokens|(?:tok|token)_embeddings?|embed_in)"
    r"|shared|embeddings?|(?:word_)?vectors)(?:\.weight)?"
)
"""The names under which models keep the vectors of their words, and not those of positions."""
_NAMES_OF_WORDS = WORD_HEADINGS | {"keys", "index_to_key", "index2word", "itos", "ids"}
_MOST_LISTED_TENSORS = 8
_MOST_ARRAYS = 5_000


def is_matrix_file(start: bytes) -> bool:
    """Tell from its first bytes whether a file is .npy, safetensors or a zip file, as .npz is."""
    return start.startswith((NPY_MAGIC, ZIP_SIGNATURE)) or is_safetensors(start)


def read_matrix_file(
    source: Source, stream: BufferedReader, words: WordFile | None, name: str, progress: Progress
) -> VectorRows:
    """Read the matrix called `name`, or else the obvious one, from the file that `stream` opens.

    The rows have words only if a .npz file holds them, and the user gave no `words`.

    Raises:
        BadFileError: The file is damaged, has no such matrix, or has no row for each word.
    """
    if stream.peek().startswith(ZIP_SIGNATURE):
        return _read_npz(source, words, name, progress)
    if is_safetensors(stream.peek()):
        found = array_files.read_safetensors_header(source, stream)
    else:
        found = [array_files.read_npy_header(source, stream)]
    return VectorRows([], array_files.read_matrix(source, stream, _choose(source, found, words, name)))


def _read_npz(source: Source, words: WordFile | None, name: str, progress: Progress) -> VectorRows:
    """Read a matrix of a .npz file and, unless there are `words`, its own words and counts."""
    with open_zip(source) as archive:
        members = {one.filename.removesuffix(".npy"): one for one in members_of(archive)}
        if len(members) > _MOST_ARRAYS:
            raise BadFileError(f"{source.name} has over {_MOST_ARRAYS:,} arrays. Save one matrix.")

        def read(key: str, reader: Any = None) -> Any:
            """Return what `reader` makes of the array called `key`, or else its header."""
            with open_member(archive, members[key], progress) as stream:
                header = array_files.read_npy_header(source, stream, key)
                return reader(source, stream, header) if reader else header

        found = list(map(read, members))
        chosen = _choose(source, found, words, name)
        rows = VectorRows([], read(chosen.name, array_files.read_matrix))
        if words or not (own := _words_among(source, found)):
            return rows
        counted = [one for one in found if one.name.lower() in COUNT_HEADINGS and one.kind in "iu"]
        counts = read(counted[0].name, array_files.read_items) if counted else None
        listed = Words.of(read(own.name, array_files.read_items), counts)
    return with_words(source, rows, WordFile(f"Its array {quoted(own.name)}", [listed]))


def _words_among(source: Source, found: list[Tensor]) -> Tensor | None:
    """Return the array that holds the words: the one named so, or else the only list of text."""
    lists = [one for one in found if one.shape[1:] in ((), (1,)) and one.shape]
    named = [one for one in lists if one.name.lower() in _NAMES_OF_WORDS and one.kind != "f"]
    texts = [one for one in named if one.kind in "USO"] or [t for t in lists if t.kind in "USO"]
    if len(likely := texts or named) > 1:
        raise BadFileError(
            f"{source.name} has several lists that may be its words: {_listed(likely)}. "
            'Name the right one "words", or give a file of words with `words`.'
        )
    if not likely and any(one.kind == "O" for one in found):
        raise BadFileError(f"{source.name} may have its words in {PICKLED_ARRAY}")
    return likely[0] if likely else None


def _choose(source: Source, found: list[Tensor], words: WordFile | None, name: str) -> Tensor:
    """Return the tensor called `name` or, without a name, the one that has the words' vectors.

    That is the only matrix, the only one with a row for each word, or the one with a usual name.
    """
    if name:
        likely = [one for one in found if one.name == name]
    elif len(found) == 1:
        likely = found
    else:
        likely = [one for one in found if len(one.shape) == 2 and one.shape[1] > 1]
        likely = [one for one in likely if words and words.fits(one.shape[0])] or likely
        likely = [one for one in likely if _WORD_VECTORS.fullmatch(one.name.lower())] or likely
    if len(likely) == 1:
        return likely[0]
    if likely:
        problem = f"has {len(likely):,} matrices: {_listed(likely)}. Choose one with `tensor`"
    elif name:
        problem = f"has no tensor {quoted(name)}. Choose `tensor` from: {_listed(found)}"
    elif any(one.kind == "O" for one in found):
        raise BadFileError(f"{source.name} holds {PICKLED_ARRAY}")
    else:
        problem = f"has no matrix, but: {_listed(found)}. Save one with a row for each word"
    raise BadFileError(f"{source.name} {problem}.")


def _listed(found: list[Tensor]) -> str:
    """List the names and shapes of the tensors that have the most rows, for a message."""
    longest = sorted(found, key=lambda one: one.shape[:1], reverse=True)[:_MOST_LISTED_TENSORS]
    more = f", and {len(found) - len(longest):,} more" if len(found) > len(longest) else ""
    return (", ".join(map(str, longest)) or "nothing") + more
