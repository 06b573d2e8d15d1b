"""How the functions in the subjects' files become the commands of a Cyclopts application.

A function's positional parameters become the command's arguments, and its keyword-only ones the
options. Name each by the SDK's keyword, also where its flag differs: that is how an error message
that names the keyword comes to show the flag. Some parameters are filled in:

- `client`, which comes first, is a `Client`. It gives the command --json and --url.
- `words`, the last positional one, is a `WordList`. It gives WORD, --words and --column.
- `word_list` is a `WordList` too, of a file alone. It gives --words and --column.
- `points` is a `PointFiles`. It gives --points, and the options that say how to take them.
- One with no default and a name from `options.SHARED`, such as `model`, is defined there.
- A `**` parameter receives those of the options in its annotation that the user gives.

The docstring is the help. In it, a name in braces stands for that constant of `polyseme.settings`.
A second name for the function, in the same file, is an alias of the command.
"""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any, get_args

from cyclopts import App, Group, Parameter

from polyseme import Client, settings
from polyseme.cli.inputs import PointFiles, WordList
from polyseme.cli.options import CLIENT_OPTIONS, POINT_OPTIONS, SHARED, WORD_OPTIONS
from polyseme.cli.parsing import DEFAULT_PARAMETER, UsageError

_SUBJECTS = "predictions senses words topology dimension clusters models jobs research serve"
"""The modules that hold commands, in the order in which the help lists them."""
_NESTED = {"senses": "inventory"}
"""For a subject, the module whose commands follow its own name, as in `polyseme inventory add`."""
_SETTINGS: dict[str, Any] = {"default_parameter": DEFAULT_PARAMETER, "version_flags": ()}


def build_app(wanted: str = "") -> App:
    """Build the Cyclopts application, with the commands grouped by subject.

    Args:
        wanted: The first thing that the user typed. If it names a command, no other command is
            added, because each one adds to the time that the program takes to start.
    """
    app = App(
        name="polyseme",
        help="Find out which words have several meanings, from word vectors.",
        version=f"polyseme {settings.VERSION}",
        group_commands="Help and set-up",
        group_parameters="Options",
    )
    for place, subject in enumerate(_SUBJECTS.split()):
        group = Group(subject.title(), sort_key=place)
        for order, (function, names) in enumerate(_commands_of(subject).items()):
            if not wanted or wanted in names:
                app.command(_wrap(function), names, group=group, sort_key=order, **_SETTINGS)
            if wanted in names:
                return app
        if (name := _NESTED.get(subject)) and wanted in ("", name):
            app.command(_nested_app(name, group))
            if wanted:
                return app
    app.register_install_completion_command(help="Install completion by Tab for your shell.")
    return build_app() if wanted else app


def _nested_app(name: str, group: Group) -> App:
    """Build the application with the commands of the module `name`, whose docstring is its help."""
    summary = import_module(f"polyseme.cli.{name}").__doc__
    app = App(name=name, help=summary, group=group, usage=f"Usage: polyseme {name} COMMAND")
    app.version_flags = ()
    for order, (function, names) in enumerate(_commands_of(name).items()):
        app.command(_wrap(function), names, sort_key=order, **_SETTINGS)
    return app


def _commands_of(subject: str) -> dict[Callable[..., Any], list[str]]:
    """Map each public function that a subject's module defines to its command's names."""
    module, commands = import_module(f"polyseme.cli.{subject}"), defaultdict(list)
    for name, function in vars(module).items():
        if name[0].islower() and getattr(function, "__module__", "") == module.__name__:
            commands[function].append(name.rstrip("_").replace("_", "-"))
    return commands


def _wrap(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a command's function in one whose signature is what the user types.

    The wrapper opens the `Client`, gathers the `WordList`, supplies the defaults of the shared
    options, and calls the function. A function that takes no `client` is returned as it is.
    """
    written = dict(inspect.signature(function).parameters)
    if not written.pop("client", None):
        return function
    typed = [parameter for one in written.values() for parameter in _as_typed(one)]
    defaults = {p.name: p.default for p in typed if p.name in written and p.kind == p.KEYWORD_ONLY}

    def run(*args: Any, json: bool = False, url: str | None = None, **given: Any) -> Any:
        if written.keys() & {"words", "word_list"}:
            file = given.pop("word_file", "")
            if given.get("column") and not (file or given.keys() & {"colour", "pairs"}):
                raise UsageError("--column applies only to a table. Name one with --words.")
            if "words" in written:
                first = list(written).index("words")
                args = (*args[:first], WordList(args[first:], file, given.pop("column", "")))
            else:
                given["word_list"] = WordList((), file, given.pop("column", ""))
        if "points" in written:
            options = {p.name: given.pop(p.name) for p in POINT_OPTIONS[1:] if p.name in given}
            if options and "points" not in given:
                raise UsageError(f"--{min(options).replace('_', '-')} applies only with --points.")
            given["points"] = PointFiles(given.get("points", ()), options)
        with Client(url) as client:
            return function(client, *args, **defaults | given)

    run.__annotations__ = {}  # Or Cyclopts would prefer them to those of the signature below.
    vars(run)["__signature__"] = inspect.Signature([*typed, *CLIENT_OPTIONS])
    run.__doc__ = re.sub(r"\{(\w+)\}", _setting_as_text, function.__doc__ or "")
    return run


def _as_typed(parameter: inspect.Parameter) -> Sequence[inspect.Parameter]:
    """List the arguments and options that stand for one parameter of a command's function.

    A positional parameter is never also an option, and a keyword of one letter has one hyphen.
    """
    if parameter.name == "words":
        return WORD_OPTIONS
    if parameter.name == "word_list":
        return WORD_OPTIONS[1:]
    if parameter.name == "points":
        return POINT_OPTIONS
    if parameter.kind == parameter.VAR_KEYWORD:
        return get_args(parameter.annotation)[1]
    shared = SHARED.get(parameter.name) if parameter.default is parameter.empty else None
    if shared and (shared.kind == shared.KEYWORD_ONLY) == (parameter.kind == shared.KEYWORD_ONLY):
        return [shared]
    if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
        return [parameter.replace(kind=parameter.POSITIONAL_ONLY)]
    flag = Parameter(name=f"-{parameter.name}") if len(parameter.name) == 1 else Parameter()
    return [parameter.replace(annotation=Annotated[parameter.annotation, flag])]


def _setting_as_text(match: re.Match[str]) -> str:
    """Write out the constant of the settings that a match's first group names, for the help."""
    value = getattr(settings, match[1])
    items = value if isinstance(value, tuple) else (value,)
    return (", " if isinstance(items[0], str) else " ").join(map(str, items))  # Numbers as typed.
