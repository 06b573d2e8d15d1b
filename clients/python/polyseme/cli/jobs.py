"""The commands that list, follow and cancel jobs."""

from typing import Any

from polyseme import Client, Job, JobCancelledError
from polyseme.cli.output import Output


def jobs(client: Client) -> Output:
    """List the jobs, newest first."""
    return list(map(_job_row, client.jobs()))


def follow(client: Client, id: str) -> Output:
    """Wait for a job to end. Ctrl-C leaves the job running.

    Args:
        id: Follow the job with this id, which polyseme jobs lists.
    """
    try:
        job = client.follow(client.job(id))
    except KeyboardInterrupt:
        raise JobCancelledError(f"The job goes on. To stop it: polyseme cancel {id}") from None
    if job.error:
        raise job.error
    return [_job_row(job)]


def cancel(client: Client, id: str) -> Output:
    """Stop a job, and wait until it has stopped.

    Args:
        id: Stop the job with this id, which polyseme jobs lists.
    """
    return [_job_row(client.follow(client.cancel(client.job(id))))]


def _job_row(job: Job) -> dict[str, Any]:
    """Pick the fields of a job that the commands print. A job that has ended shows no progress."""
    row = {
        name: getattr(job, name) for name in ("id", "kind", "subject", "started", "state", "stage")
    }
    return row | {"progress": None if job.done else job.progress, "error": str(job.error or "")}
