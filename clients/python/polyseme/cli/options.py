"""The arguments and options that commands of several subjects share, each with its help."""

import inspect
from typing import Annotated, Any

from cyclopts import Parameter

from polyseme.cli.parsing import SEVERAL_NUMBERS, FileName, parsed_by
from polyseme.errors import quoted
from polyseme.settings import MODEL, POINT_READINGS, PRESETS


def option(
    keyword: str, hint: Any, default: Any, help: str = "", **settings: Any
) -> inspect.Parameter:
    """Describe an option as the keyword-only parameter that Cyclopts would derive it from.

    Args:
        keyword: The Python keyword by which a command receives the value.
        hint: The type of the value.
        default: The value if the option is left out.
        help: What the option does, in whole sentences. By default the command's docstring says it.
        settings: Further keywords of `cyclopts.Parameter`, such as `name` for another flag.
    """
    hint = hint | None if default is None else hint  # Pydantic, if imported, checks the default.
    annotation = Annotated[hint, Parameter(**settings | ({"help": help} if help else {}))]
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(keyword, kind, default=default, annotation=annotation)


def file_option(flag: str, *aliases: str) -> Parameter:
    """Make a parameter an option with this flag, whose value the help shows as FILE."""
    return Parameter(name=(flag, *aliases), metavar="FILE")


def _argument(keyword: str, name: str, help: str, hint: Any = str) -> inspect.Parameter:
    """Describe a required positional argument, which the help and error messages call `name`."""
    described = option(keyword, hint, inspect.Parameter.empty, help, name=name)
    return described.replace(kind=inspect.Parameter.POSITIONAL_ONLY)


def _parse_sizes(text: str) -> Any:
    """Read "50" as a whole number, or "25,50" as a list of them."""
    try:
        return [int(size) for size in text.split(",")] if "," in text else int(text)
    except ValueError:
        raise ValueError(f"Give whole numbers, such as 25,50; got {quoted(text)}.") from None


def _parse_names(text: str) -> Any:
    """Read a method's name, or a list of them with commas, ignoring case and hyphens."""
    names = text.lower().replace("-", "")
    return names.split(",") if "," in names else names


SizesOption = Annotated[Any, parsed_by(_parse_sizes, metavar=SEVERAL_NUMBERS)]
Methods = Annotated[Any, parsed_by(_parse_names, metavar="NAME[,NAME...]")]
Preset = Annotated[str, Parameter(choices=PRESETS)]
FileNames = tuple[FileName, ...]
SentenceFile = Annotated[FileName, file_option("--sentences")]
_File = Annotated[FileName, file_option("--words")]
_Labels = Annotated[FileName, file_option("--labels")]
_Files = Annotated[FileNames, file_option("--points")]
_WORD = _argument("word", "WORD", "Give a word, or a phrase in quotes.")

CLIENT_OPTIONS = (
    option("json", bool, False, "Print one JSON object a line instead of a table."),
    option("url", str, None, "Call this gateway. Without it or POLYSEME_URL, work is done here."),
)
WORD_OPTIONS = (
    _WORD.replace(name="words", kind=inspect.Parameter.VAR_POSITIONAL),
    option("word_file", _File, "", "Read words from this list or table, or - for standard input."),
    option("column", str, "", "Take a table's words from this heading or column number."),
)
_READ_AS_HELP = "Say what the numbers of --points are. By default distances are recognised."
POINT_OPTIONS = (
    option("points", _Files, (), "Use the points in this table, array, scan or distance matrix."),
    option("labels", _Labels, None, "Label the points from this list or table, in their order."),
    option("label_column", str, "", "Take the points' labels from this heading or column number."),
    option("unit", bool, False, "Scale the points to unit length, as the vectors of words are."),
    option("read_as", str, "", _READ_AS_HELP, choices=POINT_READINGS),
)
_SHARED = (
    _WORD,
    _argument("path", "FILE", "Save the result in this file.", FileName),
    _argument("clustering", "CLUSTERING", "Use the stored clustering of this name."),
    option("labels", _Labels, None, "Fit on this table of words and sense counts, not on WordNet."),
    option("model", str, MODEL, "Use this model."),
    option("exact", bool, False, "Search for neighbours exactly, without ScaNN."),
    option("replace", bool, False, "Overwrite the file if it exists."),
    option("seed", int, 0, "Make all random choices from this seed.", show_default=True),
)
SHARED = {parameter.name: parameter for parameter in _SHARED}
"""A command gets one of these by having a parameter of that name with no default."""
