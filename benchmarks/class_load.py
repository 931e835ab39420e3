"""A lecture hall presses Play: python -m benchmarks.class_load [STUDENTS ...] [--help]"""

import argparse
import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import psutil
import uvloop

from benchmarks.harness import print_table, serving
from benchmarks.raw_http import Browser, Viewer, percentile
from engine.arrays import Floats
from tests.servers import Server

PLAYING = {"epochs": 1_000_000, "speed": 60, "neurons": True}
# As fast as possible, with a frame for every epoch.
GREEDY = {"epochs": 1_000_000, "neurons": True, "setup": {"hidden": [{"size": 8}] * 6}}
HEADS = [
    *("Students", "Frames/s, slowest 5%", "Of those, with tiles", "Epochs/s, slowest 5%"),
    *("kB/s, most", "Control, 95% (ms)", "Server memory (MB)"),
]


async def press_play(browsers: list[Browser], body: dict[str, Any]) -> list[Viewer]:
    """Over two seconds, each with a seed of their own."""
    viewers = [Viewer() for _ in browsers]
    for seed, (viewer, browser) in enumerate(zip(viewers, browsers, strict=True)):
        await viewer.play(browser, body | {"setup": body.get("setup", {}) | {"seed": seed}})
        await asyncio.sleep(2 / len(browsers))
    return viewers


async def repeat_for(
    seconds: float, pause: float, call: Callable[[], Awaitable[Any]]
) -> list[float]:
    """How long each call took."""
    took, deadline = [], time.monotonic() + seconds
    while (began := time.monotonic()) < deadline:
        await call()
        took.append(time.monotonic() - began)
        await asyncio.sleep(max(0, began + pause - time.monotonic()))
    return took


async def use_a_control(browser: Browser) -> None:
    await browser.call("POST", "/playground/controls", "setup={}&control=learning_rate&value=0.03")


async def watch(
    server: Server, groups: dict[str, list[Viewer]], seconds: float
) -> list[list[object]]:
    """A row for each group. Meanwhile four other students use a control three times a second."""

    async def fiddle() -> list[float]:
        browser = Browser(server.port)
        took = await repeat_for(seconds, 1 / 3, partial(use_a_control, browser))
        browser.close()
        return took

    def counts() -> list[Floats]:
        return [np.array([each.counts for each in group], float) for group in groups.values()]

    before, began = counts(), time.monotonic()
    controls = list(chain(*await asyncio.gather(*(fiddle() for _ in range(4)))))
    after, elapsed = counts(), time.monotonic() - began
    shared = [round(1000 * percentile(controls, 0.95)), megabytes(server)]
    rows: list[list[object]] = []
    for name, first, last in zip(groups, before, after, strict=True):
        frames, tiles, epochs, sent = ((last - first) / elapsed).T.tolist()
        slowest = (f"{percentile(rates, 0.05):.1f}" for rates in (frames, tiles, epochs))
        rows.append([name, *slowest, round(max(sent) / 1000), *shared])
    return rows


def megabytes(server: Server) -> int:
    """Memory that the processes share counts once."""
    parent, total = psutil.Process(server.process.pid), 0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return round(total / 1e6)


async def measure(server: Server, students: int, options: argparse.Namespace) -> list[object]:
    body = PLAYING | {"sparse": options.sparse}
    viewers = await press_play([Browser(server.port) for _ in range(students)], body)
    hog = [Browser(server.port)] * options.greedy
    strangers = [Browser(server.port) for _ in range(options.strangers)]
    greedy = await press_play(hog + strangers, GREEDY)
    await asyncio.sleep(1)
    playing = [viewer for viewer in viewers if viewer.frames]
    refused = f" ({students - len(playing)} more refused)" if len(playing) < students else ""
    (row,) = await watch(server, {f"{len(playing)}{refused}": playing}, options.seconds)
    for viewer in viewers + greedy:
        viewer.transport.close()
    await asyncio.sleep(1)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="*", type=int, default=[30, 200, 250, 300, 450])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--sparse", action="store_true", help="sparse frames, as the page asks")
    parser.add_argument("--greedy", type=int, default=0, help="one more opens this many unpaced")
    parser.add_argument("--strangers", type=int, default=0, help="the same, with a cookie each")
    options = parser.parse_args()
    with serving() as server:
        rows = [uvloop.run(measure(server, count, options)) for count in options.students]
    print_table(HEADS, rows)


if __name__ == "__main__":
    main()
