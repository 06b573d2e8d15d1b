"""The bytes of binary files, for the tests of their readers."""

import io
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import xlsxwriter


def written(save, *arguments, **keywords):
    """What `save` writes to the file that is its first argument."""
    save(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


def npy(array):
    return written(np.save, array)


def npz(**arrays):
    return written(np.savez_compressed, **arrays)


def workbook(*sheets, corner=(0, 0)):
    """Each sheet is its rows, of which the first starts in the cell `corner`."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return file.getvalue()


def zipped(members, method=ZIP_DEFLATED):
    """From each member's name, which may be a `ZipInfo`, and its content."""
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name if isinstance(name, ZipInfo) else ZipInfo(name), content, method)
    return file.getvalue()
