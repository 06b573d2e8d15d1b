"""What `train`, `import` and `fit` add to a model's vectors: its senses and its predictor."""

from collections.abc import Collection
from pathlib import Path

from polyseme.errors import MissingDataError
from polyseme_services.catalogue.descriptions import PREDICTOR, SENSES
from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import Progress, return_free_memory
from polyseme_services.senses.inventory.stored import FEWEST_USES, inventory_if_any
from polyseme_services.senses.static.building import write_senses
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import Model


def write_artefacts(
    folder: Path,
    model: Model,
    wanted: Collection[str],
    table: LabelTable | None,
    needs_predictor: bool,
    progress: Progress,
) -> str:
    """Each `wanted` one into a folder of its name. Returns why there is no predictor, if so.

    Too few labels are an error only with `needs_predictor`, since senses need none.
    """
    measure, lack = cached_measure(model), ""
    if PREDICTOR in wanted:
        try:
            write_predictor(folder / PREDICTOR, model, table, measure, progress)
        except MissingDataError as error:
            if needs_predictor:
                raise
            lack = str(error)
    if SENSES in wanted:
        return_free_memory()
        write_senses(folder / SENSES, model, measure, progress)
    return lack


def why_senses_are_unusable(folder: Path) -> str:
    """Say so if senses were looked for in the model in `folder`, and no word has any."""
    inventory = inventory_if_any(Model(folder, folder.name))
    if not inventory or inventory.counts.any():
        return ""
    return (
        f"It has no senses, since no word occurs {FEWEST_USES} times in its text. "
        "Give more text, or choose another name."
    )


def why_predictor_is_unusable(predictor: Path) -> str:
    """Say so if the labels taught the predictor in that folder next to nothing."""
    return read_manifest(predictor)["warning"]
