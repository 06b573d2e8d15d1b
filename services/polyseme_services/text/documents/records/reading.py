"""Reading the prose in each record of a table or a JSON file, whether it is plain text or HTML."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from polyseme.errors import quoted
from polyseme_services.text.documents.markup import wiki
from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.records import prose_fields
from polyseme_services.text.documents.wrapping import unwrapped

RecordReader = Callable[[OpenFile], Iterator[prose_fields.Record]]
"""A function that yields the records of one format of file."""

_BROKEN = "Records that are broken or lack the field of text, left out"
_RECORDS_SAMPLED = 1_000
_ENTITY = re.compile(r"&#?\w+;")
# Only HTML's own tags count, with proper attributes, so that "<name>" and "a<b or c>d" are prose.
_TAG = (
    r"/?(?i:[abipsu]|abbr|article|blockquote|body|br|center|code|d[dlt]|del|div|em|figcaption|figure"
    r"|font|footer|h[1-6r]|head|header|html|iframe|img|li|meta|nav|[ou]l|pre|script|section|small"
    r"|span|strong|style|su[bp]|t[dhr]|table|tbody|thead|tt)(?:\s+[\w-]+\s*=[^<>]*|\s*/?)>"
)
_MARKUP = re.compile(f"<{_TAG}")
_ESCAPED_END_TAG = re.compile(r"&lt;(/\w+|br ?/?)&gt;")
_STRAY_BRACKET = re.compile(rf"<(?!{_TAG}|!|/\w+>|[\w:-]+\s+[\w:-]+=)")


def field_prose(records_in: RecordReader, file: OpenFile) -> Iterator[Passage]:
    """Yield the passages in the chosen fields of each record that `records_in` finds in a file.

    Those are the file's `text_field`, or else "text", or else the obvious field of prose, which a
    note then names. A record without any of them is counted among the file's faults. Each passage
    has the line on which its record starts.

    Raises:
        BadFileError: The file is damaged, or its first records have no such field.
    """
    records = records_in(file)
    sample = list(islice(records, _RECORDS_SAMPLED))
    chosen, is_guess = prose_fields.choose_fields(sample, file.text_field, file.source.name)
    if is_guess:
        note = f"Files of which the field {quoted(chosen[0])} was read (`text_field` names another)"
        file.faults.add(note, file.source.name)
    for number, fields in chain(sample, records):
        keys = {one: prose_fields.named_field(fields, one) or one.split(".")[0] for one in chosen}
        if fields.keys().isdisjoint(keys.values()):
            file.faults.add(_BROKEN, file.source.name, number)
        for field, key in keys.items():
            for name, text in prose_fields.strings_in(fields.get(key), key):
                if name == field or name.lower() == field.lower():
                    paragraphs = _paragraphs(number, text)
                    # A "revid" shows that WikiExtractor wrote the record, and left markup in it.
                    yield from wiki.extracted(paragraphs) if "revid" in fields else paragraphs


def _paragraphs(number: int, text: str) -> Iterator[Passage]:
    """Split a record's text or HTML into passages, which all get the record's line `number`."""
    if "<" not in text and _ESCAPED_END_TAG.search(text):
        text = html.unescape(text)
    if "<" in text and _MARKUP.search(text):
        page = _STRAY_BRACKET.sub("&lt;", text).replace("\n\n", "<br>")
        return (passage._replace(line=number) for passage in visible(page))
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return unwrapped(Passage(number, line) for line in plain.splitlines())
