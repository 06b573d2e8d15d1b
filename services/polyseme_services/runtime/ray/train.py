"""A team of workers on Ray Train, which restarts it from its last checkpoint if one is lost."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import ray
import ray.train
from ray.train.collective import broadcast_from_rank_zero
from ray.train.v2.api.config import FailureConfig, ScalingConfig

from polyseme.errors import PolysemeError
from polyseme_services.runtime.compute import Team, Worker
from polyseme_services.runtime.ray.jobs import OFF_THE_GPU_POOL
from polyseme_services.runtime.ray.private import LOOPBACK, trainer_without_cleaner
from polyseme_services.runtime.work import R

_MAX_RESTARTS = 3
_MAX_START_ATTEMPTS = 24 * 60
"""Each attempt to start the workers waits a minute, so a run waits a day for its machines."""
_PEER_TIMEOUT = timedelta(hours=2)
"""How long a worker waits for the slowest of the others to finish a round."""


def train(work: Callable[[Worker], R], team: Team, scratch: Path) -> R:
    """Call `work` on each Ray Train worker of a team, and return the result of rank 0.

    If a worker is lost, all are restarted from the last checkpoint. `scratch` holds the
    checkpoints, and must be in the store, which every machine shares.

    Raises:
        PolysemeError: The workers failed too often, or could not start.
    """
    trainer = trainer_without_cleaner(
        lambda: work(_RayWorker(team, scratch)),
        scaling_config=ScalingConfig(
            num_workers=team.workers,
            use_gpu=team.on_gpus,
            resources_per_worker={"CPU": team.cores},
            label_selector=None if team.on_gpus else OFF_THE_GPU_POOL,
        ),
        run_config=ray.train.RunConfig(
            name="train",
            storage_path=str(scratch),
            failure_config=FailureConfig(
                max_failures=_MAX_RESTARTS, controller_failure_limit=_MAX_START_ATTEMPTS
            ),
            checkpoint_config=ray.train.CheckpointConfig(num_to_keep=1),
        ),
    )
    try:
        return trainer.fit().return_value
    except ray.train.TrainingFailedError as error:
        cause = str(error).strip().splitlines()[-1][:300]
        raise PolysemeError(
            f"Training's workers kept failing, or could not start. The last cause: {cause}"
        ) from None


class _RayWorker:
    """The `Worker` of a process that Ray Train has started.

    The workers find each other through a file in `scratch`, since the port that TorchTrainer opens
    for that listens on every interface.
    """

    def __init__(self, team: Team, scratch: Path) -> None:
        import torch.distributed as dist

        context, saved = ray.train.get_context(), ray.train.get_checkpoint()
        self.rank, self.size = context.get_world_rank(), context.get_world_size()
        self.checkpoint = Path(saved.path) if saved else None
        self._team, self._scratch = team, scratch
        rendezvous = scratch / broadcast_from_rank_zero(uuid4().hex)
        self._store = dist.FileStore(str(rendezvous), self.size)
        self._store.set_timeout(_PEER_TIMEOUT)

    def gather(self, own: str) -> list[str]:
        """Give `own` to the other workers, and return every worker's string in order of rank."""
        self._store.set(f"gathered/{self.rank}", own)
        return [self._store.get(f"gathered/{rank}").decode() for rank in range(self.size)]

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Join the workers' PyTorch process group for the block: NCCL on GPUs, or else gloo."""
        import torch.distributed as dist

        if ray.util.get_node_ip_address() == LOOPBACK:
            os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
        dist.init_process_group(
            "nccl" if self._team.on_gpus else "gloo",
            store=self._store,
            rank=self.rank,
            world_size=self.size,
            timeout=_PEER_TIMEOUT,
        )
        yield
        # An error skips this: NCCL would wait for the others, and Ray Train never hear of it.
        dist.destroy_process_group()

    def save(self, write: Callable[[Path], None]) -> None:
        """Have rank 0 `write` a checkpoint into a new folder, and report that to Ray Train.

        Every worker must call this at the same step. The folder is in the store, so nothing is
        uploaded.
        """
        checkpoint = None
        if self.rank == 0:
            folder = self._scratch / "train" / f"checkpoint-{uuid4().hex}"
            folder.mkdir()
            write(folder)
            checkpoint = ray.train.Checkpoint.from_directory(folder)
        in_place = ray.train.CheckpointUploadMode.NO_UPLOAD
        ray.train.report({}, checkpoint, checkpoint_upload_mode=in_place)
