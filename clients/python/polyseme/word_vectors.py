"""Turning the word vectors that a program holds in memory into the two files of an import.

NumPy, pandas and gensim are never imported: their objects are known by their attributes.
"""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from polyseme.arguments import as_path, is_several, wrong_type
from polyseme.arrays import as_npy
from polyseme.errors import BadFileError, InvalidArgumentError, quoted
from polyseme.files import Content, PathLike
from polyseme.tables.headings import COUNT_HEADINGS, WORD_HEADINGS

Vectors = PathLike | tuple[Iterable[str], Any] | Mapping[str, Any] | Any
"""A file, a pair of words and a matrix, a mapping, a gensim `KeyedVectors`, or a DataFrame."""

_FORMS = "a path, a pair (words, matrix), a mapping, a gensim KeyedVectors, or a DataFrame"
_FROM_SPACY = (
    "In Python, give `import_vectors` the mapping "
    "{nlp.vocab.strings[key]: vector for key, vector in nlp.vocab.vectors.items()}."
)


def as_files(vectors: Any, words: Any, column: str) -> tuple[Any, Any, str]:
    """Return what to upload for the arguments `path`, `words` and `column` of an import.

    Returns:
        The vectors and the words, each a path or a `Content`, and the column of a file of words.
        The words are None if the vectors' file must have its own.

    Raises:
        InvalidArgumentError: The vectors are of no known form, or do not fit the words.
        BadFileError: The path is a folder's.
    """
    if _is_path(vectors):
        _refuse_folder(vectors)
        return vectors, _words_file(words), column
    if hasattr(vectors, "column_names") and hasattr(vectors, "to_pandas"):  # An Arrow table.
        vectors = vectors.to_pandas()
    counts = None
    if hasattr(vectors, "columns") and words is None:
        words, vectors, counts = _split_frame(vectors, column)
        column = ""
    elif words is None:
        words, vectors, counts = _split(vectors)
    elif isinstance(vectors, Mapping) or hasattr(vectors, "index_to_key"):
        raise InvalidArgumentError("The vectors have words of their own. Drop `words`.")
    matrix = as_npy("matrix", vectors, single=True)
    return matrix, _words_file(words, counts), column


def _is_path(value: Any) -> bool:
    """Tell whether an argument names a file."""
    return isinstance(value, str | bytes | os.PathLike)


def _refuse_folder(path: Any) -> None:
    """Refuse a folder, and say how to import the model that spaCy or Hugging Face keeps in it."""
    if not os.path.isdir(folder := as_path("path", path)):  # noqa: PTH112 - it never raises.
        return
    remedy = "Name the file in it that has the vectors, and a file of its words with `words`."
    if any(any(folder.glob(f"{inner}key2row")) for inner in ("", "vocab/", "*/vocab/")):
        remedy = f"It is a spaCy model, which is not read. {_FROM_SPACY}"
    raise BadFileError(f"{folder} is a folder. {remedy}")


def _split(vectors: Any) -> tuple[Any, Any, Any]:
    """Return the words, the matrix and any counts of a pair, a mapping or gensim's vectors."""
    keyed = getattr(vectors, "wv", vectors)
    if hasattr(keyed, "index_to_key"):
        count = len(keyed.key_to_index)  # There may be room for more.
        counts = getattr(keyed, "expandos", {}).get("count")
        counts = None if counts is None else counts[:count].tolist()
        return keyed.index_to_key[:count], keyed.vectors[:count], counts
    if hasattr(vectors, "key2row"):
        raise InvalidArgumentError(f"spaCy's vectors have hashes in place of words. {_FROM_SPACY}")
    if hasattr(vectors, "items"):  # A mapping, or a Series of vectors.
        pairs = list(vectors.items())
        return [word for word, _ in pairs], [vector for _, vector in pairs], None
    if isinstance(vectors, tuple | list) and len(vectors) == 2 and vectors[0] is not None:
        return vectors[0], vectors[1], None
    if is_several(vectors):
        raise InvalidArgumentError(f"The vectors have no words. Give `words` too, or {_FORMS}.")
    raise wrong_type("path", _FORMS, vectors)


