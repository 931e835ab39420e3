"""A class joins, trains and is watched: python -m benchmarks.classes [STUDENTS ...] [--mixed]

Each student does what the page does: holds a stream, and checks in with their weights.
The wall is the real page, in Chromium on the same machine.
"""

import argparse
import asyncio
import json
import time
from bisect import bisect_right
from collections.abc import Awaitable
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import orjson
import uvloop
from playwright.async_api import Page, async_playwright

from app import frames
from app.classes.doors import STUDENT_COOKIE
from benchmarks.class_load import HEADS, PLAYING, press_play, repeat_for, watch
from benchmarks.harness import print_table, serving
from benchmarks.raw_http import Browser, Viewer, percentile
from engine.epochs import METRICS
from engine.setup import Setup
from engine.training import Run
from tests.browser.chromium import FLAGS, find_chromium
from tests.servers import Server

CHECK_IN_SECONDS = 1.4  # as in static/js/classes/student.js
CHECK_IN_BYTES_PER_SECOND = 50_000  # likewise
SECONDS = 10
SPIRALS = {"data": {"kind": "spiral"}, "hidden": [{"size": 8}] * 6}
LARGEST = {"hidden": [{"size": 128}] * 8}
# More than the workers can finish while the class is measured.
SWEEP = {"setup": SPIRALS, "epochs": 3000, "seeds": list(range(200))}
CLASS_HEADS = [
    *("Students", "All join (s)", "Wall behind, 95% (s)", "Wall behind, most (s)"),
    *("Wall's frames/s", "Its longest frame (ms)", "A setup reaches all (s)"),
    *("All entries scored (s)", "Results (ms)"),
]
# The epochs on the tiles five times a second, and how long each frame of the screen took.
_OBSERVE = """async (seconds) => {
  const [looks, frames] = [[], []];
  const tiles = [...document.querySelectorAll(".student-tile .doing")];
  const epochOf = (tile) => Number(tile.textContent.match(/[0-9]+/)?.[0] ?? 0);
  const timer = setInterval(() => looks.push([Date.now() / 1000, tiles.map(epochOf)]), 200);
  for (let last = performance.now(), end = last + 1000 * seconds; last < end; ) {
    await new Promise(requestAnimationFrame);
    frames.push(-last + (last = performance.now()));
  }
  clearInterval(timer);
  return JSON.stringify([looks, frames]);
}"""


class Student:
    def __init__(self, browser: Browser, viewer: Viewer, path: str) -> None:
        self.browser, self._viewer, self._path = browser, viewer, path
        self._resting_until = 0.0
        # The starting ones cost the server the same, and spare this process parsing the frames.
        network = Run(Setup.model_validate(viewer.body["setup"])).network
        frame = frames.Camera(network, rounded=True).frame(0, np.zeros((0, len(METRICS))))
        self._weights = orjson.Fragment(encoded := frames.encode(frame["weights"]))
        self._rest_seconds = len(encoded) / CHECK_IN_BYTES_PER_SECOND
        self.reported: list[tuple[int, float]] = [(0, time.time())]  # epochs, and when
        self.assigned_at: float | None = None

    @property
    def work(self) -> dict[str, Any]:
        scene = {"setup": self._viewer.body["setup"], "epoch": self._viewer.epoch}
        return {"scene": scene, "weights": self._weights}

    @property
    def checks_in_each_time(self) -> bool:
        return self._rest_seconds < CHECK_IN_SECONDS

    async def attend(self, delay: float, seconds: float) -> None:
        await asyncio.sleep(delay)
        await repeat_for(seconds - delay, CHECK_IN_SECONDS, self._check_in)

    async def _check_in(self) -> None:
        if work := self.work if time.time() >= self._resting_until else None:
            self.reported.append((self._viewer.epoch, time.time()))
            self._resting_until = time.time() + self._rest_seconds
        news = json.loads(await self.browser.call("POST", f"{self._path}/me", {"work": work}))
        if news["assignment"] and not self.assigned_at:
            await self.browser.call("GET", f"{self._path}/me")
            self.assigned_at = time.time()

    def time_of(self, epoch: int) -> float:
        return self.reported[bisect_right(self.reported, (epoch, time.time())) - 1][1]


async def timed(*calls: Awaitable[Any]) -> tuple[float, list[Any]]:
    began = time.perf_counter()
    answers = await asyncio.gather(*calls)
    return time.perf_counter() - began, answers


