"""How the command line is read, where that differs from what Cyclopts does by itself.

Long options may be abbreviated, a sentence may start with a hyphen, a value is never guessed at
("2.5" is no whole number, and "none" is a word), and no option drops the first of two values.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args, get_origin

import cyclopts
from cyclopts import App, Argument, CoercionError, CycloptsError, Parameter, Token

from polyseme.errors import quoted

Repeated = tuple[str, ...]
"""The type of an option that may be given several times, with one value each time."""
if TYPE_CHECKING:
    FileName = str
else:  # The value is the text as typed. `Path` only makes the shells complete it as a file's name.
    FileName = str | Path
SEVERAL_NUMBERS = "N[,N...]"
"""How the help shows the value of an option that takes numbers with commas between them."""

_OPTION = re.compile(r"(--[^=]+|-[a-z])=?(.*)", re.DOTALL)
"""Matches a flag and any value that is attached to it, as in --top=5 or -k5."""
_TEXT_MARK = "\0"
"""Hides a text's leading hyphen from Cyclopts. No real argument can hold this character."""


class UsageError(Exception):
    """The arguments do not form a command. This is never printed as JSON, and exits with 2."""


def parse(app: App, tokens: Sequence[str]) -> tuple[partial[Any], dict[str, str]]:
    """Read a command line, without running the command.

    Args:
        app: The application that holds the command.
        tokens: The arguments after the program's name.

    Returns:
        The command's function with its arguments bound, and a mapping from each of its Python
        keywords to the name that the user knows, such as "--only" for "sections".

    Raises:
        UsageError: The command is missing, or something is wrong with its arguments.
    """
    command, path, names = app, list[str](), dict[str, str]()
    while not command.default_command:
        if not tokens:
            example = "history --model NAME" if path else "predict solution"
            raise UsageError(f"Name a command, as in: {' '.join(['polyseme', *path, example])}.")
        first, tokens = _expand_flag(tokens[0], command), tokens[1:]
        if first.startswith("-") and first not in command:
            raise UsageError(f"Name the command first, and put {first.split('=')[0]} after it.")
        path.append(first)
        if first.startswith("-") or first not in command:
            break
        command = command[first]
    else:
        arguments = command.assemble_argument_collection()
        command.usage = " ".join(["Usage: polyseme", *path, *_usage_parts(arguments)])
        tokens, names = _read_options(tokens, arguments)
    try:
        run, bound, _ = app.parse_args([*path, *tokens], print_error=False, exit_on_error=False)
    except CycloptsError as error:
        raise UsageError(_explain(error, command.usage if names else "")) from None
    return partial(run, *bound.args, **bound.kwargs), names


def _usage_parts(arguments: Sequence[Argument]) -> Iterator[str]:
    """Yield a command's arguments and required options as its usage line shows them."""
    for one in arguments:
        if not one.name.startswith("-"):
            yield one.name if one.required else f"[{one.name}{'...' * one.is_var_positional()}]"
        elif one.required:
            yield f"{one.name} {one.parameter.metavar}"
    yield "[OPTIONS]"


def _explain(error: CycloptsError, usage: str | None) -> str:
    """Say in whole sentences what Cyclopts found wrong. `usage` is the command's usage line."""
    match error:
        case cyclopts.UnusedCliTokensError(unused_tokens=[extra, *_]):
            remedy = "Put a phrase in quotes, and an option's value after its flag."
            return f"{quoted(extra)} is one argument too many. {remedy} {usage}."
        case cyclopts.MissingArgumentError(argument=Argument() as one, keyword=None):
            return f"{one.name} is missing. {usage}."
        case cyclopts.MissingArgumentError(argument=Argument() as one, keyword=flag):
            is_pair = one.token_count()[0] == 2
            return f"{flag} needs {'two values, with a space between' if is_pair else 'a value'}."
        case cyclopts.UnknownOptionError(token=token) if not token.value.startswith("--"):
            return f"{error} A word that starts with a hyphen goes last, after --, as in: -- -ing."
    return str(error)


