"""What the wall shows of a student's work. The server measures and paints the network itself."""

import base64
import math
import zlib
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached
from fastapi.concurrency import run_in_threadpool

from app import frames
from app.classes.bodies import Work, check_size
from app.frames import Json
from app.problems import Problems, is_quick_to_prepare
from app.services import Services
from engine.boundary import Painter, can_be_drawn
from engine.epochs import METRICS
from engine.problem import Problem
from engine.training import Run

_SIDE = 36
_MOST_DOTS = 150
# Stuck: the training loss has not fallen by a twentieth in this many epochs, and the fit is poor.
_PATIENCE_EPOCHS = 300
_PROGRESS = 0.95
_GOOD_FIT = 0.9


@dataclass(frozen=True)
class Snapshot:
    summary: Json
    picture: bytes | None
    work: bytes


async def take(work: Work, services: Services) -> Snapshot:
    if is_quick_to_prepare(work.scene.setup.data):  # a thread would cost more than the work
        run, stored = _prepare(work, services.problems)
    else:
        run, stored = await run_in_threadpool(_prepare, work, services.problems)
    await services.warmup.wait()
    seconds = (len(run.problem.rows.x) + _SIDE**2) * run.network.rough_row_seconds
    return await services.compute.run(
        lambda: Snapshot(_summary(run, work), _picture(run), stored), seconds
    )


def _prepare(work: Work, problems: Problems) -> tuple[Run, bytes]:
    stored = check_size("work", work.model_dump_json().encode())
    return Run(work.setup, work.scene.problem(problems)), stored


def _summary(run: Run, work: Work) -> Json:
    measured = dict(zip(METRICS, run.measure().tolist(), strict=True))
    fit = measured["train_accuracy"]
    if run.problem.rows.classes is None:  # the share of the variance that is explained
        spread = float(run.samples.targets[:, :-1].var(axis=0).sum())
        fit = 1 - 2 * measured["train_loss"] / spread if spread else 1
    return {name: value if math.isfinite(value) else None for name, value in measured.items()} | {
        "epoch": work.scene.epoch,
        "data": run.setup.data.kind,
        "sizes": run.network.sizes,
        "parameters": run.network.parameter_count,
        "lesson": work.lesson,
        "has_diverged": work.has_diverged or run.has_diverged,
        "fits": fit >= _GOOD_FIT,
        "run": zlib.crc32(work.scene.setup.model_dump_json().encode()),
    }


def with_trend(summary: Json, before: Json | None) -> Json:
    """Adds the epoch and the loss of the last real progress, and whether that is too long ago."""
    epoch, loss = summary["epoch"], summary["train_loss"] or 0
    mark = [epoch, loss]
    is_same_run = before and before["run"] == summary["run"] and before["epoch"] <= epoch
    if before and is_same_run and loss > _PROGRESS * before["mark"][1]:
        mark = before["mark"]
    is_stuck = epoch - mark[0] >= _PATIENCE_EPOCHS and not summary["fits"]
    return summary | {"mark": mark, "is_stuck": is_stuck}


def _picture(run: Run) -> bytes | None:
    problem = run.problem
    if not can_be_drawn(problem):
        return None
    picture = {
        "grid": frames.grid(Painter(run.network, _SIDE).output()),
        "dots": _dots(problem),
        "activations": run.network.activations,
        "target_bounds": None if problem.rows.classes else problem.target_bounds,
    }
    return frames.encode(picture)


@cached(WeakKeyDictionary(), key=lambda problem: problem)
def _dots(problem: Problem) -> str:
    """Across, up and class (or target) for some of the points, each scaled to a byte."""
    train = problem.train_rows
    # The golden ratio spreads the choice evenly without falling in step with the classes.
    spread = (np.arange(_MOST_DOTS) * 0.6180339887 % 1 * len(train)).astype(int)
    shown = train if len(train) <= _MOST_DOTS else train[spread]
    x, y = problem.rows.x[shown], problem.rows.y[shown, 0]
    if problem.rows.classes is None:
        y = np.interp(y, problem.target_bounds[0], (0, 255))
    places = [np.interp(x[:, at], ends, (0, 255)) for at, ends in enumerate(problem.bounds)]
    dots = np.column_stack([places[0], places[-1], y]).round().astype(np.uint8)
    return base64.b64encode(dots.tobytes()).decode()
