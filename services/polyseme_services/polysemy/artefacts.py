"""Writing what `train`, `import` and `fit` add to a model's vectors: its senses and predictor."""

from collections.abc import Collection
from pathlib import Path

from polyseme.errors import MissingDataError
from polyseme_services.catalogue.descriptions import PREDICTOR, SENSES
from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress, return_free_memory
from polyseme_services.senses.inventory.stored import Inventory, inventory_if_any
from polyseme_services.senses.static.building import write_senses
from polyseme_services.senses.static.candidates import FEWEST_USES
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import Model


def write_artefacts(
    folder: Path,
    model: Model,
    wanted: Collection[str],
    table: LabelTable | None,
    needs_predictor: bool,
    progress: Progress,
    earlier: Inventory | None = None,
) -> str:
    """Fit a model's predictor, find its senses, or both, each into a subfolder of `folder`.

    Args:
        wanted: The parts to write, out of `PREDICTOR` and `SENSES`. These name the subfolders.
        table: The user's numbers of senses, or None to take WordNet's.
        needs_predictor: Whether missing or too few labels raise `MissingDataError`. Otherwise the
            work goes on without a predictor, since senses need no labels.
        earlier: The senses of the model that this one replaces, whose ids are to be kept.

    Returns:
        Why a wanted predictor could not be fitted, or else "".
    """
    measure, fit_failure = cached_measure(model), ""
    if PREDICTOR in wanted:
        try:
            write_predictor(folder / PREDICTOR, model, table, measure, progress)
        except MissingDataError as error:
            if needs_predictor:
                raise
            fit_failure = str(error)
    if SENSES in wanted:
        return_free_memory()
        write_senses(folder / SENSES, model, measure, progress, earlier)
    return fit_failure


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
