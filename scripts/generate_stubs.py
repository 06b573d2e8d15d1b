"""Compile protos/ into the SDK's `polyseme.v1` package, or check that it is up to date."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from google.api import annotations_pb2

ROOT = Path(__file__).resolve().parents[1]
PROTOS = ROOT / "protos"
CLIENT = ROOT / "clients" / "python"
PACKAGE = Path("polyseme", "v1")


def generate(target: Path) -> None:
    (target / PACKAGE).mkdir(parents=True, exist_ok=True)
    command = [
        *(sys.executable, "-m", "grpc_tools.protoc"),
        f"--proto_path={PROTOS}",
        f"--proto_path={Path(annotations_pb2.__file__).parents[2]}",
        f"--python_out={target}",
        f"--pyi_out={target}",
        # The Python modules drop comments; OpenAPI takes its descriptions from this file.
        f"--descriptor_set_out={target / PACKAGE / 'comments.binpb'}",
        "--include_source_info",
        *map(str, sorted((PROTOS / PACKAGE).glob("*.proto"))),
    ]
    subprocess.run(command, check=True)


def contents(root: Path) -> set[tuple[str, bytes]]:
    return {(path.name, path.read_bytes()) for path in (root / PACKAGE).glob("*pb*")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        generate(CLIENT)
        return
    with tempfile.TemporaryDirectory() as fresh:
        generate(Path(fresh))
        if stale := sorted({name for name, _ in contents(Path(fresh)) ^ contents(CLIENT)}):
            sys.exit(f"Stale stubs: {', '.join(stale)}. Run `make stubs`.")


if __name__ == "__main__":
    main()
