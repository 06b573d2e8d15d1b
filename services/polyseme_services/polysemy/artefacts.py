"""Writing what `train`, `import` and `fit` add to a model's vectors: its senses and predictor."""

from pathlib import Path

from polyseme.errors import MissingDataError
from polyseme_services.encoders.choice import choose_encoder
from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress, return_free_memory
from polyseme_services.senses.induction.building import senses_in_text
from polyseme_services.senses.inventory.stored import inventory_if_any
from polyseme_services.senses.inventory.succession import FoundSenses
from polyseme_services.senses.limits import FEWEST_USES
from polyseme_services.senses.static.building import senses_in_vectors
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import CORPUS, Model


def fit_if_possible(
    folder: Path, model: Model, table: LabelTable | None, is_needed: bool, progress: Progress
) -> str:
    """Fit a model's predictor into `folder`, and return why that could not be done, or else "".

    Args:
        table: The user's numbers of senses, or None to take WordNet's.
        is_needed: Whether missing or too few labels raise `MissingDataError`. Otherwise the work
            can go on without a predictor, since senses need no labels.
    """
    try:
        write_predictor(folder, model, table, model.derived(cached_measure, model), progress)
    except MissingDataError as error:
        if is_needed:
            raise
        return str(error)
    return ""


def find_senses(
    folder: Path, model: Model, compute: Compute, is_local: bool, progress: Progress
) -> FoundSenses:
    """Find a model's senses for a new `folder`: in its text if it has that, or in its vectors."""
    return_free_memory()
    folder.mkdir()
    if not (model.folder / CORPUS).exists():
        return senses_in_vectors(model, model.derived(cached_measure, model), progress)
    progress("loading the encoder", 0)
    return senses_in_text(folder, model, choose_encoder("", model, is_local), compute, progress)


def why_senses_are_unusable(folder: Path) -> str:
    """Return a message if the model in `folder` was searched for senses in vain, or else ""."""
    inventory = inventory_if_any(Model(folder, folder.name))
    if not inventory or inventory.ambiguities:
        return ""
    return (
        f"It has no senses, since no word occurs {FEWEST_USES} times in its text. "
        "Give more text, or choose another name."
    )


def why_predictor_is_unusable(predictor: Path) -> str:
    """Return the warning stored in a predictor's folder, or "" if it clearly beats chance."""
    return read_manifest(predictor)["warning"]
