"""The readers of files: how their time grows, and whether a PDF agrees with its HTML."""

import io
import json
import math
import os
import time
import zipfile
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import safetensors.numpy

from benchmarks.measuring import report
from benchmarks.preprocessing import corpus_of
from polyseme.errors import BadFileError
from polyseme.files import files_under
from polyseme.settings import TextSettings
from polyseme.tables.word_lists import WordTable
from polyseme_services.corpus.shards import Corpus
from polyseme_services.geometry.points.reading import read_cloud
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import silent
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.markup.wiki import article_prose
from polyseme_services.text.documents.passages import WikiArticle
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.vectors.files.matrices.word_files import read_word_file
from polyseme_services.vectors.files.reading import read_vectors

_SENTENCE = "The pump moves water from the river to the mill."
_REPEATS = 5_000
_ROUNDS = 3
_MOST_FREQUENT = 2_000
_LINES_A_PAGE = 50

Maker = Callable[[int], bytes]
"""Makes a file in which something is repeated so many times."""
Reader = Callable[[Source], object]


def _text(*repeated: str, start: str = "", end: str = "") -> Maker:
    return lambda n: (start + "".join(piece * n for piece in repeated) + end).encode()


def _dump(*repeated: str) -> Maker:
    start, end = "<mediawiki><page><revision><text>", "</text></revision></page></mediawiki>"
    return _text(*(piece.replace("<", "&lt;") for piece in repeated), start=start, end=end)


def _zip(member: str, content: Maker, **fixed: str) -> Maker:
    def make(n: int) -> bytes:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, data in {**fixed, member: content(n)}.items():
                archive.writestr(name, data)
        return file.getvalue()

    return make


def _links(kind: str, target: str) -> str:
    return f'<r><Relationship Id="a" Type="{kind}" Target="{target}"/></r>'


def _pdf(n: int) -> bytes:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(file := io.BytesIO())
    for line in range(n):
        canvas.drawString(70, 750 - 13 * (line % _LINES_A_PAGE), _SENTENCE)
        if (line + 1) % _LINES_A_PAGE == 0:
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def _long_key(n: int) -> bytes:
    return json.dumps([{"a" * 20 * n: {f"b{key}": "c" for key in range(n)}}]).encode()


_PARAGRAPH = f"<p>{_SENTENCE}</p>\n"
_RUNS = _text(f"<p><r><t>{_SENTENCE}</t></r></p>", start="<d>", end="</d>")
_MAIN_PART = {"_rels/.rels": _links("officeDocument", "a.xml")}
_SLIDES = {
    "a.xml": '<p xmlns:r="r"><sldId r:id="a"/></p>',
    "_rels/a.xml.rels": _links("slide", "b.xml"),
}
_BOOK = {
    "META-INF/container.xml": '<c><rootfile full-path="a.opf"/></c>',
    "a.opf": '<p><item id="a" href="a.html" media-type="text/html"/><itemref idref="a"/></p>',
}
_PACKAGE = {"[Content_Types].xml": "<t/>", **_MAIN_PART}
_RECORD = json.dumps({"text": _SENTENCE})
_MAIL = "From a@example.org Mon Jan  1 10:00:00 2024\nSubject: a\n\n"
_CUE = "1\n00:00:01,000 --> 00:00:02,000\n"

