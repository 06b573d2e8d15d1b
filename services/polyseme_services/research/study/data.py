"""Other people's data for a study, known by the files' names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from polyseme.errors import BadFileError
from polyseme.settings import STUDY_FILES, STUDY_GROUPS
from polyseme.tables.word_lists import WordTable, as_number
from polyseme_services.geometry.point_files import read_points
from polyseme_services.research.study.report import MissingInput
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.evaluation.semeval import read_key
from polyseme_services.text.tables import read_lines

HENNEBERG, SEMEVAL, COUNTRIES = STUDY_FILES
NEEDS_SEMEVAL = MissingInput(
    "SemEval's counts need the gold key of SemEval-2010 Task 14: give --data a folder that has "
    f"its {SEMEVAL}."
)
_COUNTRY_COLUMNS = ("country", "capital", "continent", "capital_lat", "capital_lon")


@dataclass(frozen=True)
class Country:
    country: str
    capital: str
    continent: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Data:
    henneberg: Floats | None
    semeval: dict[str, int]
    """The number of senses that each word has in the gold key."""
    countries: list[Country] | None
    groups: dict[str, list[str]]

    @classmethod
    def read(cls, sources: Sequence[Source]) -> "Data":
        files = {PurePath(source.name).name: source for source in sources}
        senses = defaultdict(set)
        for instance, sense in (read_key(files[SEMEVAL]) if SEMEVAL in files else {}).items():
            senses[instance.rsplit(".", 2)[0]].add(sense)
        countries = _countries(files[COUNTRIES]) if COUNTRIES in files else None
        groups = {
            PurePath(name).stem: _table(source).words()
            for name, source in files.items()
            if PurePath(source.name).parent.name == STUDY_GROUPS and name not in STUDY_FILES
        }
        if countries:
            places = [name for one in countries for name in (one.country, one.capital) if name]
            groups = {"countries and capitals": places, **groups}
        return cls(
            read_points(files[HENNEBERG]) if HENNEBERG in files else None,
            {word: len(found) for word, found in senses.items()},
            countries,
            groups,
        )


def _table(source: Source, *columns: str) -> WordTable:
    return WordTable.parse("\n".join(read_lines(source)), source.name, columns)


def _countries(source: Source) -> list[Country]:
    """One without a place is still clustered, and only missing from the map."""
    table = _table(source, *_COUNTRY_COLUMNS)
    if not set(_COUNTRY_COLUMNS) <= set(table.headings):
        raise BadFileError(f"{source.name} needs the headings {', '.join(_COUNTRY_COLUMNS)}.")
    columns = (table.column(table.find(name)) for name in _COUNTRY_COLUMNS)
    return [
        Country(country, capital, continent, _degrees(latitude), _degrees(longitude))
        for country, capital, continent, latitude, longitude in zip(*columns, strict=True)
        if continent
    ]


def _degrees(cell: str) -> float:
    number = as_number(cell)
    return float("nan") if number is None else number
