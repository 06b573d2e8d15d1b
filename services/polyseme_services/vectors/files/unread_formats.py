"""Recognising the files that are not read as vectors, to name each and say how to convert it."""

import re

import numpy as np

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source

_IN_PYTHON = "give `import_vectors` the pair (words, matrix) in Python"
_NEVER_LOADED = "which is never loaded, since that could run any program. If you trust it,"
PICKLED_ARRAY = (
    f"an array of Python objects. That is a pickle, {_NEVER_LOADED} load it with "
    "numpy.load(FILE, allow_pickle=True), and save its words again as numpy.array(words, dtype=str)"
    f" or in a text file for `words`. Or {_IN_PYTHON}."
)
"""What a NumPy array of objects is, and the way out."""
_PICKLE = (
    f"a pickle, {_NEVER_LOADED} convert it with the program that wrote it. For gensim: "
    "KeyedVectors.load(FILE).save_word2vec_format('vectors.bin', binary=True), or the same with "
    f"Word2Vec.load(FILE).wv. Or load it yourself, and {_IN_PYTHON}."
)
_PYTORCH = (
    f"a PyTorch file. That is a pickle, {_NEVER_LOADED} load it with torch.load(FILE), save its "
    f"matrix with numpy.save or as safetensors, and import that with `words`. Or {_IN_PYTHON}."
)
_AS_FRAME = "Read it with pandas.{}(FILE), and give `import_vectors` that DataFrame in Python."
_AS_MATRIX = "Save its matrix as a .npy file and import that with `words`, or " + _IN_PYTHON + "."
_FROM_R = "Write its matrix with write.table(matrix, 'vectors.txt'), and import that."
_PICKLE_START = rb"\x80[\x02-\x05]|\([dl]p\d+\n|c(copy_reg|copyreg|numpy[\w.]+)\n|[}\]]q\x00"
_SIGNATURES = {
    _PICKLE_START: _PICKLE,
    rb"\x78[\x01\x5e\x9c\xda].{0,200}?[\0-\x08]|ZF0x|\x04\x22\x4d\x18": (
        f"compressed as joblib does it, and so probably {_PICKLE}"
    ),
    rb"\x89HDF\r\n": f"an HDF5 file, which is not read. Open it with h5py or pandas. {_AS_MATRIX}",
    rb"PAR1\x15": f"a Parquet file, which is not read. {_AS_FRAME.format('read_parquet')}",
    rb"ARROW1\0|\xff{4}..\0\0": (
        f"an Arrow or Feather file, which is not read. {_AS_FRAME.format('read_feather')}"
    ),
    rb"SQLite format 3\0": (
        "an SQLite database, such as a .magnitude file, which is not read. Import the word2vec or "
        f"GloVe file that it was made from, or read it with pymagnitude and {_IN_PYTHON}."
    ),
    rb"GGUF.\0": f"a GGUF model, which is not read. {_AS_MATRIX}",
    rb"MATLAB \d\.\d MAT": f"a MATLAB file, which is not read. Use scipy.io.loadmat. {_AS_MATRIX}",
    rb"X\n\0\0\0|RD[AX]\d\n": f"a data file of R, which is not read. {_FROM_R}",
    rb".{257}ustar[\0 ]|7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ": (
        "an archive that is not read. Unpack it, and import the file that has the vectors."
    ),
    rb"\xff\xfe.\0|\xfe\xff\0": "neither UTF-8 nor binary vectors, but UTF-16. Save it as UTF-8.",
    rb"version https://git-lfs": "a pointer of Git LFS. Fetch the real file with: git lfs pull",
    rb"(?i:\s*<!doctype html|\s*<html[ >])": "a web page. Download the file of vectors again.",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d-]': (
        "JSON, which is not read as vectors. Load it in Python, and give `import_vectors` a "
        "mapping from each word to its vector."
    ),
    rb"ply\r?\nformat |# \.PCD |VERSION [\d.]+\r?\nFIELDS |OFF\r?\n": (
        "a point cloud (PLY, PCD or OFF), which has no words. To measure points, use --points."
    ),
}
_ROWS_TRIED = 50
_RAW_NUMBERS_TRIED = 100


def refuse_unless_text(source: Source, start: bytes, is_binary: bool) -> None:
    """Refuse a file without word2vec's header, unless its `start` may be lines of vectors.

    `is_binary` says whether it starts with bytes that no text has.
    """
    known = (what for mark, what in _SIGNATURES.items() if re.match(mark, start, re.DOTALL))
    if what := next(known, None):
        raise BadFileError(f"{source.name} is {what}")
    if is_binary and _holds_raw_numbers(start):
        raise BadFileError(
            f"{source.name} is binary numbers with no header and no words, like GloVe's "
            "vectors.bin or Projector's .bytes. Import the vectors.txt that GloVe writes with "
            f"-binary 0 or 2. Or read the matrix with numpy.fromfile, and {_IN_PYTHON}."
        )
    if is_binary and b"\0" in start[:1000]:
        raise BadFileError(
            f"{source.name} is neither UTF-8 text nor a binary file of word2vec, fastText, NumPy "
            f"or safetensors. Open it with the program that wrote it. {_AS_MATRIX}"
        )


def refuse_pickle(source: Source, start: bytes) -> None:
    """Refuse a file of words if its `start` shows that it is a pickle."""
    if re.match(_PICKLE_START, start):
        raise BadFileError(
            f"{source.name} is a pickle, {_NEVER_LOADED} load it yourself, and save its words in a "
            "text file, one on each line."
        )


def refuse_zipped_format(source: Source, members: list[str]) -> None:
    """Refuse a zip file whose `members`' names show that it is a format of its own."""
    if any(name.endswith("data.pkl") for name in members):
        raise BadFileError(f"{source.name} is {_PYTORCH}")
    if "xl/workbook.xml" in members or "content.xml" in members:
        raise BadFileError(f"{source.name} is a workbook. Save its sheet as CSV, and import that.")


def refuse_other_precision(source: Source, start: bytes, count: int, width: int) -> None:
    """Refuse a word2vec binary file if its numbers are of half or of double precision.

    `start` is what follows its header, which promises `count` rows of `width` numbers.
    """
    rows = min(count, _ROWS_TRIED, BUFFER_BYTES // (16 * width))

    def fits(size: int) -> bool:
        """Tell whether the first rows start with words, if a number has `size` bytes."""
        return bool(re.match(rb"(?s)(?:[\r\n]*+[^\0- ]++ .{%d}){%d}" % (size * width, rows), start))

    for size, precision in ((2, "half"), (8, "double")):
        if rows > 1 and fits(size) and not fits(4):
            raise BadFileError(
                f"{source.name} has {precision}-precision numbers (float{8 * size}), and "
                "word2vec's binary format has float32. Save the vectors again as text or as "
                f"float32, or {_IN_PYTHON}."
            )


def _holds_raw_numbers(start: bytes) -> bool:
    """Tell whether bytes are floats or doubles of the size that vectors' coordinates have."""
    count = min(len(start) // 8, _RAW_NUMBERS_TRIED)
    with np.errstate(invalid="ignore"):
        sizes = [np.abs(np.frombuffer(start, dtype, count)) for dtype in ("<f4", "<f8")]
        return any(((size > 1e-6) & (size < 1e3)).sum() > 0.8 * count for size in sizes)