_ORDINARY = {
    "a.txt": _text(f"{_SENTENCE}\n"),
    "a.csv": _text(f"1,{_SENTENCE}\n", start="id,text\n"),
    "a.jsonl": _text(f"{_RECORD}\n"),
    "a.json": _text(f"{_RECORD},\n", start="[", end=f"{_RECORD}]"),
    "a.html": _text(_PARAGRAPH),
    "a.md": _text(f"- *A* [b](c) {_SENTENCE}\n\n"),
    "wiki.xml": _dump(f"{{{{a|b}}}} [[c|d]] {_SENTENCE}<ref>e</ref>\n"),
    "a.xml": _text(_PARAGRAPH, start="<d>", end="</d>"),
    **dict.fromkeys(("a.rst", "a.adoc", "a.org"), _text(f"{_SENTENCE}\n\n")),
    "a.pdf": _pdf,
    "a.docx": _zip("a.xml", _RUNS, **_PACKAGE),
    "a.pptx": _zip("b.xml", _RUNS, **_PACKAGE, **_SLIDES),
    "a.odt": _zip("content.xml", _RUNS, mimetype="application/vnd.oasis.opendocument.text"),
    "a.epub": _zip("a.html", _text(_PARAGRAPH), **_BOOK),
    "a.mbox": _text(f"{_MAIL}{_SENTENCE}\n\n"),
    "a.srt": _text(f"{_CUE}{_SENTENCE}\nYes.\n\n"),
}
_BROKEN = {
    "a.txt": [_text("word "), _text("a"), _text("con-\n")],
    "a.csv": [_text('5","b\n', start="id,text\n"), _text("a,", start="id,text\n")],
    "a.jsonl": [_text('{"text": "a\n', start=f"{_RECORD}\n")],
    "a.json": [_text("["), _text('{"text": "a ', start="["), _long_key],
    "a.html": [
        *map(_text, ("<!-- a ", "<!-- a> ", "<div>a ", "<b>a ", '<a b="', "<a ", "<script>a ")),
        _text("<div>a ", "</i>"),
        _text("<pre>a "),
        _text("<nav><a href=a>a ", "</nav>"),
        _text("a=b ", start="<p "),
    ],
    "a.md": [
        *map(_text, ("[a](", "*a _b ", "> ", "- ", "<!-- a ", "`a ``b ", "{%a ", "$$\n", "[^a"))
    ],
    "wiki.xml": [
        *map(_dump, ("{{a|", "<ref>", "[[", "[[a|", "<!-- a ", "[http://a ", "= ")),
        _dump("[[a|", "]]"),
    ],
    "a.xml": [_text("<p>a "), _text("<!-- a "), _text("<a>b ", "</a>"), _text('<a b="')],
    "a.rst": [_text("a::\n\n"), _text(" ", end="a"), _text(":a")],
    "a.adoc": [_text("\n----\n....a\n"), _text("[")],
    "a.org": [_text("#+begin_src\n")],
    "a.pdf": [_text("1 0 obj <<", start="%PDF-1.4\n")],
    "a.docx": [_zip("a.xml", _text("<p><r><t>a "), **_PACKAGE)],
    "a.mbox": [
        _text("To: a\n"),
        _text("-", start=_MAIL, end="a"),
        _text("a;", start='Content-Type: text/plain; b="'),
        _text("On a@b ", start=_MAIL, end=":"),
    ],
    "a.srt": [_text(piece, start=_CUE) for piece in ("<i ", "{a ", "[a ", "a\n")],
}


def _numbered(pattern: str, start: str = "", end: str = "") -> Maker:
    return lambda n: (start.format(n) + "".join(map(pattern.format, range(n))) + end).encode()


def _npz(n: int) -> bytes:
    np.savez(file := io.BytesIO(), words=np.arange(n).astype(str), vectors=np.ones((n, 50)))
    return file.getvalue()


def _tensor(n: int) -> bytes:
    return safetensors.numpy.save({"vectors": np.ones((n, 50), np.float32)})


def _many_tensors(n: int) -> bytes:
    spans = {row: [8 * row, 8 * row + 8] for row in range(n)}
    entries = {k: {"dtype": "F32", "shape": [1, 2], "data_offsets": at} for k, at in spans.items()}
    header = json.dumps(entries).encode()
    return len(header).to_bytes(8, "little") + header + bytes(8 * n)


_ROW = " 0.125" * 50 + "\n"
# For each kind of file, an ordinary one and then the broken ones.
_VECTORS = {
    "a.vec": [
        _numbered("w{}" + _ROW),
        _text("1", start="a 1 ", end="x"),
        _text(" 0.5", start="a", end=" x"),
        _text("a\r"),
    ],
    "a.csv": [
        _numbered('"w {}"' + _ROW.replace(" ", ",")),
        _text('5","b'),
        _text('""', start='a,1,2\nb,3,4\n"', end=",1,2\n"),
    ],
    "a.bin": [_numbered("w{} " + "\0\0\0?" * 50, "{} 50\n"), _text("\0 ", start="9 2\n")],
    "a.zip": [_zip("a.txt", _numbered("w{}" + _ROW))],
    "a.npz": [_npz, lambda n: _npz(n)[:-9]],
    "a.safetensors": [_tensor, _many_tensors, _text("[", start='\0\0\1\0\0\0\0\0{"a":')],
}
_WORDS = {
    "a.txt": [_numbered("w{}\n"), _numbered("w{},"), _text('"a\n'), _text("\n", end="a")],
    "a.csv": [
        _numbered("w{0},{0}\n", "word,count\n"),
        _text('5","b\n'),
        _text(",1", "\nw", start="a"),
        _text("\nw", ",1", start="a"),
    ],
    "a.json": [_numbered('"w{0}": {0}, ', "{{", '"w0": 0}'), _text("[")],
}


