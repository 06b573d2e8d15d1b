"""Two Ray nodes on loopback, deployed to as KubeRay does it, with a store that can fill."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from benchmarks.gateway_process import free_ports
from polyseme import Client
from polyseme_services.runtime.ray.private import SWITCHES
from tests.processes import descendants, eventually, kill_tree, program, running
from tests.system.deployment import manifests

KEY = "key-of-two-nodes"

# Serve places replicas as it likes, so each node has room for only some of the services.
_HEAD = ["--num-cpus=0", "--resources", json.dumps({"gateway": 1, "service": 5, "encoder": 1})]
# `ray start` joins no cluster under the switch that keeps Ray on loopback.
_WORKER = """
import signal, sys
from ray._private.node import Node
from ray._private.parameter import RayParams

options = RayParams(gcs_address=sys.argv[1], node_ip_address="127.0.0.1", num_cpus=2)
options.update(resources={"service": 3}, object_store_memory=100 << 20)
options.update(dashboard_agent_listen_port=0)
node = Node(options, head=False)
signal.pause()
"""


class TwoNodes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log, self.token = folder, folder / "polyseme.log", secrets.token_hex()
        self.gcs, self.dashboard, self.http, self.grpc, self._spare_http, self.agent = free_ports(6)

    def start(self):
        self._mount_store()
        command = [Path(sys.executable).with_name("ray"), "start", "--head", "--block", *_HEAD]
        command += ["--node-ip-address=127.0.0.1", f"--object-store-memory={100 << 20}"]
        command += [f"--port={self.gcs}", f"--dashboard-port={self.dashboard}"]
        command += [f"--dashboard-agent-listen-port={self.agent}"]
        command += [
            "--min-worker-port=0",
            "--max-worker-port=0",
            f"--temp-dir={self._short_folder()}",
        ]
        self.head = self._start_node(*command)
        eventually(
            lambda: self.ask_ray("GET", "/api/gcs_healthz").is_success, 240, [httpx.HTTPError]
        )
        self.start_worker()
        self.ask_ray("PUT", "/api/serve/applications/", json=self._config()).raise_for_status()
        self.wait_until_whole()
        return self

    def start_worker(self):
        self.worker = self._start_node(sys.executable, "-c", _WORKER, f"127.0.0.1:{self.gcs}")

    def kill_worker(self):
        kill_tree(self.worker)

    def wait_until_whole(self):
        def is_whole():
            assert self.worker.poll() is None, (self.folder / "ray.log").read_text()
            app = self.applications().get("polyseme", {"status": ""})
            assert app["status"] != "DEPLOY_FAILED", app
            return app["status"] == "RUNNING" and len(self.replicas("")) == 10

        eventually(is_whole, 400, [httpx.HTTPError])

    def applications(self):
        return self.ask_ray("GET", "/api/serve/applications/").json()["applications"]

    def replicas(self, service, nodes=None):
        return [
            process
            for node in nodes or (self.head, self.worker)
            if node.poll() is None
            for process in descendants(node.pid, f"ServeReplica:polyseme:{service}")
        ]

    def client(self, protocol="grpc"):
        url = f"{protocol}://127.0.0.1:{getattr(self, protocol)}"
        return Client(url, api_key=KEY, progress=False)

    def ask_ray(self, verb, path, **options):
        url, key = f"http://127.0.0.1:{self.dashboard}{path}", f"Bearer {self.token}"
        return httpx.request(verb, url, headers={"authorization": key}, timeout=120, **options)

    def _config(self):
        """The manifest's own, on free ports of loopback, and with one replica of everything."""
        config = manifests.serve_config("cpu")
        [app] = config["applications"]
        config["http_options"].update(host="127.0.0.1", port=self.http)
        app["args"]["grpc"].update(host="127.0.0.1", port=self.grpc)
        gateway, *services = app["deployments"]
        gateway["num_replicas"] = 1
        for service in services:
            service["autoscaling_config"].update(min_replicas=1, max_replicas=1)
        return config

    def _mount_store(self):
        """In a mount namespace, which the nodes enter, and which ends with its last process."""
        private = [program("unshare"), "--mount", "--map-root-user"]
        if subprocess.call([*private, "true"]):
            pytest.skip("needs the right to make a mount namespace")
        (store := self.folder / "store").mkdir()
        script = (
            'mount -t tmpfs -o size=256m store "$0" && touch "$0/mounted" && exec sleep infinity'
        )
        holder = self.enter_context(
            running([*private, "sh", "-c", script, store], self.folder / "ray.log")
        )
        self._enter = [
            "nsenter",
            f"--target={holder.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
        ]
        self.store = Path(f"/proc/{holder.pid}/root{store}")
        eventually((self.store / "mounted").exists)

    def _short_folder(self):
        """Ray's sockets lie in it, and their paths have a limit."""
        return self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))

    def _start_node(self, *command):
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        settings = manifests.of_kind("gpu", "ConfigMap")["polyseme-settings"]["data"]
        environment = (
            os.environ
            | SWITCHES
            | settings
            | {
                "HOME": str(self.folder),
                "RAY_AUTH_TOKEN": self.token,
                "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
                "RAY_SERVE_WORKER_PROXY_HTTP_PORT": str(self._spare_http),
                "POLYSEME_HOME": str(self.folder / "store"),
                "POLYSEME_LOG": str(self.log),
                "POLYSEME_API_KEY": KEY,
            }
        )
        return self.enter_context(
            running(
                [*self._enter, *command],
                self.folder / "ray.log",
                env=environment,
                start_new_session=True,
            )
        )
