"""Freeing the cores and GPUs that a killed training run had reserved.

Ray keeps such a reservation, a placement group, until its driver exits, which a gateway never does.
"""

import threading
import time
from functools import cache

import ray

from polyseme_services.runtime.ray.private import abandoned_placement_groups

_POLL_SECONDS = 1


@cache
def start_placement_group_cleaner() -> None:
    """Start the thread that removes abandoned placement groups, once in each process."""
    threading.Thread(target=_remove_abandoned_groups, daemon=True).start()


def _remove_abandoned_groups() -> None:
    """Remove the placement groups whose creator has died, again and again while Ray runs."""
    while ray.is_initialized():
        for group in abandoned_placement_groups():
            ray.util.remove_placement_group(group)
        time.sleep(_POLL_SECONDS)
