"""The explorer page in Chromium: the delay of a word's view, and the map's frames."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.browser import chromium
from benchmarks.gateway_process import running_gateway
from benchmarks.measuring import report, timed

_SHOW_WORD = """async (word) => {
  const start = performance.now(), old = document.querySelector(".neighbourhood");
  location.hash = `#/word?word=${encodeURIComponent(word)}`;
  do await new Promise(requestAnimationFrame);
  while ([null, old].includes(document.querySelector(".neighbourhood")));
  return performance.now() - start;
}"""
# Each frame zooms, and so draws everything anew. The view stays wide, where all words are in it.
_MOVE_MAP = """async () => {
  const canvas = document.querySelector("canvas"), times = [];
  const { left, top } = canvas.getBoundingClientRect();
  const at = { clientX: left + 500, clientY: top + 250 };
  for (let frame = 0; frame < 300; frame++) {
    const deltaY = frame % 20 < 10 ? -10 : 10;
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, ...at }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  return times;
}"""


def measure(words: Sequence[str], home: Path) -> None:
    with running_gateway(home) as gateway, chromium() as browser:
        page = browser.new_page(base_url=gateway.http, viewport={"width": 1280, "height": 860})

        def opened(address: str, part: str) -> float:
            return timed(lambda: (page.goto(address), page.wait_for_selector(part, timeout=0)))[0]

        report(
            "The page's first load, with a word",
            f"{opened('/#/word?word=bass', '.neighbourhood'):.2f} s",
        )
        times = [page.evaluate(_SHOW_WORD, word) for word in random.Random(0).sample(words, 200)]
        report(
            "A word's view", f"median {np.median(times):.0f} ms; slowest of 200 {max(times):.0f} ms"
        )
        report("The map, laid out", f"{opened('/#/map', 'canvas'):.1f} s")
        opened("/#/word", "h1")
        report("The map, again", f"{opened('/#/map', 'canvas'):.1f} s")
        frames = np.diff(page.evaluate(_MOVE_MAP))
        report(
            "Zooming the map",
            f"{1000 / frames.mean():.0f} frames a second; p99 {np.percentile(frames, 99):.0f} ms",
        )
