"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import cast

from polyseme import settings
from polyseme.cli import commands
from polyseme.client import Client

Options = Callable[[ArgumentParser], object]

_ALIASES = {"neighbours": ["neighbors"]}
_DEFAULT = "default: %(default)s"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="polyseme", description="Which words have several meanings, from word vectors."
    )
    parser.add_argument("--version", action="version", version=f"polyseme {settings.VERSION}")
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(
        name: str,
        run: Callable[[Client, Namespace], commands.Results],
        purpose: str,
        *options: Options,
    ) -> ArgumentParser:
        added = parsers.add_parser(
            name,
            aliases=_ALIASES.get(name, []),
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
        )
        for add in options:
            add(added)
        added.add_argument("--json", action="store_true", help="print one JSON object a line")
        added.add_argument("--url", help="a gateway (default: POLYSEME_URL, or else this process)")
        added.set_defaults(run=run)
        return added

    command(
        "predict",
        commands.predict,
        "whether a word is ambiguous, and how many senses a dictionary would list",
        _words,
        _model,
    )
    command("senses", commands.senses, "a word's meanings", _words, _model)
    command(
        "disambiguate",
        commands.disambiguate,
        "the sense that a sentence uses, or that of every ambiguous word in a text",
        _word_or_text,
        _sentences,
        _model,
    )
    command(
        "ambiguous",
        commands.ambiguous,
        "a model's most ambiguous words",
        _size("--top", "words", settings.AMBIGUOUS_WORDS),
        _csv,
        _replace("file"),
        _model,
    ).set_defaults(top=settings.AMBIGUOUS_WORDS)
    command(
        "induce",
        commands.induce,
        "group your sentences by what a word means in them",
        _positional("word"),
        _sentences,
        _encoder,
        _model,
    )
    command(
        "neighbours",
        commands.neighbours,
        "a word's nearest words",
        _positional("word"),
        _size("-k", "neighbours", settings.NEIGHBOURS),
        _exact,
        _model,
    )
    command(
        "similarity", commands.similarity, "the cosine of two words", _positional("a", "b"), _model
    )
    command(
        "analogy",
        commands.analogy,
        "A is to B as C is to what",
        _positional("a", "b", "c"),
        _size("-k", "answers", settings.ANALOGY_ANSWERS),
        _exact,
        _model,
    )
    command(
        "tps",
        commands.tps,
        "topological polysemy",
        _words,
        _size("-n", "neighbours", settings.TPS_SIZE),
        _exact,
        _model,
    )
    command(
        "dimension",
        commands.dimension,
        "local intrinsic dimension",
        _words,
        _size("-k", "neighbours", settings.DIMENSION_SIZE),
        _choice("--estimator", settings.ESTIMATORS),
        _exact,
        _model,
    )
    command(
        "examples",
        commands.examples,
        "a word's sentences in a trained model's text",
        _positional("word"),
        _size("-k", "sentences", settings.EXAMPLES),
        _model,
    )
    command(
        "collocations",
        commands.collocations,
        "the words that stand next to a word in a trained model's text",
        _positional("word"),
        _size("-k", "pairs", settings.COLLOCATIONS),
        _model,
    )
    command(
        "relations",
        commands.relations,
        "a word's synonyms, antonyms, hypernyms and hyponyms in WordNet",
        _positional("word"),
        _model,
    )
    command("embed", commands.embed, "a vector for a sentence or a document", _texts, _model)
    command(
        "import",
        commands.import_vectors,
        "make a model from a word2vec, GloVe or fastText file",
        _positional("file"),
        _new_model,
        _language,
    )
    command("train", commands.train, "make a model from text", _new_model, _training)
    command(
        "fit",
        commands.fit,
        "add a model's senses and its predictor",
        _model,
        _labels,
        _replace("predictor"),
    )
    command(
        "evaluate",
        commands.evaluate,
        "score a model's predictor or, with files of questions, its vectors",
        _questions,
        _size("--top", "of the model's first words take part", settings.EVALUATED_WORDS),
        _model,
    )
    command(
        "evaluate-planted",
        commands.evaluate_planted,
        "score senses on homonyms that are planted in a trained model's text",
        _size("--pairs", "homonyms, at most", settings.PLANTED_PAIRS),
        _seed,
        _model,
    )
    command(
        "evaluate-semeval",
        commands.evaluate_semeval,
        "score the grouping of sentences on SemEval-2010 Task 14",
        _positional("folder"),
        _encoder,
        _model,
    )
    command(
        "export",
        commands.export,
        "save a model's vectors for other tools",
        _positional("file"),
        _format,
        _model,
        _replace("file"),
    ).add_argument("--senses", action="store_true", help="a vector for each sense, named by its id")
    command("models", commands.models, "list the models").add_argument(
        "--model", help="only this one"
    )

    serve = parsers.add_parser("serve", help="run the gateway and the services on Ray Serve")
    serve.add_argument(
        "--host",
        default=settings.HOST,
        help="default: %(default)s; beyond loopback, set POLYSEME_API_KEY",
    )
    serve.add_argument("--http-port", type=int, default=settings.HTTP_PORT, help=_DEFAULT)
    serve.add_argument("--grpc-port", type=int, default=settings.GRPC_PORT, help=_DEFAULT)
    serve.set_defaults(json=False)
    return parser


