"""The commands and their options."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from polyseme import settings
from polyseme.cli import clusters, commands, jobs, serve, topology
from polyseme.cli import options as option
from polyseme.client import Client

_ALIASES = {"neighbours": ["neighbors"]}


class _StoreOnce(Action):
    """Refuses a second value for an option that takes one. argparse would drop the first."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None
    ) -> None:
        first_values = vars(namespace).setdefault("first_values", {})
        if first_values.setdefault(self.dest, values) != values:
            raise ArgumentError(
                self,
                "it is given twice with different values. Give it once, "
                "and if it takes several values, put commas between them.",
            )
        setattr(namespace, self.dest, values)


class _Parser(ArgumentParser):
    """Its options, and those of its commands, are `_StoreOnce` unless they name an action."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _StoreOnce)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="polyseme", description="Which words have several meanings, from word vectors."
    )
    parser.add_argument("--version", action="version", version=f"polyseme {settings.VERSION}")
    parsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(
        name: str,
        run: Callable[[Client, Namespace], commands.Printed],
        purpose: str,
        *options: option.Options,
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
        option.words,
        option.preset,
        option.model,
    )
    command("senses", commands.senses, "a word's meanings", option.words, option.model)
    command(
        "disambiguate",
        commands.disambiguate,
        "the sense that a sentence uses, or that of every ambiguous word in a text",
        option.word_or_text,
        option.sentences,
        option.model,
    )
    command(
        "ambiguous",
        commands.ambiguous,
        "a model's most ambiguous words",
        option.size("--top", "words", settings.AMBIGUOUS_WORDS),
        option.only_terms,
        option.csv,
        option.replace("file"),
        option.model,
    ).set_defaults(top=settings.AMBIGUOUS_WORDS)
    command(
        "induce",
        commands.induce,
        "group your sentences by what a word means in them",
        option.positional("word"),
        option.sentences,
        option.encoder,
        option.model,
    )
    command(
        "neighbours",
        commands.neighbours,
        "a word's nearest words",
        option.positional("word"),
        option.size("-k", "neighbours", settings.NEIGHBOURS),
        option.exact,
        option.model,
    )
    command(
        "similarity",
        commands.similarity,
        "the cosine of two words",
        option.positional("a", "b"),
        option.model,
    )
    command(
        "analogy",
        commands.analogy,
        "A is to B as C is to what",
        option.positional("a", "b", "c"),
        option.size("-k", "answers", settings.ANALOGY_ANSWERS),
        option.exact,
        option.model,
    )
    topology.add_commands(command)
    clusters.add_commands(command)
    command(
        "examples",
        commands.examples,
        "a word's sentences in a trained model's text",
        option.positional("word"),
        option.size("-k", "sentences", settings.EXAMPLES),
        option.model,
    )
    command(
        "collocations",
        commands.collocations,
        "the words that stand next to a word in a trained model's text",
        option.positional("word"),
        option.size("-k", "pairs", settings.COLLOCATIONS),
        option.model,
    )
    command(
        "relations",
        commands.relations,
        "a word's synonyms, antonyms, hypernyms and hyponyms in WordNet",
        option.positional("word"),
        option.model,
    )
    command(
        "embed", commands.embed, "a vector for a sentence or a document", option.texts, option.model
    )
    command(
        "import",
        commands.import_vectors,
        "make a model from a word2vec, GloVe or fastText file",
        option.positional("file"),
        option.new_model,
        option.language,
    )
    command("train", commands.train, "make a model from text", option.new_model, option.training)
    command(
        "fit",
        commands.fit,
        "add a model's senses and its predictor",
        option.model,
        option.labels,
        option.preset,
        option.size("--sample", "words the thesis preset takes; 0 is all", settings.PRESET_SAMPLE),
        option.replace("predictor"),
    )
    command(
        "evaluate",
        commands.evaluate,
        "score a model's predictor or, with files of questions, its vectors",
        option.questions,
        option.preset,
        option.size("--top", "of the model's first words take part", settings.EVALUATED_WORDS),
        option.model,
    )
    command(
        "evaluate-planted",
        commands.evaluate_planted,
        "score senses on homonyms that are planted in a trained model's text",
        option.size("--pairs", "homonyms, at most", settings.PLANTED_PAIRS),
        option.seed,
        option.model,
    )
    command(
        "evaluate-semeval",
        commands.evaluate_semeval,
        "score the grouping of sentences on SemEval-2010 Task 14",
        option.positional("folder"),
        option.encoder,
        option.model,
    )
    command(
        "export",
        commands.export,
        "save a model's vectors for other tools",
        option.positional("file"),
        option.vector_format,
        option.model,
        option.replace("file"),
    ).add_argument("--senses", action="store_true", help="a vector for each sense, named by its id")
    command(
        "features",
        commands.features,
        "save the thesis's features of a model's words as .parquet or .csv",
        option.positional("file"),
        option.words,
        option.features,
        option.exact,
        option.model,
        option.replace("file"),
    )
    command(
        "study",
        commands.study,
        "repeat the thesis's studies, and write a report",
        option.study,
        option.size("--sample", "words get all 23 settings of GAD", settings.STUDY_SAMPLE),
        option.replace("report"),
    )
    jobs.add_commands(command)
    serve.add_options(
        parsers.add_parser("serve", help="run the gateway and the services on Ray Serve")
    )
    return parser
