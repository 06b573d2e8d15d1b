"""Writing a model's vectors in the formats that other tools read."""

from collections.abc import Sequence
from pathlib import Path

from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import Progress, silent


def write_vectors(
    path: Path, words: Sequence[str], matrix: Floats, file_format: str, progress: Progress = silent
) -> None:
    """Write words and their vectors, of shape (words, d), to a file.

    `file_format` is one of `EXPORT_FORMATS`. "word2vec-binary" has raw floats, and the others are
    text with the nine digits that restore a float32. All but "glove" start with a line that gives
    the shape.
    """
    line = b" %.9g" * matrix.shape[1] + b"\n"
    with path.open("wb") as file:
        if file_format != "glove":
            file.write(b"%d %d\n" % matrix.shape)
        for row, (word, vector) in enumerate(zip(words, matrix, strict=True)):
            if row % 1000 == 0:
                progress("writing", row / len(words))
            if file_format == "word2vec-binary":
                file.write(word.encode() + b" " + vector.astype("<f4").tobytes() + b"\n")
            else:
                file.write(word.encode() + line % tuple(vector.tolist()))
