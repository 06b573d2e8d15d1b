"""How each kind of result reads in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import shorten
from typing import Any

from polyseme.errors import printable
from polyseme.results.base import Row, rounded
from polyseme.results.clusters import Clustering
from polyseme.results.predictions import Prediction
from polyseme.results.senses import Disambiguation, Sense, WordSenses
from polyseme.results.topology import Diagram
from polyseme.results.words import TextVector

_LEGEND = "TPS, dimension and frequency (per million words) are measurements, not reasons."
_BLANK = " "
_NO_SENSE = Sense("", 0, (), None, (), ())


def print_tables(results: Sequence[Any]) -> None:
    if not results:
        return
    if isinstance(results[0], Prediction):
        print("Does it need disambiguating? From the vectors alone:\n")
        _print_rows([row for result in results for row in _sense_rows(result)])
        print("\nHow many finer senses would a dictionary list? Probability is of two or more:\n")
        _print_rows(list(map(_dictionary_row, results)))
        print("", _LEGEND, sep="\n")
    elif isinstance(results[0], WordSenses):
        _print_rows([row for result in results for row in _sense_rows(result)])
        _print_examples(results)
    elif isinstance(results[0], Clustering):
        _print_clusters(results[0])
    elif isinstance(results[0], Diagram):
        _print_rows([row for result in results for row in result.rows()])
    else:
        _print_rows(list(map(_columns, results)))
    if notes := dict.fromkeys(note for result in results for note in _notes(result)):
        print("", *map(printable, notes), sep="\n")


def named(fields: Row) -> Row:
    """With only the one of `word` and `index` that says what the result is about."""
    if "index" not in fields:
        return fields
    name = "word" if fields["index"] is None else "index"
    return {name: fields[name]} | {k: v for k, v in fields.items() if k not in ("word", "index")}


def _print_rows(rows: Sequence[Row]) -> None:
    columns = []
    for heading in rows[0]:
        cells = [heading.replace("_", " "), *(_cell(row[heading]) for row in rows)]
        align = str.ljust if isinstance(rows[0][heading], str) else str.rjust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def _sense_rows(result: Prediction | WordSenses) -> Iterator[Row]:
    """A row for each sense, of which the first has the word."""
    word = {
        "word": result.word,
        "ambiguous": result.ambiguous if result.senses else "",
        "ambiguity": _number(result.ambiguity, ".2f"),
    }
    for sense in result.senses or [_NO_SENSE]:
        row = {**word, "sense": sense.id, "weight": _number(sense.weight or None, ".2f")}
        if isinstance(result, WordSenses):
            row["share"] = _number(sense.share, ".0%")
        yield {**row, "words": ", ".join(sense.words)}
        word = dict.fromkeys(word, _BLANK)


def _print_clusters(found: Clustering) -> None:
    groups = [(str(cluster.number), cluster.words) for cluster in found.clusters]
    groups += [("noise", found.noise)] * bool(found.noise)
    _print_rows(
        [
            {"cluster": name, "size": len(words), "words, most central first": ", ".join(words)}
            for name, words in groups
        ]
    )
    print("", printable(found.summary()), sep="\n")


def _print_examples(results: Sequence[WordSenses]) -> None:
    """A ranking, whose senses have no vectors, is long enough with one for each."""
    for sense in (sense for result in results for sense in result.senses if sense.examples):
        print(f"\n{printable(sense.id)}")
        for example in sense.examples[: None if sense.vector else 1]:
            print(printable(f"  {example.text}  [{example.file}, line {example.line}]"))


def _dictionary_row(result: Prediction) -> Row:
    return {
        "word": result.word,
        "probability": _number(result.probability, ".2f"),
        "senses": _number(result.sense_count, ".1f"),
        "80% interval": result.interval(),
        "dictionary": _number(result.dictionary_senses, "d"),
        "TPS": _number(result.tps, ".1f"),
        "dimension": _number(result.dimension, ".1f"),
        "frequency": _number(result.frequency, ",.2f"),
    }


def _columns(result: Any) -> Row:
    if isinstance(result, Disambiguation):
        return {
            "word": result.word,
            "sense": result.sense.id,
            "confidence": _number(result.confidence, ".2f"),
            "decided": result.decided,
            "words": ", ".join(result.sense.words[:3]),
            "context": " ".join(result.context.split()),
        }
    if isinstance(result, TextVector):  # --json has the whole of each.
        return {
            "text": shorten(result.text, 40, placeholder=" …"),
            "words": result.words,
            "unknown": shorten(" ".join(result.unknown), 30, placeholder=" …"),
            "vector": " ".join(f"{number:.3f}" for number in result.vector[:4]) + " …",
        }
    columns = named(asdict(result))
    for numbers in {"deaths", "pixels"} & columns.keys():
        if values := columns.pop(numbers):
            columns[numbers] = " ".join(f"{value:.3g}" for value in values)
    columns.pop("notes", None)
    if "text" in columns:  # A long sentence reads best in the last column.
        columns["text"] = columns.pop("text")
    return columns


def _notes(result: Any) -> list[str]:
    if getattr(result, "note", ""):
        return [result.note]
    return [f"{result.name}: {note}" for note in getattr(result, "notes", ())]


def _number(value: float | None, layout: str) -> str:
    return "" if value is None else format(value, layout)


def _cell(value: object) -> str:
    if value is None or value == "":
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return rounded(value) if isinstance(value, float) else printable(str(value))
