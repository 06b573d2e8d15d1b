"""Reading the prose in each record of a table or a JSON file, whether it is plain text or HTML."""

import html
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from polyseme.errors import quoted
from polyseme.tables.workbooks import workbook_as_tsv
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents.decoding import read_lines
from polyseme_services.text.documents.faults import UNDECODED, FaultTally
from polyseme_services.text.documents.markup import html as web_pages
from polyseme_services.text.documents.markup import wiki
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.records import json_records, table_records
from polyseme_services.text.documents.records.prose_fields import (
    USUAL_FIELD,
    Record,
    choose_field,
    named_field,
    strings_in,
)
from polyseme_services.text.documents.wrapping import unwrapped

BINARY_KINDS = (".parquet", ".xlsx")

_BROKEN = "Records that are broken or lack the field of text, left out"
_RECORDS_SAMPLED = 1_000
_JSON_LINES = re.compile(r"\{.*\},?\s*\n\s*\{")
_JSON_START = re.compile(r'\{\s*"[^"]*"\s*:.*\}\s*(\n|$)|\{\s*\n\s*"[^"]*"\s*:|\[\s*\{\s*"')
_ENTITY = re.compile(r"&#?\w+;")
# Only HTML's own tags count, with proper attributes, so that "<name>" and "a<b or c>d" are prose.
_TAG = (
    r"/?(?i:[abipsu]|abbr|article|blockquote|body|br|center|code|d[dlt]|del|div|em|figcaption|figure"
    r"|font|footer|h[1-6r]|head|header|html|iframe|img|li|meta|nav|[ou]l|pre|script|section|small"
    r"|span|strong|style|su[bp]|t[dhr]|table|tbody|thead|tt)(?:\s+[\w-]+\s*=[^<>]*|\s*/?)>"
)
_MARKUP = re.compile(f"<{_TAG}")
_STRAY_BRACKET = re.compile(rf"<(?!{_TAG}|!|/\w+>|[\w:-]+\s+[\w:-]+=)")


def kind_of_text(suffix: str, start: str) -> str:
    """Tell from a text's suffix and start if it is ".csv", ".jsonl" or ".json", or else give ""."""
    if suffix in (".csv", ".tsv"):
        return ".csv"
    if _JSON_LINES.match(start) or (suffix in (".jsonl", ".ndjson") and start[:1] != "["):
        return ".jsonl"
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(start):
        return ".json"
    return ".jsonl" if suffix != ".txt" and start.startswith('{"') else ""


def texts(
    source: Source, kind: str, wanted: str, faults: FaultTally, progress: Progress
) -> Iterator[Passage]:
    """Yield the passages in one field of each record, with the line on which the record starts.

    The field is `wanted`, or else "text", or else the obvious field of prose, which `faults` then
    names. A record without that field is counted there too, unless the field is only empty.

    Raises:
        BadFileError: The file is damaged, or its first records have no such field.
    """
    records = _records(source, kind, wanted, faults, progress)
    sample = list(islice(records, _RECORDS_SAMPLED))
    field = choose_field(sample, wanted, source.name)
    if not wanted and field.lower() != USUAL_FIELD:
        chosen = f"Files of which the field {quoted(field)} was read (`text_field` names another)"
        faults.add(chosen, source.name)
    for number, fields in chain(sample, records):
        if (key := named_field(fields, field) or field.partition(".")[0]) not in fields:
            faults.add(_BROKEN, source.name, number)
            continue
        for name, text in strings_in(fields[key], key):
            if "\ufffd" in text and kind in (".json", ".parquet"):
                faults.add(UNDECODED, source.name, number)
            if name.lower() == field.lower():
                paragraphs = _paragraphs(number, text)
                yield from wiki.extracted(paragraphs) if "revid" in fields else paragraphs


def _records(
    source: Source, kind: str, wanted: str, faults: FaultTally, progress: Progress
) -> Iterator[Record]:
    """Yield the records of a file of this kind. A table's headings may name the field `wanted`."""
    with source.open(progress) as stream:
        if kind == ".parquet":
            yield from table_records.parquet_records(source, wanted, progress)
        elif kind == ".json":
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
            yield from json_records.array_records(source, text)
        elif kind == ".jsonl":
            yield from json_records.line_records(read_lines(stream, source.name, faults))
        else:
            table = (
                io.BytesIO(workbook_as_tsv(stream.read(), source.name))
                if kind == ".xlsx"
                else stream
            )
            yield from table_records.delimited_records(
                read_lines(table, source.name, faults), wanted
            )


def _paragraphs(number: int, text: str) -> Iterator[Passage]:
    """Split a record's text or HTML into passages, which all get the record's line `number`."""
    if "<" in text and _MARKUP.search(text):
        page = _STRAY_BRACKET.sub("&lt;", text).replace("\n\n", "<br>")
        return (passage._replace(line=number) for passage in web_pages.visible(page))
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return unwrapped(Passage(number, line) for line in plain.splitlines())
