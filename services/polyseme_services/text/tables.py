"""Hand an uploaded file to the table reader, `polyseme.tables`."""

from polyseme.tables.delimited import MAX_TABLE_BYTES
from polyseme_services.runtime.store.sources import Source


def table_bytes(source: Source) -> bytes:
    """Read a file's bytes, decompressed, and stop just past the limit that the reader checks."""
    with source.open() as stream:
        return stream.read(MAX_TABLE_BYTES + 1)
