"""Recognising the files that are not read as vectors or as points, to name each with a way out."""

import re

import numpy as np

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import BUFFER_BYTES, Source

_IN_PYTHON = "give `import_vectors` the pair (words, matrix) in Python"
_AS_MATRIX = f"Save its matrix as a .npy file and import that with `words`, or {_IN_PYTHON}."
_AS_FRAME = "Read it with pandas.{}(FILE), and give `import_vectors` that DataFrame in Python."
_AS_POINTS = "It has no words. To measure its points, save them as .npy, and use --points."
_PICKLE = "a pickle, which is never loaded, since that could run any program"
_FROM_PICKLE = (
    "If you trust it, convert it with the program that wrote it. For gensim: "
    "KeyedVectors.load(FILE).save_word2vec_format('vectors.bin', binary=True), or the same with "
    f"Word2Vec.load(FILE).wv. Or load it yourself, and {_IN_PYTHON}."
)
_PICKLE_START = rb"\x80[\x02-\x05]|\([dl]p\d+\n|c(copy_reg|copyreg|numpy[\w.]+)\n|[}\]]q\x00"
_COMMENTS = rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*[\r\n])*+"
OFF_START = _COMMENTS + rb"(ST)?C?N?4?n?OFF[ \t\d]*+[\r\n#]"
"""A pattern for the start of an OFF mesh, which is read as points, but not as vectors."""

_FORMATS = {
    _PICKLE_START: (_PICKLE, _FROM_PICKLE),
    rb"\x78[\x01\x5e\x9c\xda].{0,200}?[\0-\x08]|ZF0x|\x04\x22\x4d\x18": (
        f"compressed as joblib does it, and so probably {_PICKLE}",
        _FROM_PICKLE,
    ),
    rb"\x89HDF\r\n": ("an HDF5 file", f"Open it with h5py or pandas. {_AS_MATRIX}"),
    rb"PAR1\x15": ("a Parquet file", _AS_FRAME.format("read_parquet")),
    rb"ARROW1\0|\xff{4}..\0\0": ("an Arrow or Feather file", _AS_FRAME.format("read_feather")),
    rb"SQLite format 3\0": ("an SQLite database, such as a .magnitude file", _AS_MATRIX),
    rb"GGUF.\0": ("a GGUF model", _AS_MATRIX),
    rb"MATLAB \d\.\d MAT": ("a MATLAB file", f"Open it with scipy.io.loadmat. {_AS_MATRIX}"),
    rb"%%MatrixMarket": ("a Matrix Market file", f"Open it with scipy.io.mmread. {_AS_MATRIX}"),
    rb"X\n\0\0\0|RD[AX]\d\n": ("a data file of R", "Save its matrix with write.table."),
    rb".{257}ustar[\0 ]|7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ": (
        "an archive",
        "Unpack it, and import the file that has the vectors.",
    ),
    rb"\xff\xfe.\0|\xfe\xff\0": ("not UTF-8 text, but UTF-16", "Save it as UTF-8."),
    rb"version https://git-lfs": ("a pointer of Git LFS", "Fetch the real file: git lfs pull"),
    rb"(?i:\s*<!doctype html|\s*<html[ >])": ("a web page", "Download the vectors again."),
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d-]': (
        "JSON",
        "Load it in Python, and give `import_vectors` a mapping from each word to its vector.",
    ),
    OFF_START: ("an OFF mesh", "It has no words. To measure its points, use --points."),
    rb"ply\s+(format|comment)": ("a PLY mesh", _AS_POINTS),
    _COMMENTS + rb"(VERSION [.\d]+\s+FIELDS|FIELDS x)": ("a PCD point cloud", _AS_POINTS),
    _COMMENTS + rb"(mtllib \S+\.mtl|([ogs] [^\n]*\n\s*)*+(v[nt]? [^\n]*\n\s*){3})": (
        "an OBJ mesh",
        _AS_POINTS,
    ),
    rb"LASF.{0,20}\0|ASTM-E57": ("a LAS, LAZ or E57 scan", _AS_POINTS),
    rb"glTF.\0|solid[^\n]*\n\s*facet normal": ("a glTF or STL mesh", _AS_POINTS),
    rb"# vtk DataFile|(<\?xml[^>]*>\s*)?<VTKFile": ("a VTK file", _AS_POINTS),
}
"""By a pattern for a file's start, what the file is, and the way out for one who has vectors."""
_ROWS_TRIED = 50
_RAW_NUMBERS_TRIED = 100


def refuse_known_format(source: Source, start: bytes, way_out: str = "") -> None:
    """Refuse a file whose `start` shows a format that is not read, and name that format.

    The message ends in `way_out`, or by default in how to import the file's word vectors.
    """
    for signature, (what, for_vectors) in _FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            raise BadFileError(f"{source.name} is {what}. {way_out or for_vectors}")


def refuse_unknown_binary(source: Source, start: bytes) -> None:
    """Refuse a file without word2vec's header if its `start` has raw numbers or zero bytes."""
    if _holds_raw_numbers(start):
        raise BadFileError(
            f"{source.name} is binary numbers with no header and no words, like GloVe's "
            "vectors.bin or Projector's .bytes. Import the vectors.txt that GloVe writes with "
            f"-binary 0 or 2. Or read the matrix with numpy.fromfile, and {_IN_PYTHON}."
        )
    if b"\0" in start[:1000]:
        raise BadFileError(
            f"{source.name} is neither UTF-8 text nor a binary file of word2vec, fastText, NumPy "
            f"or safetensors. Open it with the program that wrote it. {_AS_MATRIX}"
        )


def refuse_pickle(source: Source, start: bytes) -> None:
    """Refuse a file of words if its `start` shows that it is a pickle."""
    if re.match(_PICKLE_START, start):
        raise BadFileError(
            f"{source.name} is {_PICKLE}. If you trust it, load it yourself, and save its words in "
            "a text file, one on each line."
        )


def refuse_zipped_format(source: Source, members: list[str]) -> None:
    """Refuse a zip file whose `members`' names show that it is a format of its own."""
    if any(name.endswith("data.pkl") for name in members):
        raise BadFileError(
            f"{source.name} is a PyTorch file. That is {_PICKLE}. If you trust it, load it with "
            f"torch.load(FILE). {_AS_MATRIX}"
        )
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
