"""Checking the settings that a request to train gives."""

from typing import Any

from polyseme.settings import TrainingSettings
from polyseme.v1 import training_pb2 as pb
from polyseme_services.runtime.compute import Compute
from polyseme_services.training.placement import fit_to_machines


def chosen_settings(message: pb.TrainingSettings, compute: Compute) -> dict[str, Any]:
    """The settings that a request gives, checked against the machines before any work."""
    chosen = {field.name: value for field, value in message.ListFields()}
    fit_to_machines(TrainingSettings(**chosen), compute.machines(), compute.is_cluster)
    return chosen
