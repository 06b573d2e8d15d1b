"""Arguments that the commands choose from."""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import cast

from polyseme import settings

Options = Callable[[ArgumentParser], object]

DEFAULT = "default: %(default)s"


def positional(*names: str) -> Options:
    return lambda parser: [parser.add_argument(name, metavar=name.upper()) for name in names]


def size(flag: str, what: str, default: int) -> Options:
    return lambda parser: parser.add_argument(
        flag, type=int, help=f"how many {what} (default: {default})"
    )


def replace(what: str) -> Options:
    return lambda parser: parser.add_argument(
        "--replace", action="store_true", help=f"overwrite an existing {what}"
    )


def words(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="*", metavar="WORD")
    parser.add_argument("--words", metavar="FILE", help="one word a line; - is standard input")


def texts(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT")
    parser.add_argument("--texts", metavar="FILE", help="one text a line; - is standard input")
    parser.add_argument(
        "--document", metavar="FILE", action="append", default=[], help="a file that is one text"
    )


def word_or_text(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="?", metavar="WORD")
    whole = parser.add_mutually_exclusive_group()
    whole.add_argument("--text", help="instead of a word and sentences")
    whole.add_argument("--document", metavar="FILE", help="a file that is that text")


def sentences(parser: ArgumentParser) -> None:
    parser.add_argument("sentence", nargs="*", metavar="SENTENCE")
    parser.add_argument("--sentences", metavar="FILE", help="one a line; - is standard input")


def csv(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", help="save the list for a spreadsheet")


def encoder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        default="",
        help="a Hugging Face name or a folder, such as google-bert/bert-base-uncased "
        "(default: the model's vectors)",
    )


def seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help=DEFAULT)


def questions(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="analogies, or rated pairs")


def language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", default="", help="a code such as en (default: detected)")


def model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=settings.MODEL, help=DEFAULT)


def vector_format(parser: ArgumentParser) -> None:
    default = "default: word2vec-binary for a .bin file, else word2vec"
    parser.add_argument("--format", choices=settings.EXPORT_FORMATS, help=default)


def exact(parser: ArgumentParser) -> None:
    parser.add_argument("--exact", action="store_true", help="search exactly, without ScaNN")


def labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="a table of words and sense counts (default: WordNet, for English)",
    )


def new_model(parser: ArgumentParser) -> None:
    parser.add_argument("--name", "--model", required=True, help="the new model's name")
    labels(parser)
    parser.add_argument(
        "--vectors-only", action="store_true", help="leave senses and the predictor to `fit`"
    )
    replace("model")(parser)


def training(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="text files, or folders of them")
    parser.add_argument(
        "--from-data", action="store_true", help="the paths are under the folder POLYSEME_DATA"
    )
    for title, kind in (("text", settings.TextSettings), ("training", settings.TrainingSettings)):
        group = parser.add_argument_group(title)
        for setting in fields(kind):
            default = "" if setting.default == "" else f" (default: {setting.default})"
            group.add_argument(
                f"--{setting.name.replace('_', '-')}",
                type=cast(type, setting.type),
                choices=setting.metadata.get("choices"),
                metavar="N" if "range" in setting.metadata else None,
                help=setting.metadata["help"] + default,
            )


def preset(parser: ArgumentParser) -> None:
    meaning = "thesis is its lasso and logistic regression, on its 194 features"
    parser.add_argument("--preset", choices=settings.PRESETS, default="", help=meaning)


def features(parser: ArgumentParser) -> None:
    parser.add_argument("--top", type=int, help="only so many of the most frequent (default: all)")
    parser.add_argument(
        "--features",
        "--preset",
        choices=settings.FEATURE_SETS,
        default=settings.FEATURE_SETS[0],
        help="cheap (the default) is the 125 of TPS and dimension; thesis adds GAD's 69 classes, "
        "at a second a word; full also adds its 46 scores",
    )


def study(parser: ArgumentParser) -> None:
    default = "default: study.html; the numbers go beside it, as .json"
    parser.add_argument("file", nargs="?", default="study.html", metavar="FILE", help=default)
    several = partial(parser.add_argument, action="append", default=[])
    several("--model", dest="models", metavar="MODEL", help="may be repeated (default: starter)")
    several("--data", metavar="FOLDER", help=f"has {', '.join(settings.STUDY_FILES)}, word-groups/")
    parser.add_argument(
        "--only",
        dest="sections",
        action="extend",
        default=[],
        type=lambda names: names.split(","),
        help=f"one section or several, such as tps,gad, of: {', '.join(settings.STUDY_SECTIONS)}",
    )


def only_terms(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--only-terms",
        action="store_true",
        help="leave out words with one sense, numbers, and the language's commonest words",
    )
