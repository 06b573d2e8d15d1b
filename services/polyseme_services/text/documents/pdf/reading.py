"""Extracting the prose of a PDF file, with the page of each line."""

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module

from polyseme.errors import BadFileError
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.pdf import lines as pdf_lines
from polyseme_services.text.documents.pdf.layout import PdfLayout
from polyseme_services.text.documents.pdf.lines import PdfLine, PdfPage

_PAGES_SHOWN = 5
_SCANNED = "scanned, with no text in the picture. Run OCR on it, as with ocrmypdf"
_UNMAPPED = (
    "set in fonts without a Unicode mapping, or with a wrong one. Export it again, or run OCR on it"
)


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the lines of a PDF file's prose, marked where a sentence runs on.

    Raises:
        BadFileError: The file is encrypted.
        PartlyReadError: It has pages that are damaged, scanned, or in fonts without a Unicode
            mapping.
    """
    layout = PdfLayout()
    faults: list[str] = []
    yield from layout.passages(_pages(file.source, faults))
    for pages, cause in ((layout.scanned, _SCANNED), (layout.unmapped, _UNMAPPED)):
        if pages:
            shown = ", ".join(map(str, pages[:_PAGES_SHOWN]))
            more = f" and {len(pages) - _PAGES_SHOWN:,} more" if pages[_PAGES_SHOWN:] else ""
            faults.append(f"page{'s' if pages[1:] else ''} {shown}{more}: {cause}.")
    if faults:
        raise PartlyReadError(f"{file.source.name}, {' Also '.join(faults)}")


def _pages(source: Source, faults: list[str]) -> Iterator[PdfPage]:
    """Yield the pages that the program `lines` prints, and add to `faults` if it ends early."""
    command = [sys.executable, "-P", pdf_lines.__file__, str(source.path)]
    size, printed, done = source.path.stat().st_size, 0, 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            for record in process.stdout or ():
                if record.endswith(b"\n"):
                    lines, *rest = json.loads(record)
                    printed, done = printed + len(record), done + 1
                    source.check_expansion(printed, size)
                    yield PdfPage([PdfLine(*line) for line in lines], *rest)
            status = process.wait()
        finally:
            process.kill()
    if status == pdf_lines.ENCRYPTED:
        raise BadFileError(f"{source.name} is encrypted. Save a copy without a password.")
    if status:
        import_module("pypdfium2")  # If the library is missing, the file is not to blame.
        faults.append(
            f"from page {done + 1}: a truncated or damaged PDF, or a page that takes over "
            f"{pdf_lines.MOST_SECONDS_A_PAGE} seconds or {pdf_lines.MOST_BYTES >> 30} GiB. "
            "Export it again."
        )
