"""Extracting what the writers of emails wrote, from one message or from an mbox file."""

import email
import io
import re
from collections.abc import Iterable, Iterator
from email.message import Message
from email.policy import Compat32
from itertools import groupby, pairwise
from typing import Any, cast

from polyseme_services.text.documents.decoding import decoded
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.wrapping import unwrapped

_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_LONGEST_HEADER = 1_000
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ENCODED = re.compile("base64|quoted-printable", re.I)
_QUOTATION = re.compile(r"<blockquote\b", re.I)
_END_OF_OWN_TEXT = re.compile(r"-- $|-{3,} ?(Original Message|BEGIN PGP SIGNATURE)", re.I)
_HEADER = re.compile(r"(From|Sent|To|Cc|Date|Subject|Hash): |---.*---$")
_FEWEST_HEADERS = 3
"""A forwarded message starts with at least this many headers in a row."""
_DATED = re.compile(r"On .*\d")
_ATTRIBUTION = re.compile(r"(@[\w.-]+>.{,40}|\b(wrote|writes|a écrit|escribió|schrieb.{,80})) ?:$")


class _ShortHeaders(Compat32):
    """Cuts long headers, since `email` takes quadratic time to find a header's parameters."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Return the start of a header's value."""
        return super().header_fetch_parse(name, value[:_LONGEST_HEADER])


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the body of each message, without headers, attachments, quotations or signature.

    Raises:
        PartlyReadError: Some messages are encrypted or damaged. The others have been read.
    """
    unread = []
    for line, raw in _messages(file.stream):
        if (message := _parsed(raw)) is None:
            unread.append(line)
            continue
        start = line + raw.partition(b"\n\n")[0].count(b"\n") + 2
        is_encoded = _ENCODED.match(str(message["Content-Transfer-Encoding"]))
        # Only the lines of a message of one part, stored as it is, are those of the file.
        is_verbatim = not (is_encoded or message.is_multipart())
        for part in _bodies(message):
            for passage in _own_text(_lines(part, start)):
                yield passage if is_verbatim else passage._replace(line=start)
    if unread:
        problem = f"an encrypted or damaged message ({len(unread):,} in all). Save it decrypted."
        raise PartlyReadError(f"{file.source.name}, line {unread[0]}: {problem}")


def _messages(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield each message of an mbox file, or the only one, with the line on which it starts."""
    start, held = 1, bytearray()
    for number, line in enumerate(lines, 1):
        if held and _SEPARATOR.match(line[:200]):
            yield start, bytes(held)
            start, held = number, bytearray()
        # Spaces at a line's end are padding (RFC 2045), but for the one that starts a signature.
        for one in line.removeprefix(b"\xef\xbb\xbf").splitlines():
            held += (one if one == b"-- " else one.rstrip()) + b"\n"
    yield start, bytes(held)


def _parsed(raw: bytes) -> Message | None:
    """Parse a message, or return None if it is encrypted or its parts are nested without end."""
    try:
        message = email.message_from_bytes(raw, policy=_ShortHeaders())
    except RecursionError:
        return None
    is_encrypted = message.get_content_type() in _ENCRYPTED or b"\n-----BEGIN PGP MESSAGE" in raw
    return None if is_encrypted else message


def _bodies(part: Message) -> list[Message]:
    """Return the parts that a mail program shows as text. Of alternatives, that is the first."""
    if part.get_content_disposition() == "attachment":
        return []
    if not part.is_multipart():
        has_text = str(part.get_payload()).strip()
        return [part] if has_text and part.get_content_type() in ("text/plain", "text/html") else []
    bodies = [_bodies(child) for child in cast(list[Message], part.get_payload())]
    if part.get_content_subtype() in ("alternative", "related"):
        return next(filter(None, bodies), [])
    return [body for found in bodies for body in found]


def _lines(part: Message, first_line: int) -> Iterator[Passage]:
    """Decode a body, and yield its lines. Those of quotations start with ">"."""
    from w3lib.encoding import resolve_encoding

    body = io.BytesIO(cast(bytes, part.get_payload(decode=True)))
    text = decoded(body, resolve_encoding(part.get_content_charset("utf-8"))).read()
    if part.get_content_subtype() == "html":
        return visible(_QUOTATION.sub(r"<p>&gt;</p>\g<0> hidden", text), first_line)
    lines = (re.sub("^>From ", "From ", line) for line in text.split("\n"))  # As mbox escapes it.
    return unwrapped(Passage(number, line) for number, line in enumerate(lines, first_line))


def _own_text(lines: Iterable[Passage]) -> list[Passage]:
    """Return the lines that a body's sender wrote, without quotations and what introduces them."""
    own: list[Passage] = []
    for kind, group in groupby(_new_text(lines), _kind_of_line):
        run = list(group)
        if kind == "quotation" and own and _ATTRIBUTION.search(own[-1].text.rstrip()):
            attribution = own.pop().text
            # "On 3 May, Ann wrote:" may be wrapped over two lines.
            if own and _DATED.match(own[-1].text) and not _DATED.match(attribution):
                own.pop()
        # Prose may start with "To: " too, but not line after line, as a forwarded message does.
        is_forwarded = len(run) >= _FEWEST_HEADERS or run[0].text.startswith("-----")
        if kind == "prose" or (kind == "header" and not is_forwarded):
            own += run
    return own


def _kind_of_line(line: Passage) -> str:
    """Tell whether a line of a body looks like a "quotation", a "header" or "prose"."""
    text = line.text.strip()
    return "quotation" if text[0] == ">" else "header" if _HEADER.match(text) else "prose"


def _new_text(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Yield the lines of a body that are not empty, up to a signature or an earlier message."""
    for line, following in pairwise([*lines, Passage(0, "")]):
        is_earlier_message = line.text.startswith("From: ") and following.text.startswith("Sent: ")
        if is_earlier_message or _END_OF_OWN_TEXT.match(line.text):
            return
        if line.text.strip():
            yield line