def _points(header: str = "", line: str = "0.125 -2.5 3e-2\n") -> Maker:
    return lambda n: (header.format(n=n) + line * n).encode()


def _npy(n: int) -> bytes:
    np.save(file := io.BytesIO(), np.ones((n, 3)))
    return file.getvalue()


def _distances(cells: Callable[[int, int], int]) -> Maker:
    """Of points on a line. `cells` takes a row's number and their count, and gives its length."""

    def make(n: int) -> bytes:
        count = math.isqrt(10 * n)
        rows = (",".join(f"{abs(i - j)}.0" for j in range(cells(i, count))) for i in range(count))
        return "\n".join(rows).encode()

    return make


_POINTS = {
    "a.csv": [
        _points("name,x,y\n", "a,0.125,-2.5\n"),
        *map(_text, ("1.5,", '5","b\n', "# ", "9")),
        _text("1\n", "2,"),
    ],
    "a.npy": [_npy, lambda n: _npy(n)[:-9]],
    "a.off": [_points("OFF\n{n} 0 0\n"), _text("#\n", start="OFF\n"), _text("1 ", start="OFF\n")],
    "distances.csv": [_distances(lambda _, count: count)],
    "triangle.csv": [_distances(lambda row, _: row)],
}


def measure_growth(scratch: Path) -> None:
    """A reader whose time follows its input takes ten times as long for ten times as much."""
    for name, ordinary in _ORDINARY.items():
        _report_growth(name, scratch / name, _read_document, ordinary, *_BROKEN.get(name, ()))
    for kind, read, files in (
        ("vectors", read_vectors, _VECTORS),
        ("points", read_cloud, _POINTS),
        ("a matrix's words", read_word_file, _WORDS),
        ("a word list", _read_word_list, {name: _WORDS[name] for name in ("a.txt", "a.csv")}),
    ):
        for name, makers in files.items():
            _report_growth(f"{kind} from {name}", scratch / name, read, *makers)


def _report_growth(title: str, path: Path, read: Reader, ordinary: Maker, *broken: Maker) -> None:
    ratio, seconds, size = _growth(ordinary, path, read)
    figure = f"{ratio:.1f} times ({size / seconds / 1e6:.1f} MB/s)"
    if figures := [_growth(make, path, read)[:2] for make in broken]:
        figure += "; broken, at worst: {:.1f} times ({:.2f} s)".format(*max(figures))
    report(f"Reading {title}, ten times the input", figure)


def _growth(make: Maker, path: Path, read: Reader) -> tuple[float, float, int]:
    """The ratio of the best times for two sizes, with the larger's seconds and bytes."""
    seconds = []
    for repeats in (_REPEATS, 10 * _REPEATS):
        size = path.write_bytes(make(repeats))
        seconds.append(min(_seconds(read, Source(path, path.name)) for _ in range(_ROUNDS)))
    return seconds[1] / seconds[0], seconds[1], size


def _read_document(source: Source) -> None:
    file = Unpacker(source, source.path.parent, FaultTally(), lambda _: False, is_alone=True)
    for document in file.documents(silent):
        for passage in read_passages(document, "", file.faults):
            if isinstance(passage, WikiArticle):
                deque(article_prose(passage), maxlen=0)


def _read_word_list(source: Source) -> None:
    WordTable.read(source.path.read_bytes(), source.name).words()


def _seconds(read: Reader, source: Source) -> float:
    """Of CPU time, with that of the process that reads a PDF."""
    start = _cpu_seconds()
    with suppress(BadFileError):
        read(source)
    return _cpu_seconds() - start


def _cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def compare_pdf_with_html(pdf: Path, html: Sequence[Path], scratch: Path) -> None:
    """Of one manual. `html` has its pages, or folders of them."""
    pages = [page for path in html for page in files_under(path) if ".htm" in page.suffix]
    corpora = [corpus_of(files, scratch, TextSettings(phrase_passes=0)) for files in ([pdf], pages)]
    first, second = map(_most_frequent, corpora)
    share = len(first & second) / max(len(first), len(second))
    report(f"{pdf.name} and its HTML", f"{share:.1%} of {len(first):,} most frequent words agree")


def _most_frequent(corpus: Corpus) -> set[str]:
    """Words with the same count are taken in alphabetical order."""
    ranked = sorted(zip((-corpus.counts).tolist(), corpus.words, strict=True))
    return {word for _, word in ranked[:_MOST_FREQUENT]}
