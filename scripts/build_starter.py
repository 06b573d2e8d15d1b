"""Rebuild the starter model: all of it, or one of its artefacts."""

import argparse
import shutil
import tempfile
from pathlib import Path

from polyseme.files import files_under
from polyseme.progress import ProgressBar
from polyseme.settings import MODEL, TextSettings
from polyseme_services.catalogue.descriptions import PREDICTOR, SENSES
from polyseme_services.corpus.building import build_corpus
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.senses.inventory.stored import open_inventory
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.training.models import write_trained_model
from polyseme_services.vectors.model import Model
from scripts.inventory.build import InventoryBuilder
from scripts.inventory.work import Work

# Twice the usual threshold, so that phrases leave most of the few rows to single words.
TEXT = TextSettings(language="en", normalisation="thesis", phrase_threshold=400)
WORDS = 66_000  # About 50,000 single words, and the phrases that are as frequent as those.
SETTINGS = {"epochs": 15, "max_words": WORDS}


def write_vectors(draft: Path, data: Path, scratch: Path, bar: ProgressBar) -> None:
    sources = [Source(path, path.name) for path in files_under(data / "wikipedia")]
    corpus = build_corpus(scratch / "corpus", sources, TEXT, ThisMachine(), bar.show)
    write_trained_model(draft, corpus, SETTINGS, ThisMachine(), bar.show, quantise=True)


def write_inventory(folder: Path, model: Model, data: Path, work: Work) -> None:
    """Write the next revision of the starter's senses, in which each meaning keeps its id."""
    builder = InventoryBuilder(model, data, work)
    builder.find_fine_senses()
    builder.group()
    builder.label()
    builder.write(folder, earlier=open_inventory(Model(STARTER, MODEL)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.build_starter", description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="has wikipedia/, oewn/ and nltk_data/")
    parser.add_argument("--only", choices=(PREDICTOR, SENSES), help="keep the vectors")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path("build", "inventory"),
        help="where --only senses keeps its slow steps' results, and resumes from them",
    )
    given = parser.parse_args()
    wanted = [given.only] if given.only else [PREDICTOR, SENSES]
    if SENSES in wanted and not given.data:
        parser.error("Give the folder of the data.")
    with tempfile.TemporaryDirectory() as scratch, ProgressBar(visible=True) as bar:
        draft = Path(scratch, MODEL)
        shutil.copytree(STARTER, draft, ignore=shutil.ignore_patterns(*wanted))
        if not given.only:
            write_vectors(draft, given.data, Path(scratch), bar)
        model = Model(draft, MODEL)  # Both artefacts come from the vectors as they ship, quantised.
        if PREDICTOR in wanted:
            measure = cached_measure(model)
            write_predictor(draft / PREDICTOR, model, None, measure, bar.show, stored_words=WORDS)
        if SENSES in wanted:  # Results that were kept for other vectors are of no use.
            work = Work(given.work if given.only else Path(scratch, "work"))
            write_inventory(draft / SENSES, model, given.data, work)
            shutil.rmtree(STARTER / SENSES)
        shutil.copytree(draft, STARTER, dirs_exist_ok=True)
    print("Rebuilt. Bring MODEL_CARD.md and docs/benchmarks.md up to date.")


if __name__ == "__main__":
    main()
