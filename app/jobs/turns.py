"""One worker's turn at one job: slices, until it finishes or another job is waiting."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Row
from sqlalchemy.exc import SQLAlchemyError

from app.db.database import is_disk_full
from app.jobs import queue
from app.jobs.recipes import GoneError, Recipes
from app.jobs.slices import Slicer
from engine.training import Run

Result = TypeVar("Result")

_RETRY_SECONDS = 0.5
# A job that is slow to load trains for this many times as long before it gives way.
_TRAINING_PER_LOADING = 5

log = logging.getLogger(__name__)


class _InterruptedError(Exception):
    pass


class Turn:
    def __init__(self, job: Row[Any], leases: queue.Leases, recipes: Recipes) -> None:
        self.job, self._leases, self._recipes = job, leases, recipes
        self._interrupted = threading.Event()
        self._run: Run | None = None

    def interrupt(self) -> None:
        """From any thread. It takes effect at once, even within an epoch."""
        self._interrupted.set()
        if self._run:
            self._run.halt()

    def take(self, rest_seconds: Callable[[], float]) -> None:
        try:
            if not self._train(rest_seconds):
                self._patiently(partial(self._leases.hand_back, self.job))
        except (GoneError, _InterruptedError):
            pass
        except Exception:
            log.exception("A job failed.")
            self._leases.mark(self.job, queue.finished("failed", "error"))

    def _train(self, rest_seconds: Callable[[], float]) -> bool:
        """Whether the job has finished."""
        job, leases, began = self.job, self._leases, time.monotonic()
        recipe = self._patiently(partial(self._recipes.get, job.submission_id))
        self._run = run = recipe.run(job.choices)
        slicer = Slicer(job, run, recipe.request.stop)
        keep_until = began + _TRAINING_PER_LOADING * (time.monotonic() - began)
        while not self._interrupted.wait(rest_seconds()):
            epoch, trained = run.epoch, slicer.next()
            if trained is None:
                break
            if not self._patiently(
                partial(leases.save, job, epoch, trained.progress, trained.piece)
            ):
                break
            if trained.is_last:
                return True
            if time.monotonic() > keep_until and self._patiently(leases.is_anyone_waiting):
                break
        return False

    def _patiently(self, call: Callable[[], Result]) -> Result:
        """Trouble with the database is never the job's fault, so the job waits for it to pass."""
        is_reported = False
        while True:
            try:
                return call()
            except SQLAlchemyError as error:
                if not is_reported:
                    log.warning("A job waits for the database: %s", getattr(error, "orig", error))
                    is_reported = self._tell_owner() if is_disk_full(error) else True
                if self._interrupted.wait(_RETRY_SECONDS):
                    raise _InterruptedError from error

    def _tell_owner(self) -> bool:
        try:
            self._leases.mark(self.job, {"reason": "disk_full"})
        except SQLAlchemyError:
            return False
        return True
