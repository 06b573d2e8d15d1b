"""Turn an Excel workbook into tab-separated text, in a process of its own.

A few kilobytes of workbook can ask for any amount of memory: by unpacking, by one cell in a far
corner, or by repeating a long string. Calamine then aborts its process, which must not be the
caller's. So this file is also run as a script.
"""

import csv
import io
import re
import subprocess
import sys
from zipfile import ZipFile

ZIP_SIGNATURE = b"PK\x03\x04"
NO_VALUE = "#FORMULA WITHOUT A STORED VALUE"
"""What stands in a cell whose formula was written by a program that does not compute formulas."""

_MAX_UNPACKED_BYTES = 128_000_000
_MAX_MEMORY_BYTES = 1 << 30
_MAX_SECONDS = 60
_FORMULA_CELL = re.compile(
    rb"<c\b([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v>([^<]*)</v>)?\s*</c>"
)


def workbook_as_tsv(data: bytes, name: str) -> bytes:
    """Return the one filled sheet of the .xlsx file `name` as UTF-8, with a line for each row."""
    from polyseme.errors import BadFileError, printable  # The script needs nothing of Polyseme's.

    command = [sys.executable, "-P", __file__]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_SECONDS)
        if not child.returncode:
            return child.stdout
        cause = child.stderr.decode(errors="replace").strip() if child.returncode == 1 else ""
    except subprocess.TimeoutExpired:
        cause = f"it takes over {_MAX_SECONDS} seconds"
    cause = printable(cause[:300]) or f"its cells need over {_MAX_MEMORY_BYTES >> 20} MiB of memory"
    remedy = "Save the one sheet that has the table as an .xlsx or CSV file of its own."
    raise BadFileError(f"{name} cannot be read as a workbook: {cause}. {remedy}")


def _print_sheet(file: io.BytesIO) -> None:
    """Print the workbook's one visible sheet that has cells, or raise an error with the cause."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if sum(member.file_size for member in ZipFile(file).infolist()) > _MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to over {_MAX_UNPACKED_BYTES:,} bytes")
    book = CalamineWorkbook.from_filelike(_with_formulas_marked(ZipFile(file)))
    names = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    if len(filled := [sheet for sheet in sheets if sheet.height]) != 1:
        listed = "".join(f', "{sheet.name}"' for sheet in filled)
        raise ValueError(f"it has {len(filled)} filled sheets{listed}")
    with io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="") as output:
        rows = filled[0].iter_rows(preserve_errors=True)
        csv.writer(output, delimiter="\t").writerows(map(_as_shown, row) for row in rows)


def _with_formulas_marked(book: ZipFile) -> io.BytesIO:
    """Copy a workbook with `NO_VALUE` for each formula that has none, which Calamine would skip.

    openpyxl stores no value. XlsxWriter stores 0 for all, and asks for them to be computed.
    """
    parts = {name: book.read(name) for name in book.namelist()}
    values = {cell[2] for part in parts.values() for cell in _FORMULA_CELL.finditer(part)}
    are_stand_ins = values == {b"0"} and b"fullCalcOnLoad" in parts.get("xl/workbook.xml", b"")

    def marked(cell: re.Match[bytes]) -> bytes:
        """Rewrite a formula's cell unless it has a value, which may be an empty string."""
        if (cell[2] or b't="str"' in cell[1]) and not are_stand_ins:
            return cell[0]
        attributes = re.sub(rb' t="\w+"', b"", cell[1])
        return b'<c%s t="str"><v>%s</v></c>' % (attributes, NO_VALUE.encode())

    with ZipFile(copy := io.BytesIO(), "w") as written:
        for name, part in parts.items():
            written.writestr(name, _FORMULA_CELL.sub(marked, part))
    return io.BytesIO(copy.getvalue())


def _as_shown(value: object) -> str:
    """Write a cell's value on one line, as a spreadsheet shows it: 3 for 3.0, TRUE, or #N/A."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return " ".join(str(getattr(value, "value", value)).splitlines())


if __name__ == "__main__":
    if sys.platform == "linux":  # Other systems do not enforce this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    try:
        _print_sheet(io.BytesIO(sys.stdin.buffer.read()))
    except Exception as error:  # The zip, XML and workbook layers each have errors of their own.
        sys.exit(str(error))
