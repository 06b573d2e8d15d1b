"""Each of these fails when Ray changes something that runtime/ray/private.py relies on.

Ray reads its settings on import, so the looks at it are taken in one process of their own.
"""

import inspect
import os
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock, patch

import pytest
from loky import ProcessPoolExecutor

from polyseme.settings import MAX_RESPONSE_BYTES
from polyseme_services.runtime.ray import private
from polyseme_services.runtime.ray.local import local_ray, private_environment

pytestmark = pytest.mark.xdist_group("ray-private")


@pytest.fixture(scope="module")
def beside_ray():
    """Calls a function in a process that has Polyseme's settings for Ray, but runs no Ray."""

    def set_environment():
        global until_exit
        until_exit = ExitStack()
        until_exit.enter_context(private_environment())

    environment = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    with ProcessPoolExecutor(1, initializer=set_environment, env=environment) as process:
        yield lambda function: process.submit(function).result(240)


def test_usage_statistics_are_off_and_addressed_to_loopback(beside_ray):
    def look():
        from ray._common.usage import usage_lib

        return usage_lib.usage_stats_enabled(), usage_lib._usage_stats_report_url()

    assert beside_ray(look) == (False, "http://127.0.0.1:9")


def test_the_file_in_rays_home_keeps_it_from_asking_who_hosts_it(beside_ray):
    def look():
        import ray
        from ray._common.usage import usage_lib

        asked = []
        for name in ("ray_bootstrap_config.yaml", "absent.yaml"):
            with (
                patch("socket.socket", side_effect=AssertionError("Nothing may be sent.")),
                patch.object(usage_lib, "get_cloud_from_metadata_requests") as ask,
            ):
                usage_lib.get_cluster_config_to_report(str(Path.home() / name))
            asked.append(ask.called)
        caller = Path(ray.__file__).parent / "dashboard/modules/usage_stats/usage_stats_head.py"
        return asked, '"~/ray_bootstrap_config.yaml"' in caller.read_text()

    assert beside_ray(look) == ([False, True], True)


def test_ray_leaves_the_loopback_address_as_it_is(beside_ray):
    def look():
        from ray._private import ray_constants, services

        # Otherwise Ray would look for the machine's address, by way of an outside one.
        assert not ray_constants.ENABLE_RAY_CLUSTER
        return services.resolve_ip_for_localhost("127.0.0.1")

    assert beside_ray(look) == "127.0.0.1"


def test_serve_reads_its_switches(beside_ray):
    def look():
        from ray.serve._private import constants

        return (
            constants.RAY_SERVE_USE_GRPC_BY_DEFAULT,  # The optimised mode turns it on.
            constants.RAY_SERVE_ENABLE_DIRECT_INGRESS,
            constants.RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH,
        )

    assert beside_ray(look) == (True, False, MAX_RESPONSE_BYTES)


def test_serves_proxy_calls_our_function_and_leaves_uvicorn_to_choose_its_protocol(beside_ray):
    def look():
        import uvicorn
        from ray.serve._private import http_util
        from ray.serve.config import HTTPOptions

        options = http_util.configure_http_middlewares(HTTPOptions())
        (config := uvicorn.Config(Mock(), log_config=None)).load()
        start = inspect.getsource(http_util.start_asgi_http_server)
        return (
            [middleware.cls.__name__ for middleware in options.middlewares],
            config.http_protocol_class.__module__,
            "uvicorn.Config(" in start and " http=" not in start,
        )

    assert beside_ray(look) == (["UnknownKeysTakeTurns"], "polyseme_services.gateway.proxy", True)


def test_a_replica_binds_its_port_with_the_function_that_we_replace(beside_ray):
    def look():
        from ray.serve._private import replica

        private.keep_replica_on_loopback()
        replica.add_port_to_grpc_server(server := Mock(), "[::]:0")
        return (
            server.add_insecure_port.call_args.args,
            inspect.getsource(replica.Replica._on_initialized),
            inspect.getsource(replica.Replica.initialize),
        )

    address, opening, starting = beside_ray(look)
    assert address == ("127.0.0.1:0",)
    assert " = add_port_to_grpc_server(self._server, " in opening
    # The deployment's constructor, which replaces the function, must run first.
    assert starting.index(".initialize_callable()") < starting.index("._on_initialized()")


def test_kubernetes_quantities_are_read_and_rounded_up(beside_ray):
    found = beside_ray(lambda: [*map(private.kubernetes_quantity, ("16Gi", "2G", "1500m", "4", 3))])
    assert found == [16 << 30, 2 * 10**9, 2, 4, 3]


def test_our_trainer_lacks_the_cleaner_and_nothing_else(beside_ray):
    def look():
        from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

        def callbacks(create):
            trainer = create(lambda: None)
            with (
                patch("ray.train.v2.api.data_parallel_trainer.ObjectRefWrapper"),
                patch.object(trainer, "_initialize_and_run_controller") as run,
            ):
                run.return_value.error = None
                trainer.fit()
            return {type(callback).__name__ for callback in run.call_args.kwargs["callbacks"]}

        with patch("ray.init", side_effect=AssertionError("No Ray may start.")):
            return callbacks(DataParallelTrainer) ^ callbacks(private.trainer_without_cleaner)

    assert beside_ray(look) == {"PlacementGroupCleanerCallback"}


def test_train_reads_how_often_to_look_at_its_workers(beside_ray):
    def look():
        from ray.train.v2._internal.execution.controller import controller

        return os.environ[controller.HEALTH_CHECK_INTERVAL_S_ENV_VAR]

    assert beside_ray(look) == "0.3"


@pytest.fixture(scope="module")
def on_ray():
    """What a running Ray does with the settings that only its compiled parts read."""

    def look():
        with local_ray():
            import ray

            @ray.remote(num_cpus=0, resources=private.ON_HEAD_NODE)
            class Creator:
                def reserve(self):
                    return ray.util.placement_group([{"CPU": 0.01}])

            niceness = ray.remote(num_cpus=0)(lambda: os.nice(0))
            lowest = niceness.options(runtime_env=private.LOWEST_PRIORITY)
            seen = {
                "address": ray.nodes()[0]["NodeManagerAddress"],
                "resources": ray.cluster_resources(),
                "niceness": ray.get([niceness.remote(), lowest.remote()], timeout=120),
            }
            creators = [Creator.remote(), Creator.remote()]
            _, abandoned = ray.get([one.reserve.remote() for one in creators], timeout=120)
            ray.kill(creators[1])
            deadline = time.monotonic() + 60
            while not private.abandoned_placement_groups() and time.monotonic() < deadline:
                time.sleep(0.1)
            seen["found"] = [one.id == abandoned.id for one in private.abandoned_placement_groups()]
            ray.util.remove_placement_group(abandoned)
            return seen | {"left": len(private.abandoned_placement_groups())}

    with ProcessPoolExecutor(1) as process:
        return process.submit(look).result(400)


def test_ray_runs_on_loopback_and_marks_its_head_node(on_ray):
    assert on_ray["address"] == "127.0.0.1"
    assert private.ON_HEAD_NODE.keys() <= on_ray["resources"].keys()


def test_workers_keep_our_priority_unless_a_task_asks_for_the_lowest(on_ray):
    assert on_ray["niceness"] == [os.nice(0), 19]


def test_only_a_dead_actors_placement_group_is_abandoned_until_it_is_removed(on_ray):
    assert (on_ray["found"], on_ray["left"]) == ([True], 0)
