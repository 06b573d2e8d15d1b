"""Rebuild the starter model from WikiExtractor files: all of it, or one of its artefacts."""

import argparse
import html
import re
import shutil
import tempfile
from bisect import bisect
from pathlib import Path

from polyseme.files import files_under
from polyseme.progress import ProgressBar
from polyseme.settings import MODEL, TextSettings
from polyseme_services.catalogue.descriptions import PREDICTOR, SENSES
from polyseme_services.corpus.building import build_corpus
from polyseme_services.corpus.occurrences import Sentence
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.static.building import write_senses
from polyseme_services.senses.static.usage import Usage, find_usage, write_usage
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.training.models import write_trained_model
from polyseme_services.vectors.model import Model

# Twice the usual threshold, so that phrases leave most of the few rows to single words.
TEXT = TextSettings(language="en", normalisation="thesis", phrase_threshold=400)
WORDS = 66_000  # About 50,000 single words, and the phrases that are as frequent as those.
SETTINGS = {"epochs": 15, "max_words": WORDS}
FREQUENT_WORDS, WORDS_WITH_EXAMPLES = 20_000, 2_000

_TITLE = re.compile(rb'<doc .*title="(.*)">')


def for_shipping(usage: Usage, inventory: Inventory, sources: list[Source]) -> Usage:
    """Every share, and credited examples for the most ambiguous frequent words."""
    articles = {source.name: _articles(source) for source in sources}

    def credited(sentence: Sentence) -> Sentence:
        starts, titles = articles[sentence.file]
        place = bisect(starts, sentence.line) - 1
        credit = f"Wikipedia: {titles[place]} (CC BY-SA)"
        return Sentence(sentence.text, credit, sentence.line - starts[place])

    rows = inventory.ranking[inventory.ranking < FREQUENT_WORDS][:WORDS_WITH_EXAMPLES]
    shown = {number for row in rows.tolist() for number in inventory.numbers(row)}
    return {
        sense: (share, list(map(credited, examples)) if sense in shown else [])
        for sense, (share, examples) in usage.items()
    }


def _articles(source: Source) -> tuple[list[int], list[str]]:
    """The line at which each starts, and its title."""
    with source.open() as lines:
        found = {n: title for n, line in enumerate(lines, 1) if (title := _TITLE.match(line))}
    return list(found), [html.unescape(title[1].decode()) for title in found.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="files, or folders; the predictor needs none")
    parser.add_argument("--only", choices=(PREDICTOR, SENSES), help="keep the vectors")
    given = parser.parse_args()
    sources = [Source(path, path.name) for path in files_under(given.paths)]
    wanted = [given.only] if given.only else [PREDICTOR, SENSES]
    if SENSES in wanted and not sources:
        parser.error("Give the text.")
    with tempfile.TemporaryDirectory() as scratch, ProgressBar(visible=True) as bar:
        draft = Path(scratch, MODEL)
        shutil.copytree(STARTER, draft, ignore=shutil.ignore_patterns(*wanted))
        if sources:
            corpus = build_corpus(Path(scratch, "corpus"), sources, TEXT, ThisMachine(), bar.show)
        if not given.only:
            write_trained_model(draft, corpus, SETTINGS, ThisMachine(), bar.show, quantise=True)
        # Both come from the quantised vectors, as they ship.
        model = Model(draft, MODEL)
        measure = cached_measure(model)
        if PREDICTOR in wanted:
            write_predictor(draft / PREDICTOR, model, None, measure, bar.show, stored_words=WORDS)
        if SENSES in wanted:
            write_senses(draft / SENSES, model, measure, bar.show)
            inventory = Inventory(model, draft / SENSES)
            usage = find_usage(inventory, corpus, bar.show)
            write_usage(draft / SENSES, for_shipping(usage, inventory, sources))
        shutil.copytree(draft, STARTER, dirs_exist_ok=True)
    print("Rebuilt. Bring MODEL_CARD.md and docs/benchmarks.md up to date.")


if __name__ == "__main__":
    main()
