"""What a study ends with."""

from dataclasses import dataclass

from polyseme.results.base import Result
from polyseme.results.models import File


@dataclass(frozen=True)
class Study(Result):
    """The two files that a study has written to the store.

    Attributes:
        report: The report, as HTML with its plots inside.
        numbers: The report's tables, as JSON.
    """

    report: File
    numbers: File
