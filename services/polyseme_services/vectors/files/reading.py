"""Recognising the format of a vector file, and handing it to that format's reader."""

from polyseme_services.runtime.store.array_files import is_array_file, open_arrays
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.vectors.files.matrices.matching import WordFile, with_words
from polyseme_services.vectors.files.matrices.reading import read_matrix
from polyseme_services.vectors.files.rows import embedding_of
from polyseme_services.vectors.files.word2vec import fasttext
from polyseme_services.vectors.files.word2vec.reading import is_word2vec, read_word2vec
from polyseme_services.vectors.files.zipped import open_unzipped
from polyseme_services.vectors.model import Embedding


def read_vectors(
    source: Source, progress: Progress = silent, words: WordFile | None = None, tensor: str = ""
) -> Embedding:
    """Read a file of word vectors, which may be compressed. Its content tells its format.

    Args:
        source: A file of word2vec, GloVe or fastText, a table, a .npy, .npz or safetensors file, or
            a zip file of one of these.
        words: The words for the rows of a file that has none.
        tensor: The name of the matrix to read, in a file of several, or "" for the obvious one.

    Raises:
        BadFileError: The file is in none of these formats, is damaged, or does not fit the words.
    """
    with open_unzipped(source, progress) as stream:
        if is_array_file(stream.peek()):
            with open_arrays(source, stream, progress) as arrays:
                rows = read_matrix(source, arrays, words, tensor)
        elif tensor:
            raise source.error("at its start", "this is no .npz or safetensors. Drop `tensor`.")
        elif stream.peek().startswith(fasttext.MAGIC):
            rows = fasttext.read_fasttext(source, stream, progress)
        else:
            rows = read_word2vec(source, stream, words is not None)
    return embedding_of(source, with_words(source, rows, words), progress)


def holds_vectors(start: bytes) -> bool:
    """Tell from a file's first bytes whether it holds words with their vectors, and not prose."""
    return start.startswith(fasttext.MAGIC) or is_word2vec(start)
