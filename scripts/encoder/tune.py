"""This command tunes an adapter, or goes on with the run that its folder holds."""

import argparse
import time
from dataclasses import asdict
from pathlib import Path

import torch

from scripts.encoder.material import Material
from scripts.encoder.training import Settings, train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.encoder.tune", description=__doc__)
    parser.add_argument("material", type=Path, help="the file that the command prepare wrote")
    parser.add_argument("folder", type=Path, help="receives the adapter and the checkpoint")
    default_device = "cuda" if torch.cuda.is_available() else "cpu"
    parser.add_argument("--device", type=torch.device, default=default_device, help="cpu or cuda")
    for name, default in asdict(Settings()).items():
        option = f"--{name.replace('_', '-')}"
        parser.add_argument(
            option, type=type(default), default=default, help=f"default {default!r}"
        )
    given = vars(parser.parse_args())
    material, folder, device = (given.pop(name) for name in ("material", "folder", "device"))
    start = time.perf_counter()
    for scores in train(Material.load(material), Settings(**given), folder, device):
        figures = ", ".join(f"{name} {round(value, 3)}" for name, value in scores.items())
        print(f"{time.perf_counter() - start:.0f} s: {figures}", flush=True)


if __name__ == "__main__":
    main()
