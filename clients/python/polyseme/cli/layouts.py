"""How each kind of result is laid out in a terminal. By default a field is a column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import shorten
from typing import Any

from polyseme import (
    Clustering,
    Comparison,
    Diagram,
    Disambiguation,
    Edit,
    Example,
    Prediction,
    Sense,
    TextVector,
    WordSenses,
)
from polyseme.errors import printable
from polyseme.results.base import Row, rounded

_LEGEND = "TPS, dimension and frequency (per million words) are measurements, not reasons."
_BLANK = " "
"""A cell that shows nothing. An empty one shows a dash."""
_DEFINITION_WIDTH = 70
_NO_SENSE = Sense("", 0, (), None, (), ())


def print_tables(results: Sequence[Any]) -> None:
    """Print results, which are all of one kind, in the table or tables that suit that kind."""
    if not results:
        return
    if isinstance(results[0], Prediction):
        print("Does it need disambiguating? The senses, looked up in the model:\n")
        _print_rows([row for result in results for row in _sense_rows(result)])
        print("\nHow many finer senses would a dictionary list? Predicted from the vector alone.")
        print("The probability is that of two or more:\n")
        _print_rows(list(map(_dictionary_row, results)))
        print("", _LEGEND, sep="\n")
    elif isinstance(results[0], WordSenses):
        _print_rows([row for result in results for row in _sense_rows(result)])
        _print_examples(results)
    elif isinstance(results[0], Comparison):
        _print_comparisons(results)
    elif isinstance(results[0], Edit):
        _print_edits(results)
    elif isinstance(results[0], Example):
        _print_concordance(results)
    elif isinstance(results[0], Clustering):
        _print_clusters(results[0])
    elif isinstance(results[0], Diagram):
        _print_rows([row | {"merged": one.merged} for one in results for row in one.rows()])
    elif isinstance(results[0], Disambiguation):
        _print_rows(_without_empty_places(list(map(_result_row, results))))
    else:
        _print_rows(list(map(_result_row, results)))


def as_row(result: Any) -> Row:
    """Turn a result, which is a dataclass or already a dict, into a dict of its fields.

    A result with an `index` is about a point, or about a word if the index is None. A word's
    `index` is dropped, as is the `word` of a point with no label. The others come first.
    """
    fields = result if isinstance(result, dict) else asdict(result)
    if "index" not in fields:
        return fields
    index, word = fields["index"], fields["word"]
    names = ["word"] if index is None else ["index", *["word"] * (word not in ("", str(index)))]
    return {name: fields[name] for name in names} | {
        k: v for k, v in fields.items() if k not in ("word", "index")
    }


def _print_rows(rows: Sequence[Row]) -> None:
    """Print rows as a table whose headings are their keys, with text left and numbers right.

    The column `merged` is shown only if something was.

    Rich measures each cell, so that wide characters such as Chinese and emoji line up. Its `Table`
    is not used: it wraps or cuts lines to a width, and is far too slow for 100,000 rows.
    """
    columns = []
    for heading in max(rows, key=len):
        if heading == "merged" and not any(row[heading] for row in rows):
            continue
        cells = [heading.replace("_", " "), *(_cell(row.get(heading)) for row in rows)]
        align = str.ljust if isinstance(rows[0].get(heading, ""), str) else str.rjust
        widths = list(map(_width, cells))
        widest = max(widths)
        sized = zip(cells, widths, strict=True)
        columns.append([align(cell, len(cell) + widest - width) for cell, width in sized])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal. Rich is imported only if it is needed."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _sense_rows(result: Prediction | WordSenses) -> Iterator[Row]:
    """Yield a table row for each of a word's senses. Only the first row shows the word itself."""
    word = {
        "word": result.word,
        "ambiguous": result.ambiguous if result.senses else "",
        "ambiguity": _number(result.ambiguity, ".2f"),
    }
    for sense in result.senses or [_NO_SENSE]:
        row = {**word, "sense": sense.id, "weight": _number(sense.weight or None, ".2f")}
        if isinstance(result, WordSenses):
            row["share"] = _number(sense.share, ".0%")
        yield row | _meaning(sense)
        word = dict.fromkeys(word, _BLANK)


def _meaning(sense: Sense) -> Row:
    """Make the cells with a sense's label and meaning, or the one with the words that name it."""
    if sense.origin in ("vectors", ""):
        return {"words": ", ".join(sense.words)}
    label = f"{sense.label} (rare)" if sense.rare else sense.label
    meaning = sense.definition or f"(near {sense.meaning})" * bool(sense.words)
    return {"label": label, "definition": _shortened(meaning)}


def _shortened(definition: str) -> str:
    """Cut a definition to the width of its column."""
    return shorten(definition, _DEFINITION_WIDTH, placeholder=" …")


