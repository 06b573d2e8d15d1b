"""Extracting what the writers of emails wrote, from one message or from an mbox file."""

import email
import re
from collections.abc import Iterable, Iterator
from email.message import Message
from email.policy import Compat32
from itertools import pairwise
from typing import Any, cast

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.decoding import decoded
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.wrapping import unwrapped

_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_LONGEST_HEADER = 1_000
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ENCODED = re.compile("base64|quoted-printable", re.I)
_QUOTATION = re.compile(r"<blockquote\b", re.I)
_END_OF_OWN_TEXT = re.compile(r"-- $|-{3,} ?(Original Message|BEGIN PGP SIGNATURE)", re.I)
_HEADER = re.compile(r"(From|Sent|To|Cc|Date|Subject|Hash): |---.*---$")
_ATTRIBUTION = re.compile(r"@[\w.-]+>|\b(wrote|writes|a écrit|escribió|schrieb .{,80}) ?:$")


class _ShortHeaders(Compat32):
    """Cuts long headers, since `email` takes quadratic time to find a header's parameters."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Return the start of a header's value."""
        return super().header_fetch_parse(name, value[:_LONGEST_HEADER])


def prose(source: Source) -> Iterator[Passage]:
    """Yield the body of each message, without headers, attachments, quotations or signature.

    Raises:
        PartlyReadError: Some messages are encrypted or damaged. The others have been read.
    """
    unread = []
    with source.open() as stream:
        for line, raw in _messages(stream):
            if (message := _parsed(raw)) is None:
                unread.append(line)
                continue
            start = line + raw.partition(b"\n\n")[0].count(b"\n") + 2
            for part in _bodies(message):
                # Only the lines of a message of one part, stored as it is, are those of the file.
                is_verbatim = part is message and not _ENCODED.match(
                    str(part["Content-Transfer-Encoding"])
                )
                for passage in _own_text(_lines(part, start)):
                    yield passage if is_verbatim else passage._replace(line=start)
    if unread:
        problem = f"an encrypted or damaged message ({len(unread):,} in all). Save it decrypted."
        raise PartlyReadError(f"{source.name}, line {unread[0]}: {problem}")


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
    """Decode a body, and yield its lines. Those of quotations start with ">", or are left out."""
    text = decoded(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return visible(_QUOTATION.sub(r"\g<0> hidden", text), first_line)
    lines = (re.sub("^>From ", "From ", line) for line in text.split("\n"))  # As mbox escapes it.
    return unwrapped(Passage(number, line) for number, line in enumerate(lines, first_line))


def _own_text(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Yield the lines of a body that its sender wrote, up to a signature or an earlier message."""
    for line, following in pairwise([*lines, Passage(0, "")]):
        text = line.text.strip()
        is_earlier_message = text.startswith("From: ") and following.text.startswith("Sent: ")
        if is_earlier_message or _END_OF_OWN_TEXT.match(line.text):
            return
        attribution = f"{text} {following.text.strip()}" if text.startswith("On ") else text
        if not (
            text.startswith(">")
            or _HEADER.match(text)
            or _is_attribution(text)
            or _is_attribution(attribution)
        ):
            yield line


def _is_attribution(text: str) -> bool:
    """Tell whether a line introduces a quotation, as "On Monday, Ann wrote:" does."""
    return text.endswith(":") and bool(_ATTRIBUTION.search(text))
