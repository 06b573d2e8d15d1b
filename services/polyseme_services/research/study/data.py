"""The public data sets that a study may be given, which are told apart by their files' names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from polyseme.errors import BadFileError
from polyseme.settings import STUDY_FILES, STUDY_GROUPS
from polyseme.tables.cells import as_number
from polyseme.tables.word_lists import WordTable
from polyseme_services.geometry.points.reading import read_cloud
from polyseme_services.research.study.report import MissingInput
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.evaluation.semeval import read_key
from polyseme_services.text.tables import table_bytes

HENNEBERG, SEMEVAL, COUNTRIES = STUDY_FILES
NEEDS_SEMEVAL = MissingInput(
    "SemEval's counts need the gold key of SemEval-2010 Task 14: give `data` a folder that has "
    f"its {SEMEVAL}."
)
_COUNTRY_COLUMNS = ("country", "capital", "continent", "capital_lat", "capital_lon")


@dataclass(frozen=True)
class Country:
    """A country, with its capital's position in degrees, which is NaN where it is unknown."""

    country: str
    capital: str
    continent: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Data:
    """The data sets that a study was given. One that it lacks is None, or empty."""

    henneberg: Floats | None
    """Points on the Henneberg surface, one a row."""
    semeval: dict[str, int]
    """The number of senses that each word has in the gold key."""
    countries: list[Country] | None
    groups: dict[str, list[str]]
    """Lists of related words, by the names of their files."""

    @classmethod
    def read(cls, sources: Sequence[Source]) -> "Data":
        """Read the uploads that have the names in `STUDY_FILES`, and the lists of words."""
        files = {PurePath(source.name).name: source for source in sources}
        senses = defaultdict(set)
        for instance, sense in (read_key(files[SEMEVAL]) if SEMEVAL in files else {}).items():
            senses[instance.rsplit(".", 2)[0]].add(sense)
        countries = _countries(files[COUNTRIES]) if COUNTRIES in files else None
        groups = {
            PurePath(name).stem: WordTable.read(table_bytes(source), source.name).words()
            for name, source in files.items()
            if PurePath(source.name).parent.name == STUDY_GROUPS and name not in STUDY_FILES
        }
        if countries:
            places = [name for one in countries for name in (one.country, one.capital) if name]
            groups = {"countries and capitals": places, **groups}
        return cls(
            read_cloud(files[HENNEBERG]).values if HENNEBERG in files else None,
            {word: len(found) for word, found in senses.items()},
            countries,
            groups,
        )


def _countries(source: Source) -> list[Country]:
    """Read the countries that have a continent, even if their capital's position is missing."""
    table = WordTable.read(table_bytes(source), source.name, _COUNTRY_COLUMNS)
    if not set(_COUNTRY_COLUMNS) <= set(table.headings):
        raise BadFileError(f"{source.name} needs the headings {', '.join(_COUNTRY_COLUMNS)}.")
    columns = (table.column(table.find(name)) for name in _COUNTRY_COLUMNS)
    return [
        Country(country, capital, continent, _degrees(latitude), _degrees(longitude))
        for country, capital, continent, latitude, longitude in zip(*columns, strict=True)
        if continent
    ]


def _degrees(cell: str) -> float:
    """Read a latitude or a longitude, or return NaN if the cell has no number."""
    number = as_number(cell)
    return float("nan") if number is None else number
