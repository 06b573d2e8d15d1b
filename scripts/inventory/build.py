"""This module builds an inventory from Open English WordNet and Wikipedia, step by step."""

from pathlib import Path

import numpy as np

from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.inventory.revisions import write_revision
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.model import Model
from scripts.inventory.articles import read_articles
from scripts.inventory.counting import learn_from_all_words, start_from_clear_words
from scripts.inventory.embedding import Embedder
from scripts.inventory.entries import Writer
from scripts.inventory.forms import list_forms
from scripts.inventory.grouping import Grouper
from scripts.inventory.kinds import KindFinder
from scripts.inventory.labels import Labeller
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.listing import choose_main, count_clear_uses
from scripts.inventory.matching import match_senses
from scripts.inventory.meanings import Meanings
from scripts.inventory.names import add_named_articles, add_other_words
from scripts.inventory.sampling import draw_sample
from scripts.inventory.work import Work

DICTIONARY = "Open English WordNet 2024"


class InventoryBuilder:
    """This runs the steps in the order of its methods. Each keeps its results for the next."""

    def __init__(self, model: Model, data: Path, work: Work) -> None:
        """Read the dictionary, and encode a sample of each word's uses, which takes longest."""
        self.lexicon = Lexicon(data, model)
        self.articles = work.once("articles", lambda: list(read_articles(data / "wikipedia")))
        self.sample = work.once("sample", lambda: draw_sample(self.articles, self.lexicon, model))
        self.embedder = Embedder(model, work)
        self.sampled = self.embedder.uses(self.sample)

    def find_fine_senses(self) -> None:
        """Add the names and words that the dictionary lacks, and learn all priors and vectors."""
        self.meanings = meanings = Meanings.of_dictionary(self.lexicon)
        add_named_articles(meanings, self.articles, self.lexicon, self.sampled, self.embedder)
        KindFinder(meanings, self.lexicon, self.sampled).add_names()
        add_other_words(meanings, self.embedder)
        glosses = self.embedder.concepts(meanings, self.lexicon)
        start = start_from_clear_words(meanings, self.lexicon, self.sampled, glosses)
        self.vectors = learn_from_all_words(meanings, self.sampled, start)

    def group(self) -> None:
        """Group each lemma's fine senses, and tell its main senses from its rare ones."""
        meanings, lexicon = self.meanings, self.lexicon
        self.grouper = Grouper(meanings, lexicon, self.sampled, self.vectors, self._definitions())
        self.groups = {lemma: self.grouper.groups(lemma) for lemma in meanings.fine}
        readings = count_clear_uses(self.groups, meanings, self.sampled, self.vectors)
        self.ambiguities = {
            lemma: choose_main(groups, self.grouper.relatedness(groups), lexicon)
            for lemma, groups in self.groups.items()
        }
        self.forms = list_forms(meanings, self.groups, readings, lexicon, self.grouper)

    def label(self) -> None:
        Labeller(self.meanings, self.lexicon).label(list(self.groups.values()), self.embedder.plain)

    def write(self, folder: Path, earlier: Inventory) -> None:
        """Write the revision that follows an `earlier` one."""
        writer = Writer(
            self.groups,
            self.meanings,
            self.lexicon,
            self.vectors,
            self.embedder,
            self.sample,
            self.articles,
        )
        write_revision(
            folder,
            list(writer.entries(self.ambiguities)),
            self.embedder.space.centre,
            earlier,
            match_senses(earlier, self.groups, self.meanings, self.sampled, self.vectors),
            self.forms,
            dictionary=DICTIONARY,
            encoders=[DEFAULT, STATIC],
        )
        for name, vectors in zip((DEFAULT, STATIC), writer.stored_vectors(), strict=True):
            np.save(folder / f"{name}.npy", vectors)

    def _definitions(self) -> Floats:
        """Return the untuned model's vector of each concept that has a rival, and else zeros."""
        meanings = self.meanings
        rivals = (meanings.of_form(form) for form in meanings.forms)
        concepts = sorted({one.concept for fine in rivals if len(fine) > 1 for one in fine})
        plain = np.zeros_like(self.vectors.tuned)
        plain[concepts] = self.embedder.plain([meanings.glosses[at].definition for at in concepts])
        return plain
