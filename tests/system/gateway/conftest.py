"""Two gateways that run one after the other on one store, and that several files share.

A gateway takes half a minute to start, so a test that can use one of these starts no other.
"""

import pickle
import shutil
import ssl
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest

from benchmarks.gateway_process import running_gateway
from polyseme import Client
from polyseme_services.encoders.tuned.pretrained import ENGLISH
from tests.conftest import ROOT, UNTIL_GROUP_ENDS
from tests.made import random_matrix, topical_text, write_certificate, write_vector_file

KEYS = {
    "POLYSEME_API_KEY": "secret-own",
    "POLYSEME_WRITE_KEYS": "secret-write-1, secret-write-2",
    "POLYSEME_READ_KEYS": "secret-read,",
    "POLYSEME_METRICS_KEY": "secret-metrics",
}
WITH_ONLY_LOOPBACK = ["unshare", "--net", "--map-root-user"]

EARLIER_RUN = """
import fcntl, os, pathlib, pickle, socket, struct, sys
from benchmarks.gateway_process import running_gateway
from polyseme import Client
from tests.processes import descendants

home, strace = pathlib.Path(sys.argv[1]), []
if sys.argv[2] == "True":
    fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))  # ip link set lo up
    os.environ.pop("ORT_DISABLE_TELEMETRY", None)  # The product must set it.
    calls = "connect,sendto,sendmsg,sendmmsg"
    strace = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", home / "trace"]
with running_gateway(home, under=strace) as gateway:
    [encoders] = descendants(gateway.pid, "ServeReplica:polyseme:encoders")
    (home / "encoders.maps").write_text(pathlib.Path(f"/proc/{encoders.pid}/maps").read_text())
    client = Client(gateway.grpc)
    client.disambiguate("bank", "She sat on the bank of the river.")
    client.predict_polysemy("solution")
    (home / "short.txt").write_text("One two three four five. " * 9)
    settings = {"workers": 1, "epochs": 1, "sample": 0, "language": "en", "vectors_only": True}
    client.train(home / "short.txt", "model", **settings)
    Client(gateway.http).export(home / "vectors.bin", format="word2vec-binary")
    done = client.wait(client.start_import(home / "vectors.txt", "earlier", vectors_only=True))
    endless = {"epochs": 1000, "negatives": 100, "sample": 0, "language": "en", "threads": 1}
    cut = client.start_train(home / "text.txt", "cut", **endless)
(home / "jobs.pickle").write_bytes(pickle.dumps((done, cut)))
"""


@pytest.fixture(scope="session")
def earlier_run(tmp_path_factory):
    """The store of a gateway that has served, trained and exported, and was stopped during a job.

    Where it can, it runs under strace, and in a network namespace that has only loopback, so that
    an attempt to reach out could go nowhere. Then the store's folder also holds the `trace`.
    """
    ENGLISH.find(download=True)
    home = tmp_path_factory.mktemp("secured")
    (home / "text.txt").write_text(topical_text(9000))
    write_vector_file(home / "vectors.txt", ["a", "b", "c"], random_matrix(3))
    is_traced = all(map(shutil.which, ["strace", "unshare"])) and not subprocess.call(
        [*WITH_ONLY_LOOPBACK, "true"]
    )
    command = [sys.executable, "-c", EARLIER_RUN, home, str(is_traced)]
    subprocess.run(WITH_ONLY_LOOPBACK * is_traced + command, cwd=ROOT, check=True)
    return home


@pytest.fixture(scope="session")
def secured(earlier_run):
    """A gateway with keys and TLS on that store, with the earlier one's jobs `done` and `cut`."""
    home = earlier_run
    done, cut = pickle.loads((home / "jobs.pickle").read_bytes())
    certificate, key = write_certificate(home)
    options = f"--tls-cert={certificate}", f"--tls-key={key}"
    settings = {"POLYSEME_IDLE_SECONDS": "5", "POLYSEME_ENCODERS": ""}
    with UNTIL_GROUP_ENDS as stack:
        gateway = stack.enter_context(running_gateway(home, *options, **KEYS, **settings))
        trust = ssl.create_default_context(cafile=certificate)
        yield SimpleNamespace(
            **vars(gateway),
            **{"home": home, "certificate": certificate, "done": done, "cut": cut},
            client=lambda key, url=gateway.grpc: Client(url, api_key=key, ca_file=certificate),
            web=httpx.Client(base_url=gateway.http, verify=trust, timeout=60),
        )
