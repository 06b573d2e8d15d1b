"""The example that opens Polyseme to the outside through the Gateway API."""

import copy
import json
import subprocess

import pytest

from polyseme_services.gateway.limits import MAX_CALL_SECONDS
from tests.conftest import ROOT
from tests.processes import program
from tests.system.deployment.manifests import of_kind, ray_service

# The validators pass over unknown fields, so this also reports each field that they never read.
VALIDATE = """
import { readFileSync } from "node:fs";

const unread = new Set();
function watched(value, path) {
  if (typeof value !== "object") return value;
  for (const key of Object.keys(value)) {
    unread.add(`${path}.${key}`);
    value[key] = watched(value[key], `${path}.${key}`);
  }
  function get(target, key) {
    unread.delete(`${path}.${String(key)}`);
    return target[key];
  }
  return new Proxy(value, { get });
}
const object = JSON.parse(readFileSync(0));
const schemas = "@kubernetes-models/gateway-api/_schemas";
const { validate } = await import(`${schemas}/IoK8sSigsGatewayApiApisV1${object.kind}`);
validate({ ...object, spec: watched(object.spec, "spec") });
for (const error of validate.errors ?? []) console.log(JSON.stringify(error));
for (const path of unread) console.log(`${path} is unknown`);
"""


def complaints(manifest):
    if not (ROOT / ".tools" / "node_modules" / "@kubernetes-models" / "gateway-api").is_dir():
        pytest.skip("the Gateway API's validators are not installed; .ci/run installs them")
    command = [program("node"), "--input-type=module", "-e", VALIDATE]
    return subprocess.check_output(
        command, input=json.dumps(manifest), text=True, cwd=ROOT / ".tools"
    )


@pytest.mark.parametrize(
    ("kind", "name"),
    [("Gateway", "polyseme"), ("HTTPRoute", "polyseme-http"), ("HTTPRoute", "polyseme-grpc")],
)
def test_the_schema_accepts_the_example(kind, name):
    assert complaints(of_kind("gateway-api", kind)[name]) == ""


@pytest.mark.parametrize(
    ("timeouts", "complaint"),
    [({"requests": "16m"}, "timeouts.requests is unknown"), ({"request": 960}, '"type":"string"')],
)
def test_the_schema_refuses_a_misspelt_field_and_a_wrong_type(timeouts, complaint):
    route = copy.deepcopy(of_kind("gateway-api", "HTTPRoute")["polyseme-http"])
    route["spec"]["rules"][0]["timeouts"] = timeouts
    assert complaint in complaints(route)


@pytest.mark.parametrize(
    ("name", "protocol"), [("polyseme-http", "http"), ("polyseme-grpc", "kubernetes.io/h2c")]
)
def test_each_route_reaches_the_active_cluster_and_outlasts_the_longest_call(name, protocol):
    route = of_kind("gateway-api", "HTTPRoute")[name]["spec"]
    service = ray_service("gateway-api")["serveService"]
    [rule] = route["rules"]
    [backend] = rule["backendRefs"]
    protocols = {port["port"]: port["appProtocol"] for port in service["spec"]["ports"]}
    assert [parent["name"] for parent in route["parentRefs"]] == [
        *of_kind("gateway-api", "Gateway")
    ]
    assert (backend["name"], protocols[backend["port"]]) == (service["metadata"]["name"], protocol)
    assert 60 * int(rule["timeouts"]["request"].removesuffix("m")) > MAX_CALL_SECONDS
