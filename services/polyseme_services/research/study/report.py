"""A study's findings, as one HTML page that needs no other file, and as JSON."""

import base64
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

THESIS_PREFIX = "thesis: "
"""Starts the `source` of a row that is the thesis's, and was not measured here."""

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
    name: str
    """Its key in the JSON, where tables of one name are joined."""
    caption: str
    rows: Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Plot:
    caption: str
    png: bytes


@dataclass(frozen=True)
class MissingInput:
    """Stands for something that could not be studied, and says what that takes."""

    text: str


Block = str | ReportTable | Plot | MissingInput
Blocks = Iterator[Block]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: list[Block]


def as_html(sections: Sequence[Section]) -> str:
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
        parts += map(_html, section.blocks)
    return "\n".join([*parts, "</html>\n"])


def as_json(sections: Sequence[Section]) -> str:
    """By section, and then by table. What a section lacked is under `needs`."""
    numbers: dict[str, dict[str, list[Any]]] = {section.name: {} for section in sections}
    for section in sections:
        for block in section.blocks:
            if isinstance(block, ReportTable):
                rows = [{key: _plain(value) for key, value in row.items()} for row in block.rows]
                numbers[section.name].setdefault(block.name, []).extend(rows)
            elif isinstance(block, MissingInput):
                numbers[section.name].setdefault("needs", []).append(block.text)
    return json.dumps(numbers, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _html(block: Block) -> str:
    match block:
        case ReportTable(_, caption, rows):
            keys = list(dict.fromkeys(key for row in rows for key in row))
            head = "".join(
                _cell("th", key.replace("_", " "), [row.get(key) for row in rows]) for key in keys
            )
            body = "".join(
                ('<tr class="thesis">' if _is_thesis(row) else "<tr>")
                + "".join(
                    _cell("td", _shown(row.get(key)), [r.get(key) for r in rows]) for key in keys
                )
                + "</tr>"
                for row in rows
            )
            table = f"<table><caption>{escape(caption)}</caption><tr>{head}</tr>{body}</table>"
            return f'<div class="wide">{table}</div>'
        case Plot(caption, png):
            source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            return (
                f'<figure><img src="{source}" alt="{escape(caption)}">'
                f"<figcaption>{escape(caption)}</figcaption></figure>"
            )
        case MissingInput(text):
            return f'<p class="need">{escape(text)}</p>'
    return f"<p>{escape(block)}</p>"


def _is_thesis(row: dict[str, Any]) -> bool:
    return str(row.get("source")).startswith(THESIS_PREFIX)


def _cell(tag: str, text: str, column: list[Any]) -> str:
    style = "" if any(isinstance(value, str) for value in column) else ' class="number"'
    return f"<{tag}{style}>{escape(text)}</{tag}>"


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's, and NaN as None."""
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _shown(value: Any) -> str:
    match value := _plain(value):
        case None:
            return "–"
        case float():
            return f"{value:,.3f}".replace("-", "−")
        case int():
            return f"{value:,}"
    return str(value)
