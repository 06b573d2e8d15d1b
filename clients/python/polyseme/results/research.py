"""The thesis's studies."""

from dataclasses import dataclass

from polyseme.results.base import Result
from polyseme.results.models import File


@dataclass(frozen=True)
class Study(Result):
    report: File
    numbers: File
