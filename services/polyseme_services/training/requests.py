"""Checking the training settings that a request gives."""

from typing import Any

from polyseme.settings import TrainingSettings
from polyseme.v1 import training_pb2 as pb
from polyseme_services.runtime.compute import Compute
from polyseme_services.training.placement import fit_to_machines


def chosen_settings(message: pb.TrainingSettings, compute: Compute) -> dict[str, Any]:
    """Return the settings that a request sets explicitly, by name.

    They are first checked against their ranges and the machines, so that a job that cannot run is
    refused before any work.
    """
    chosen = {field.name: value for field, value in message.ListFields()}
    fit_to_machines(TrainingSettings(**chosen), compute.machines(), compute.is_cluster)
    return chosen