def parsed_by(convert: Callable[[str], Any], **settings: Any) -> Parameter:
    """Make an option take one piece of text, which `convert` turns into the option's value.

    `convert` refuses a text by raising a `ValueError` that says what to give instead. `settings`
    are further keywords of `cyclopts.Parameter`.
    """
    return Parameter(converter=lambda _, given: convert(given[-1].value), n_tokens=1, **settings)


def _read_options(
    tokens: Sequence[str], arguments: Sequence[Argument]
) -> tuple[list[str], dict[str, str]]:
    """Prepare the tokens that follow a command's name for Cyclopts, and note the flags typed.

    Args:
        tokens: What the user typed after the command's name.
        arguments: The command's arguments and options.

    Returns:
        The tokens, with abbreviated flags written out and texts that start with a hyphen marked;
        and the name of each argument by its Python keyword, spelled as the user typed it.

    Raises:
        UsageError: An option that takes one value is given twice with different values, or an
            option's numbers have a space between them, so that the second would count as a word.
    """
    flags = {flag: argument for argument in arguments for flag in argument.names}
    names = {argument.field_info.name: argument.name for argument in arguments}
    prepared, first_values = list(tokens), dict[str, Sequence[str]]()
    for place, token in enumerate(tokens[: [*tokens, "--"].index("--")]):
        typed, attached = match.groups() if (match := _OPTION.fullmatch(token)) else ("", None)
        flag = _expand_flag(typed, [*flags, "--help"])
        is_text = flag not in flags and token.startswith("-") and " " in token
        prepared[place] = _TEXT_MARK + token if is_text else flag + token.removeprefix(typed)
        if argument := flags.get(flag):
            names[argument.field_info.name] = names[flag.lstrip("-")] = flag
            values = [attached] if attached else prepared[place + 1 :][: argument.token_count()[0]]
            is_changed = first_values.setdefault(argument.name, values) != values
            if is_changed and ... not in get_args(argument.hint):
                takes_list = "," in (argument.parameter.metavar or "")
                how = ", with commas between the values" if takes_list else ""
                raise UsageError(f"{flag} is given twice with different values. Give it once{how}.")
            after = "".join(tokens[place + 1 + (not attached) :][:1])
            follows_word = not tokens[0].startswith("-")  # In "-n 10 1984", 1984 is the word.
            if argument.parameter.metavar == SEVERAL_NUMBERS and after.isdecimal() and follows_word:
                raise UsageError(f"Put commas between numbers: {flag} {values[0]},{after}.")
    return prepared, names


def _expand_flag(typed: str, flags: Iterable[str]) -> str:
    """Return the only one of `flags` that `typed` abbreviates, or else `typed` itself.

    A flag that only extends another, as --text-field does --text, is no rival to it.
    """
    matches = sorted(flag for flag in flags if typed.startswith("--") and flag.startswith(typed))
    is_clear = matches and all(flag.startswith(f"{matches[0]}-") for flag in matches[1:])
    return matches[0] if is_clear else typed


def _convert(hint: Any, tokens: Sequence[Token]) -> Any:
    """Convert what was typed for one parameter by calling its type, such as `int`, on the text.

    If `hint` is a tuple type, each token gives one item. Of a union, the first type counts.
    """
    kind, values = hint, []
    while get_args(kind):
        kind = get_args(kind)[0]
    for token in tokens:
        try:
            values.append(kind(token.value.removeprefix(_TEXT_MARK)))
        except ValueError:
            wanted = "a whole number" if kind is int else "a number"
            message = f"Give {wanted}; got {quoted(token.value)}."
            raise CoercionError(msg=message, token=token) from None
    return tuple(values) if get_origin(hint) is tuple else values[0]


DEFAULT_PARAMETER = Parameter(
    converter=_convert,
    negative=(),
    json_list=False,
    allow_repeating=True,
    show_default=lambda default: default or None,
)
"""The settings of every argument and option."""