def _positional(*names: str) -> Options:
    return lambda parser: [parser.add_argument(name, metavar=name.upper()) for name in names]


def _size(flag: str, what: str, default: int) -> Options:
    return lambda parser: parser.add_argument(
        flag, type=int, help=f"how many {what} (default: {default})"
    )


def _choice(flag: str, choices: tuple[str, ...]) -> Options:
    return lambda parser: parser.add_argument(
        flag, choices=choices, default=choices[0], help=_DEFAULT
    )


def _replace(what: str) -> Options:
    return lambda parser: parser.add_argument(
        "--replace", action="store_true", help=f"overwrite an existing {what}"
    )


def _words(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="*", metavar="WORD")
    parser.add_argument("--words", metavar="FILE", help="one word a line; - is standard input")


def _texts(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT")
    parser.add_argument("--texts", metavar="FILE", help="one text a line; - is standard input")
    parser.add_argument(
        "--document", metavar="FILE", action="append", default=[], help="a file that is one text"
    )


def _word_or_text(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="?", metavar="WORD")
    whole = parser.add_mutually_exclusive_group()
    whole.add_argument("--text", help="instead of a word and sentences")
    whole.add_argument("--document", metavar="FILE", help="a file that is that text")


def _sentences(parser: ArgumentParser) -> None:
    parser.add_argument("sentence", nargs="*", metavar="SENTENCE")
    parser.add_argument("--sentences", metavar="FILE", help="one a line; - is standard input")


def _csv(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", help="save the list for a spreadsheet")


def _encoder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        default="",
        help="a Hugging Face name or a folder, such as google-bert/bert-base-uncased "
        "(default: the model's vectors)",
    )


def _seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help=_DEFAULT)


def _questions(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="analogies, or rated pairs")


def _language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", default="", help="a code such as en (default: detected)")


def _model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=settings.MODEL, help=_DEFAULT)


def _format(parser: ArgumentParser) -> None:
    default = "default: word2vec-binary for a .bin file, else word2vec"
    parser.add_argument("--format", choices=settings.EXPORT_FORMATS, help=default)


def _exact(parser: ArgumentParser) -> None:
    parser.add_argument("--exact", action="store_true", help="search exactly, without ScaNN")


def _labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        metavar="FILE",
        help="a table of words and sense counts (default: WordNet, for English)",
    )


def _new_model(parser: ArgumentParser) -> None:
    parser.add_argument("--name", "--model", required=True, help="the new model's name")
    _labels(parser)
    parser.add_argument(
        "--vectors-only", action="store_true", help="leave senses and the predictor to `fit`"
    )
    _replace("model")(parser)


def _training(parser: ArgumentParser) -> None:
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
