"""The fixtures that all three tiers share, and how the tests are spread over two processes."""

import gzip
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from benchmarks.gateway_process import running_gateway
from polyseme import Client
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.vectors.model import Model
from tests.inline_tasks import InlineTasks
from tests.made import (
    ENCODER,
    GERMAN,
    invented_words,
    random_matrix,
    text_with_homonym,
    topical_text,
    write_vector_file,
)

ROOT = Path(__file__).resolve().parents[1]
# These groups of tests take minutes each, so they start first, and short ones fill up at the end.
LONG_GROUPS = ["gateway", "secured gateway", "two nodes"]
TRANSPORTS = ["in-process", "grpc", "http"]
# An idle gateway keeps part of a core busy, so each is stopped after the last test of its group.
UNTIL_GROUP_ENDS = ExitStack()

# The GPU's kernel is tested in Triton's interpreter, which must be chosen before any import of it.
os.environ["TRITON_INTERPRET"] = "1"

in_process_and_on_ray = pytest.mark.parametrize("url", TRANSPORTS[:2], indirect=True)
"""For what a gateway does otherwise than the caller's process, whichever front is called."""


def uses_gateway(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return "gateway" in item.fixturenames or parameters.get("url") in TRANSPORTS[1:]


def group_of(item):
    """Name the tests that share a process with this one, so that what they share is made once."""
    if uses_gateway(item):
        return "gateway"
    if "earlier_run" in item.fixturenames:
        return "secured gateway"
    return ".".join(item.path.relative_to(ROOT / "tests").with_suffix("").parts)


def marked_group(item):
    [group] = item.get_closest_marker("xdist_group").args
    return group


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    if nextitem and marked_group(nextitem) != marked_group(item):
        UNTIL_GROUP_ENDS.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Put each test in a group, all of which one process runs, and the longest groups first."""

    def rank(item):
        group = marked_group(item)
        place = LONG_GROUPS.index(group) if group in LONG_GROUPS else len(LONG_GROUPS)
        return place, item.path.is_relative_to(ROOT / "tests" / "unit")

    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(group_of(item)))
    items.sort(key=rank)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """One store for this process, which it shares with the gateway."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_HOME", str(folder))
        patch.setenv("POLYSEME_DATA", str(folder / "data"))
        patch.setenv("POLYSEME_ENCODERS", ENCODER)
        patch.delenv("POLYSEME_URL", raising=False)
        patch.delenv("POLYSEME_API_KEY", raising=False)
        patch.delenv("POLYSEME_RAY_ADDRESS", raising=False)
        yield folder


@pytest.fixture(scope="module", autouse=True)
def _without_earlier_files(home):
    """Clear the uploads and exports of other modules, since some tests assert that none is left."""
    for file in home.glob("files/*"):
        shutil.rmtree(file)


@pytest.fixture(scope="session")
def data():
    """Other people's data, laid out as docs/benchmarks.md describes."""
    folder = Path(os.environ.get("POLYSEME_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no outside data; set POLYSEME_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def gateway(home):
    with UNTIL_GROUP_ENDS:
        yield UNTIL_GROUP_ENDS.enter_context(running_gateway(home))


@pytest.fixture
def web(gateway):
    """A plain HTTP client of the gateway. httpx's own 5 seconds are too few on a busy machine."""
    with httpx.Client(base_url=gateway.http, timeout=120) as connected:
        yield connected


def url_of(transport, request):
    """Return the URL that reaches the shared store over a transport. In-process it is empty."""
    return (
        "" if transport == "in-process" else getattr(request.getfixturevalue("gateway"), transport)
    )


@pytest.fixture
def url(request):
    """The URL of the transport that the test is parametrised with, which is in-process if none."""
    return url_of(getattr(request, "param", "in-process"), request)


@pytest.fixture
def client(url):
    with Client(url) as connected:
        yield connected


@pytest.fixture
def inline_tasks(monkeypatch):
    """Run a job's tasks in its own thread. New processes would spend seconds on their imports."""
    monkeypatch.setattr(ThisMachine, "tasks", lambda *_, **__: InlineTasks())


@pytest.fixture
def name():
    return f"model-{uuid4().hex[:8]}"


@pytest.fixture(scope="session")
def starter():
    return Model(STARTER, "starter")


@pytest.fixture(scope="session")
def german(home, tmp_path_factory):
    """The name of a small model, many of whose words are also English ones."""
    file = tmp_path_factory.mktemp("german") / "de.txt"
    write_vector_file(file, GERMAN, random_matrix(len(GERMAN)))
    return Client().import_vectors(file, "german").name


@pytest.fixture(scope="session")
def jargon(home, tmp_path_factory):
    """The name of a model of no known language in which "crane" has two senses, and its topics."""
    text, topics = text_with_homonym()
    file = tmp_path_factory.mktemp("jargon") / "jargon.txt"
    file.write_text(text)
    return Client().train(file, "jargon", dimensions=48, epochs=15, threads=1).name, topics


@pytest.fixture(scope="session")
def twins(home, tmp_path_factory):
    """Ten words that share one vector, and five others."""
    matrix = random_matrix(15)
    matrix[:10] = matrix[0]
    file = write_vector_file(
        tmp_path_factory.mktemp("twins") / "v.txt", list("abcdefghijklmno"), matrix
    )
    return Client().import_vectors(file, "twins").name


@pytest.fixture(scope="session")
def shaped(home, tmp_path_factory):
    """A model whose words have one sense in a tight, flat cluster, and three in a wide one."""
    folder, words = tmp_path_factory.mktemp("shaped"), invented_words(560)
    matrix = random_matrix(560, 12)
    matrix[::2, 3:] *= 0.02
    matrix[::2, 0] += 8
    matrix[1::2, 0] -= 8
    (folder / "labels.csv").write_text(
        "".join(f"{w},{1 + i % 2 * 2}\n" for i, w in enumerate(words))
    )
    file = write_vector_file(folder / "v.txt", words, matrix)
    return Client().import_vectors(file, "shaped", labels=folder / "labels.csv").name, folder, words


@pytest.fixture
def text(tmp_path):
    """A folder with one compressed file of text on three topics."""
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "a.txt.gz").write_bytes(gzip.compress(topical_text().encode()))
    return tmp_path / "text"


@pytest.fixture
def vectors(tmp_path):
    """A file of 300 invented words with random vectors."""
    return write_vector_file(tmp_path / "v.txt", invented_words(300), random_matrix(300))


def leftovers(home, name):
    """List what a job for the model `name` has left in the store: the model, files or a draft."""
    return [*home.glob(f"models/*{name}*"), *home.glob("files/*"), *home.glob("jobs/*/draft")]
