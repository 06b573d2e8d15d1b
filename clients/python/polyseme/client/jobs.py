"""The calls that list, follow and cancel jobs."""

from polyseme.arguments import wrong_type
from polyseme.client.base.connection import Connection
from polyseme.results.base import Results
from polyseme.results.jobs import Job
from polyseme.v1 import store_pb2 as pb


class JobCalls(Connection):
    """The methods of `Client` that list, follow and cancel jobs."""

    def jobs(self) -> Results[Job]:
        """List the jobs that the store has a record of.

        Returns:
            The jobs, newest first. They have their errors but not their results, which `job` gives.
        """
        return self._all_pages(pb.ListJobsRequest, "jobs")

    def job(self, id: str) -> Job:
        """Look up a job's progress, or how it ended, without waiting.

        Args:
            id: The job's `id`.

        Returns:
            The job as it is now. A read-only key gets neither its result nor its error's message.

        Raises:
            NotFoundError: There is no job with that id.
        """
        return self._job(pb.GetJobRequest, id=id)

    def cancel(self, job: Job) -> Job:
        """Ask a job to stop, without waiting for it to do so. A job that stops publishes nothing.

        Args:
            job: The job to stop.

        Returns:
            The job as it is now, which may not have stopped yet.

        Raises:
            NotFoundError: The store has no record of the job.
        """
        return self._job(pb.CancelJobRequest, id=_checked(job).id)

    def follow(self, job: Job) -> Job:
        """Show a job's progress until it ends, however it ends. Ctrl-C leaves the job running.

        Args:
            job: The job to follow.

        Returns:
            The finished job. If it failed or was cancelled, its `error` says why.

        Raises:
            UnavailableError: The gateway stopped answering. The job may still be running.
        """
        return self._follow(_checked(job))

    def wait(self, job: Job) -> Job:
        """Wait for a job to succeed, and show its progress. Ctrl-C cancels the job.

        Args:
            job: The job to wait for, as a `start_` method returns it.

        Returns:
            The finished job, with its result.

        Raises:
            JobCancelledError: The job was cancelled.
            PolysemeError: The job failed, with this error.
        """
        return self._wait(_checked(job))


def _checked(job: object) -> Job:
    """Return a caller's argument if it is a `Job`, and otherwise raise `InvalidArgumentError`."""
    if not isinstance(job, Job):
        raise wrong_type("job", "a Job, which client.job(id) gives for an id", job)
    return job
