"""Freeing the cores and GPUs of a team that was killed.

Ray keeps them reserved until its driver exits, which a gateway never does. Ray Train's own cleaner
needs the dashboard, and no public call tells who made a reservation.
"""

import threading
import time
from functools import cache
from typing import Any

import ray
from ray._private.state import state
from ray.core.generated import gcs_pb2
from ray.util.placement_group import PlacementGroup

_SECONDS_BETWEEN_LOOKS = 1


@cache
def keep_freeing_leftovers() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    own_job, record = ray.get_runtime_context().get_job_id(), gcs_pb2.PlacementGroupTableData
    while ray.is_initialized():
        tables: Any = state._connect_and_get_accessor()
        for group in map(record.FromString, tables.get_placement_group_table()):
            abandoned = group.creator_actor_dead and not group.is_detached
            if (
                abandoned
                and group.state != record.REMOVED
                and group.creator_job_id.hex() == own_job
            ):
                group_id = ray.PlacementGroupID(group.placement_group_id)
                ray.util.remove_placement_group(PlacementGroup(group_id))
        time.sleep(_SECONDS_BETWEEN_LOOKS)
