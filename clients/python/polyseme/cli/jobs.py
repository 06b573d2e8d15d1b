"""The commands that list, follow and delete what the store holds."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass

from polyseme.cli import options as option
from polyseme.cli.commands import Printed
from polyseme.client import Client
from polyseme.errors import JobCancelledError, NotFoundError, quoted
from polyseme.results.jobs import Job


@dataclass(frozen=True)
class JobRow:
    id: str
    kind: str
    subject: str
    started: str
    state: str
    stage: str
    progress: float | None
    error: str

    @classmethod
    def of(cls, job: Job) -> "JobRow":
        progress, error = None if job.done else job.progress, str(job.error or "")
        return cls(
            job.id, job.kind, job.subject, job.started, job.state, job.stage, progress, error
        )


@dataclass(frozen=True)
class Deletion:
    deleted: str
    name: str


def add_commands(command: Callable[..., ArgumentParser]) -> None:
    command("models", _models, "list the models").add_argument("--model", help="only this one")
    command("corpora", lambda client, _: client.corpora(), "list the corpora")
    delete = command("delete", _delete, "delete a model or a corpus, for good")
    what = delete.add_mutually_exclusive_group(required=True)
    what.add_argument("--model", metavar="NAME")
    what.add_argument("--corpus", metavar="NAME")
    command("jobs", _jobs, "list the jobs, newest first")
    command("follow", _follow, "wait for a job; Ctrl-C leaves it running", option.positional("id"))
    command("cancel", _cancel, "stop a job, and wait until it has", option.positional("id"))


def _models(client: Client, given: Namespace) -> Printed:
    found = [model for model in client.models() if given.model in (None, model.name)]
    if not found:
        raise NotFoundError(f"There is no model {quoted(given.model)}.")
    return found


def _delete(client: Client, given: Namespace) -> Printed:
    if given.model is not None:
        client.delete_model(given.model)
        return [Deletion("model", given.model)]
    client.delete_corpus(given.corpus)
    return [Deletion("corpus", given.corpus)]


def _jobs(client: Client, _: Namespace) -> Printed:
    return list(map(JobRow.of, client.jobs()))


def _follow(client: Client, given: Namespace) -> Printed:
    try:
        job = client.follow(client.job(given.id))
    except KeyboardInterrupt:
        raise JobCancelledError(
            f"The job goes on. To stop it: polyseme cancel {given.id}"
        ) from None
    if job.error:
        raise job.error
    return [JobRow.of(job)]


def _cancel(client: Client, given: Namespace) -> Printed:
    return [JobRow.of(client.follow(client.cancel(client.job(given.id))))]
