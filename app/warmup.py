"""Compiles the engine, or loads it from the cache, while the page is already being served."""

import asyncio
import gc
import logging
import threading
import time
from collections.abc import Callable

from engine.activations import TANH
from engine.boundary import Painter
from engine.inspection.reading import curve_at
from engine.setup import Setup
from engine.training import Run

_NOTICEABLE_SECONDS = 1.0
# At Python's 700, a lecture hall's requests spend a few percent of the time in the collector.
_OBJECTS_BETWEEN_COLLECTIONS = 5000


def _stages() -> list[Callable[[], object]]:
    run = Run(Setup())
    rows = run.problem.train_rows
    return [
        Painter(run.network).output,
        run.measure,
        lambda: run.advance(1),
        lambda: (
            run.backpropagate(rows),
            run.loss_on(rows),
            curve_at(TANH, run.network.parameters),
        ),
    ]


class Warmup:
    def __init__(self) -> None:
        self.progress = 0.0
        self.has_failed = False

    @property
    def is_done(self) -> bool:
        return self.progress == 1

    def start(self) -> None:
        # A daemon, so that Ctrl-C need not wait for the compiler.
        threading.Thread(target=self._compile_and_settle, name="warmup", daemon=True).start()

    def _compile_and_settle(self) -> None:
        self.compile()
        # What is alive now stays, and walking all of it would stall every stream now and then.
        gc.collect()
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    async def wait(self) -> None:
        while not (self.is_done or self.has_failed):  # noqa: ASYNC110 (a thread sets these)
            await asyncio.sleep(0.02)

    def compile(self) -> None:
        began = time.monotonic()
        try:
            stages = _stages()
            for done, stage in enumerate(stages, start=1):
                stage()
                self.progress = done / len(stages)
                if time.monotonic() - began > _NOTICEABLE_SECONDS:
                    print(f"Compiling the engine for this machine: {self.progress:.0%}", flush=True)
        except Exception:
            self.has_failed = True
            logging.getLogger(__name__).exception("The engine could not be compiled.")