def _print_comparisons(results: Sequence[Comparison]) -> None:
    """Print a row for each sense with both its shares, and then an example from each side."""
    rows = []
    for result in results:
        word = {"word": result.word, "shift": f"{result.shift:.2f}"}
        for sense in result.senses:
            shares = {"share": f"{sense.share:4.0%}", "other": f"{sense.other_share:4.0%}"}
            meaning = {"label": sense.label, "definition": _shortened(sense.definition)}
            rows.append(word | shares | {"sense": sense.id} | meaning)
            word = dict.fromkeys(word, _BLANK)
    _print_rows(rows)
    for result in results:
        print(f"\n{printable(result.word)}")
        here = max(result.senses, key=lambda sense: sense.share - sense.other_share)
        there = max(result.senses, key=lambda sense: sense.other_share - sense.share)
        for side, examples in (("here: ", here.examples), ("other:", there.other_examples)):
            for example in examples[:1]:
                print(printable(f"  {side} {example.text}  [{example.place}]"))


def _print_edits(edits: Sequence[Edit]) -> None:
    """Print a row for each edit, and then the senses of a word that was just changed."""
    names = ("revision", "time", "action", "undone", "summary")
    _print_rows([{name: getattr(edit, name) for name in names} for edit in edits])
    if rows := [row for edit in edits for word in edit.words for row in _sense_rows(word)]:
        print()
        _print_rows(rows)


def _print_concordance(examples: Sequence[Example]) -> None:
    """Print a row for each sentence, with its place and any sense."""
    names = ("sense", "label", "file", "line", "page", "text")
    _print_rows(_without_empty_places([{n: getattr(one, n) for n in names} for one in examples]))


def _print_clusters(found: Clustering) -> None:
    """Print a row for each cluster and one for any words left as noise, and then a summary."""
    groups = [(str(cluster.number), cluster.words) for cluster in found.clusters]
    groups += [("noise", found.noise)] * bool(found.noise)
    members = f"{'points' if found.clusters[0].indices else 'words'}, most central first"
    _print_rows(
        [{"cluster": name, "size": len(words), members: _tallied(words)} for name, words in groups]
    )
    print("", printable(found.summary()), sep="\n")


def _tallied(words: Sequence[str]) -> str:
    """List words or labels once each, with the number of times after one that is repeated."""
    return ", ".join(f"{word} ({n:,})" if n > 1 else word for word, n in Counter(words).items())


def _print_examples(results: Sequence[WordSenses]) -> None:
    """Print the example sentences of each sense under its id.

    The senses in a ranking of ambiguous words, which come without vectors, get one example each,
    because a ranking is long already.
    """
    for sense in (sense for result in results for sense in result.senses if sense.examples):
        print(f"\n{printable(sense.id if sense.origin == 'vectors' else str(sense))}")
        for example in sense.examples[: None if sense.vector else 1]:
            print(printable(f"  {example.text}  [{example.place}]"))


def _dictionary_row(result: Prediction) -> Row:
    """Make the table row with a word's predicted number of senses and its measurements."""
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


def _result_row(result: Any) -> Row:
    """Make a result's table row: chosen fields for two long kinds, and else all but the notes."""
    if isinstance(result, Disambiguation):
        return {
            "file": result.file,
            "line": result.line,
            "page": result.page,
            "word": result.word,
            "sense": result.sense.id,
            "label": result.sense.label,
            "confidence": _number(result.confidence, ".2f"),
            "decided": result.decided,
            "context": " ".join(result.context.split()),
        }
    if isinstance(result, TextVector):  # --json has the whole of each.
        return {
            "text": shorten(result.text, 40, placeholder=" …"),
            "words": result.words,
            "unknown": shorten(" ".join(result.unknown), 30, placeholder=" …"),
            "vector": " ".join(f"{number:.3f}" for number in result.vector[:4]) + " …",
        }
    columns = as_row(result)
    if "index" in columns:
        columns = {"label" if key == "word" else key: value for key, value in columns.items()}
    for numbers in {"deaths", "pixels"} & columns.keys():
        if values := columns.pop(numbers):
            columns[numbers] = " ".join(f"{value:.3g}" for value in values)
    columns.pop("notes", None)
    if "text" in columns:  # A long sentence reads best in the last column.
        columns["text"] = columns.pop("text")
    return columns


def _without_empty_places(rows: list[Row]) -> list[Row]:
    """Leave out the columns for a place or a sense that no row has a value in."""
    optional = ("file", "line", "page", "sense", "label")
    empty = {name for name in optional if not any(row[name] for row in rows)}
    return [{name: row[name] for name in row if name not in empty} for row in rows]


def _number(value: float | None, layout: str) -> str:
    """Format a number by a format specification such as ".2f", or None as an empty string."""
    return "" if value is None else format(value, layout)


def _cell(value: object) -> str:
    """Write a value as a table cell: a dash if it is missing, and text with controls escaped."""
    if value is None or value == "":
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return rounded(value) if isinstance(value, float) else printable(str(value))