def _split_frame(frame: Any, column: str) -> tuple[Any, Any, Any]:
    """Return the words, the matrix and any counts of a DataFrame of pandas or Polars.

    A vector is a row's numbers, or else is one cell. Other columns of text are left out.
    """
    names = list(frame.columns)
    if len(set(names)) < len(names) or not len(frame):
        raise InvalidArgumentError("The DataFrame must have rows, and no heading twice.")
    firsts = {name: next(filter(_is_filled, frame[name]), None) for name in names}
    texts = [name for name in names if isinstance(firsts[name], str | bytes)]
    chosen = _words_column(frame, names, texts, column)
    counted = [name for name in names if str(name).lower() in COUNT_HEADINGS]
    others = [name for name in names if name not in (chosen, *texts, *counted)]
    lists = [name for name in others if is_several(firsts[name])]
    whole = [name for name in others if isinstance(firsts[name], Integral)]
    whole = [name for name in whole if not str(name)[-1:].isdigit()]  # Unlike "dim_7".
    if len(lists) > 1:
        raise InvalidArgumentError(f"The DataFrame has vectors in {_listed(lists)}. Keep one.")
    if not lists and 0 < len(whole) < len(others):
        raise InvalidArgumentError(
            f"The DataFrame has whole numbers in {_listed(whole)}, which seem to be no "
            "coordinates. Drop such a column, or convert it to float."
        )
    return (
        frame.index if chosen is None else list(frame[chosen]),
        list(frame[lists[0]]) if lists else frame[others],
        frame[counted[0]].to_list() if counted else None,
    )


def _words_column(frame: Any, names: list[Any], texts: list[Any], column: str) -> Any:
    """Return the heading of a DataFrame's words, or None if they are in its index.

    `names` are all its headings, and `texts` those of its columns of text.
    """
    if column:
        places = {str(place): name for place, name in enumerate(names, 1)}
        places |= {str(name): name for name in names}
        if str(column) not in places:
            raise InvalidArgumentError(
                f"The DataFrame has no column {quoted(str(column))}, but {_listed(names)}."
            )
        return places[str(column)]
    index = getattr(frame, "index", ())
    has_text_index = isinstance(next(filter(_is_filled, index), None), str | bytes)
    if named := [name for name in names if str(name).lower() in WORD_HEADINGS]:
        texts = named
    elif has_text_index or (not texts and getattr(index, "name", None) is not None):
        return None
    if len(texts) == 1:
        return texts[0]
    if texts:
        raise InvalidArgumentError(
            f"The DataFrame has text in {_listed(texts)}. Say which has the words, with `column`."
        )
    raise InvalidArgumentError(
        "The DataFrame has no words: its index and its columns are numbers. Give `words` too, or "
        "name a column of ids with `column`. If its headings are the words, transpose it."
    )


def _is_filled(cell: Any) -> bool:
    """Tell a cell's value from the marks that stand for a missing one."""
    return cell is not None and not (isinstance(cell, float) and cell != cell)


def _listed(names: list[Any]) -> str:
    """List the first few of a DataFrame's headings, for a message."""
    return ", ".join(quoted(str(name)) for name in names[:8]) + ", and more" * (len(names) > 8)


def _words_file(words: Any, counts: list[Any] | None = None) -> Any:
    """Return a file's path or None as it is, and words in memory as JSON, with their `counts`.

    A mapping gives each word the number of its row, and so does a Series of numbers by words.
    """
    if words is None or _is_path(words):
        return words
    if not is_several(words) or isinstance(words, set | frozenset):
        raise wrong_type("words", "a path, or a list in the order of the rows", words)
    if hasattr(words, "iloc") and words.index.inferred_type == "string" and words.ndim == 1:
        words = words.to_dict() if words.dtype.kind in "iuf" else words
    value: Any = [_as_word(index, word) for index, word in enumerate(words)]
    if isinstance(words, Mapping):
        value = dict(zip(value, words.values(), strict=True))
    else:
        value = {"words": value, "counts": counts}
    data = json.dumps(value, default=_as_json, separators=(",", ":")).encode()
    return Content("`words`", len(data), [data])


def _as_json(value: Any) -> int | None:
    """Convert one of NumPy's whole numbers for JSON. Anything else is no row and no count."""
    return int(value) if isinstance(value, Integral) else None


def _as_word(index: int, word: Any) -> str:
    """Return the word at `index` as a string. It may also be bytes or, as an id, a whole number."""
    if isinstance(word, str | Integral):
        return str(word)
    if isinstance(word, bytes):
        return word.decode(errors="backslashreplace")
    error = wrong_type(f"words[{index}]", "a string", word)
    hint = ' Unless it gets keep_default_na=False, pandas reads "null" and "nan" as missing.'
    raise error if _is_filled(word) else InvalidArgumentError(f"{error}{hint}")