async def addresses_of_a_first_load(page: Page, server: Server, code: str) -> list[str]:
    """The playground with all its files, as a student's browser asks for them."""
    await page.context.add_cookies([{"name": STUDENT_COOKIE, "value": code, "url": server.url}])
    await page.goto(server.url)
    await page.wait_for_selector("#playground[aria-busy=false]")
    await page.context.clear_cookies()
    loaded = await page.evaluate("performance.getEntriesByType('resource').map((it) => it.name)")
    paths = {urlsplit(address).path for address in loaded}
    return ["/", *(path for path in paths if "." in path)]


async def start_playing(browsers: list[Browser], is_mixed: bool) -> dict[str, list[Viewer]]:
    count, groups = len(browsers), {}
    kinds = [("on the largest network", LARGEST, 3), ("on 8×6 spirals", SPIRALS, count // 3)]
    for name, setup, size in kinds if is_mixed else []:
        own, browsers = browsers[-size:], browsers[:-size]
        groups[f"{size} {name}"] = await press_play(own, PLAYING | {"sparse": True, "setup": setup})
    groups[f"{len(browsers)} on the default"] = await press_play(
        browsers, PLAYING | {"sparse": True}
    )
    return dict(reversed(groups.items()))  # in the browsers' order


async def measure(
    server: Server, count: int, is_mixed: bool, page: Page
) -> tuple[list[list[object]], list[object]]:
    made = json.loads(await Browser(server.port).call("POST", "/api/v1/classes", {"name": "Hall"}))
    path, token = f"/api/v1/classes/{made['code']}", made["teacher_token"]
    teacher = Browser(server.port, f"Authorization: Bearer {token}\r\n")
    addresses = await addresses_of_a_first_load(page, server, made["code"])
    await page.goto(f"{server.url}/teach#{made['code']}.{token}")
    await page.wait_for_selector("#nobody")

    async def join(browser: Browser) -> int:
        await browser.call("GET", "/join")
        joined = await browser.call("POST", f"{path}/join", {"name": "Ada"})
        for address in addresses:
            await browser.call("GET", address)
        await browser.call("POST", "/api/v1/stream", {"epochs": 0, "neurons": True, "sparse": True})
        return int(json.loads(joined)["number"])

    browsers = [Browser(server.port, "Accept-Encoding: gzip\r\n") for _ in range(count)]
    joining, numbers = await timed(*map(join, browsers))
    browsers = [browsers[numbers.index(number)] for number in sorted(numbers)]
    if is_mixed:
        await teacher.call("POST", "/api/v1/sweeps", SWEEP)
    groups = await start_playing(browsers, is_mixed)
    viewers = list(chain(*groups.values()))
    await asyncio.sleep(1)
    students = [Student(*pair, path) for pair in zip(browsers, viewers, strict=True)]
    attending = asyncio.gather(
        *(
            each.attend(CHECK_IN_SECONDS * at / count, SECONDS + 8)
            for at, each in enumerate(students)
        )
    )
    await asyncio.sleep(4)
    load, observed = await asyncio.gather(
        watch(server, groups, SECONDS), page.evaluate(_OBSERVE, SECONDS)
    )
    sent_at = time.time()
    await teacher.call("PUT", f"{path}/assignment", {"kind": "challenge"})
    await attending
    entry = students[0].work
    scoring, _ = await timed(*(each.call("POST", f"{path}/entries", entry) for each in browsers))
    results, _ = await timed(teacher.call("GET", f"{path}/results.csv"))
    for viewer in viewers:
        viewer.transport.close()

    looks, paints = json.loads(observed)
    behind = [
        now - student.time_of(epoch)
        for now, epochs in looks
        for student, epoch in zip(students, epochs, strict=True)
        if student.checks_in_each_time
    ]
    arrival = max(each.assigned_at or float("inf") for each in students) - sent_at
    return load, [
        *(count, f"{joining:.1f}", f"{percentile(behind, 0.95):.1f}", f"{max(behind):.1f}"),
        *(round(len(paints) / SECONDS), round(max(paints)), f"{arrival:.1f}"),
        *(f"{scoring:.1f}", round(1000 * results)),
    ]


async def measure_all(server: Server, counts: list[int], is_mixed: bool) -> None:
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        page = await chromium.new_page(viewport={"width": 1366, "height": 768})
        rows = [await measure(server, count, is_mixed, page) for count in counts]
    print_table(CLASS_HEADS, [row for _, row in rows])
    print_table(HEADS, [row for load, _ in rows for row in load])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="*", type=int, default=[200])
    parser.add_argument("--mixed", action="store_true", help="with heavier networks and a sweep")
    options = parser.parse_args()
    with serving() as server:
        uvloop.run(measure_all(server, options.students, options.mixed))


if __name__ == "__main__":
    main()
