"""Writing a study's findings as one HTML page that needs no other file, and as JSON."""

import base64
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

THESIS_PREFIX = "thesis: "
"""Starts the `source` of a row that is quoted from the thesis, and was not measured."""

_STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; max-width: 68rem; margin: 2rem auto;
  padding: 0 1rem}
h2 {margin-top: 3rem; border-bottom: 1px solid #ccc}
table {border-collapse: collapse; margin: 1.5rem 0; font-variant-numeric: tabular-nums}
caption {text-align: left; font-weight: 600; padding-bottom: .3rem}
th, td {padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: left}
.number {text-align: right}
.thesis {color: #555; background: #f3f3f3}
.need {border-left: 4px solid #e69f00; padding: .4rem .8rem; background: #fdf6e7}
figure {margin: 1.5rem 0} figcaption {color: #555} img {max-width: 100%} .wide {overflow-x: auto}
"""


@dataclass(frozen=True)
class ReportTable:
    """A table of a study's report, with a dictionary from heading to value for each row.

    `name` is its key in the JSON, where tables of one name are joined. That name and the rows' keys
    are public, and must not change.
    """

    name: str
    caption: str
    rows: Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Plot:
    """A figure of a study's report, as a PNG image with its caption."""

    caption: str
    png: bytes


@dataclass(frozen=True)
class MissingInput:
    """A notice in a study's report that something could not be studied, and what that needs."""

    text: str


ReportBlock = str | ReportTable | Plot | MissingInput
"""One item of a section. A string is a paragraph."""
Blocks = Iterator[ReportBlock]


@dataclass(frozen=True)
class Section:
    """One section of a study's report. `name` is its key in the JSON and its anchor in the page."""

    name: str
    title: str
    blocks: list[ReportBlock]


def as_html(sections: Sequence[Section]) -> str:
    """Render the sections as one HTML page, with a list of contents and the plots embedded."""
    links = "".join(f'<li><a href="#{s.name}">{escape(s.title)}</a></li>' for s in sections)
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Polyseme study</title>',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<style>{_STYLE}</style><h1>Polyseme study</h1>",
        "<p>The studies of Jonas Triki's master's thesis (University of Bergen, 2021), repeated. "
        "Grey rows are the thesis's figures, and all others were measured for this report.</p>",
        f"<ol>{links}</ol>",
    ]
    for section in sections:
        parts += [f'<h2 id="{section.name}">{escape(section.title)}</h2>']
        parts += map(_block_html, section.blocks)
    return "\n".join([*parts, "</html>\n"])


def as_json(sections: Sequence[Section]) -> str:
    """Render the sections' tables as JSON, keyed by the section's name and then by the table's.

    The texts of a section's missing inputs are listed under `needs`. Paragraphs and plots are left
    out, and an undefined number is null.
    """
    numbers: dict[str, dict[str, list[Any]]] = {section.name: {} for section in sections}
    for section in sections:
        for block in section.blocks:
            if isinstance(block, ReportTable):
                rows = [
                    {key: _json_value(value) for key, value in row.items()} for row in block.rows
                ]
                numbers[section.name].setdefault(block.name, []).extend(rows)
            elif isinstance(block, MissingInput):
                numbers[section.name].setdefault("needs", []).append(block.text)
    return json.dumps(numbers, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _block_html(block: ReportBlock) -> str:
    """Render one table, plot, notice or paragraph of the report as HTML, with its text escaped."""
    match block:
        case ReportTable():
            return f'<div class="wide">{_table_html(block)}</div>'
        case Plot(caption, png):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return (
                f'<figure><img src="{source}" alt="{escape(caption)}">'
                f"<figcaption>{escape(caption)}</figcaption></figure>"
            )
        case MissingInput(text):
            return f'<p class="need">{escape(text)}</p>'
    return f"<p>{escape(block)}</p>"


def _table_html(table: ReportTable) -> str:
    """Render a table as HTML, with a column for each key that any row has.

    Rows that are quoted from the thesis get a class that greys them.
    """
    keys = dict.fromkeys(key for row in table.rows for key in row)
    textual = {key for row in table.rows for key, value in row.items() if isinstance(value, str)}

    def cell(tag: str, key: str, text: str) -> str:
        """Render a cell of the column `key`. A column with no strings is aligned as numbers."""
        style = "" if key in textual else ' class="number"'
        return f"<{tag}{style}>{escape(text)}</{tag}>"

    html = "<tr>" + "".join(cell("th", key, key.replace("_", " ")) for key in keys) + "</tr>"
    for row in table.rows:
        style = ' class="thesis"' if str(row.get("source")).startswith(THESIS_PREFIX) else ""
        cells = "".join(cell("td", key, _cell_text(row.get(key))) for key in keys)
        html += f"<tr{style}>{cells}</tr>"
    return f"<table><caption>{escape(table.caption)}</caption>{html}</table>"


def _json_value(value: Any) -> Any:
    """Convert a NumPy scalar to Python's type, and NaN or infinity to None."""
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _cell_text(value: Any) -> str:
    """Format a value for a table: three decimals, thousands separated, and a dash if undefined."""
    match value := _json_value(value):
        case None:
            return "–"
        case float():
            return f"{value:,.3f}".replace("-", "−")
        case int():
            return f"{value:,}"
    return str(value)
