"""No source file but runtime/ray/private.py uses what Ray keeps private or undocumented."""

import ast
import re
from pathlib import Path

import pytest

import polyseme_services

SERVICES = Path(polyseme_services.__file__).parent
DOCUMENTED_VARIABLES = {"RAY_AUTH_TOKEN", "RAY_TMPDIR"}


def private_uses(source):
    """List a file's private imports from Ray, and the switches and private names that it uses.

    A private attribute or keyword counts in any file that imports Ray, unless it is of `self`.
    """
    imports, names, texts = [], [], []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=aliases):
                imports += [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases):
                imports += [f"{module}.{alias.name}" for alias in aliases]
            case ast.Attribute(value=ast.Name(id="self")):
                pass
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                names.append(name)
            case ast.Constant(value=str(text)):
                texts.append(text)
    from_ray = [name for name in imports if name.partition(".")[0] == "ray"]
    return {
        *(name for name in from_ray if re.search(r"\._|^ray\.core\b", name)),
        *(name for name in names if from_ray and re.match("_[^_]", name)),
        *(word for word in names + texts if re.fullmatch(r"RAY_\w+|\S*__internal\w+", word)),
    } - DOCUMENTED_VARIABLES


def test_one_file_alone_uses_rays_private_parts():
    sources = {
        path.relative_to(SERVICES).as_posix(): path.read_text(encoding="utf-8")
        for path in SERVICES.rglob("*.py")
    }
    users = {name: uses for name, source in sources.items() if (uses := private_uses(source))}
    assert list(users) == ["runtime/ray/private.py"], users


@pytest.mark.parametrize(
    "source",
    [
        "import ray._common.utils",
        "from ray.serve import _private",
        "from ray.train.v2._internal.callbacks import metrics",
        "from ray.core.generated import gcs_pb2",
        "import ray; ray._private.worker",
        "import ray; ray.init(_temp_dir='')",
        "from ray import serve; super()._create_default_callbacks()",
        "os.environ['RAY_worker_niceness']",
        "os.environ.update(RAY_SERVE_LOG_TO_STDERR='0')",
        "resources = {'node:__internal_head__': 1}",
    ],
)
def test_each_kind_of_private_use_is_noticed(source):
    assert len(private_uses(source)) == 1
