"""A process that trains jobs: `nnplay worker`, or the one that a server starts for itself."""

import logging
import os
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from huey import Huey
from huey.serializer import JSONSerializer
from huey.storage import BlackHoleStorage
from sqlalchemy import event
from sqlalchemy.exc import SQLAlchemyError

from app import logs
from app.compute import give_way
from app.db.database import Database
from app.hosting import Hosting
from app.jobs import store
from app.jobs.child import SLOW_DOWN
from app.jobs.queue import Leases
from app.jobs.recipes import Recipes
from app.jobs.settings import JobSettings
from app.jobs.turns import Turn
from app.problems import Problems
from app.settings import Settings
from app.warmup import Warmup

_NICENESS = 19
_POLL_SECONDS = 0.05
_CANCEL_CHECK_SECONDS = 0.2
_STOPPING_SECONDS = 1.5
_HEARTBEAT_SECONDS = 0.5
_SLOWED_SECONDS = 1.5
_EXPIRY_CHECK_SECONDS = 600

log = logging.getLogger(__name__)


class JobStorage(BlackHoleStorage):  # type: ignore[misc]
    """Huey's queue is the jobs table itself. It keeps no results and no schedule."""

    blocking = True

    def __init__(self, name: str, next_message: Callable[[], bytes | None]) -> None:
        super().__init__(name)
        self.dequeue = next_message


def _commit_without_waiting(connection: sqlite3.Connection, _: object) -> None:
    """Waiting for the disk would keep SQLite's one write lock from the other workers.

    A power cut can then undo a worker's last slices, which are trained again. It cannot undo a
    submission, because servers do wait.
    """
    connection.execute("PRAGMA synchronous = NORMAL")


class Worker:
    def __init__(self, database: Database) -> None:
        if database.engine.dialect.name == "sqlite":
            event.listen(database.engine, "connect", _commit_without_waiting)
        self._database, self._settings = database, JobSettings()
        self._leases = Leases(database, self._settings.job_lease_seconds)
        self._recipes = Recipes(database, Problems(database))
        self._turns: dict[str, Turn] = {}  # by lease
        self._looking = threading.Lock()
        self._is_work_likely = True
        self._complained_at = 0.0
        self.woken = threading.Event()
        self.is_stopping = False
        self.slowed_until = 0.0
        self._huey = Huey(
            results=False,
            serializer=JSONSerializer(),
            storage_class=JobStorage,
            next_message=self._next_message,
        )
        self._huey.on_startup("give_way")(lambda: give_way(_NICENESS))
        self._task = self._huey.task(name="take_turn")(self._take_turn)

    def run(self, warmup: Warmup) -> None:
        """Until a signal, or `is_stopping`. Jobs under way are handed back for others to take."""
        self._stop_on_signals()
        while not warmup.is_done:
            if warmup.has_failed:
                sys.exit(1)
            if self.is_stopping:
                return
            time.sleep(_POLL_SECONDS)
        consumer = self._huey.create_consumer(
            workers=max(1, self._settings.job_workers),
            periodic=False,
            shutdown_timeout=_STOPPING_SECONDS,
        )
        consumer.start()
        self._stop_on_signals()  # in place of huey's, which would wait for whole turns
        self._repeat(self._notice_lost_leases, _CANCEL_CHECK_SECONDS)
        self._repeat(self._tend_leases, self._leases.seconds / 5)
        if days := self._settings.job_keep_days:
            self._repeat(lambda: store.delete_older(self._database, days), _EXPIRY_CHECK_SECONDS)
        while not self.is_stopping:
            time.sleep(_POLL_SECONDS)
        consumer.stop_flag.set()
        for turn in list(self._turns.values()):
            turn.interrupt()
        consumer.stop(graceful=True)

    def _stop_on_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "is_stopping", True))

    def _next_message(self) -> bytes | None:
        with self._looking, self._outlasting_the_database():  # one idle thread polls for all
            if self.is_stopping:
                return None
            self.woken.clear()
            # Looking first keeps an idle worker from taking SQLite's write lock.
            is_worth_trying = self._is_work_likely or self._leases.is_anyone_waiting()
            self._is_work_likely = False
            if is_worth_trying and (job := self._leases.claim()):
                self._is_work_likely = True
                self._turns[job.lease] = Turn(job, self._leases, self._recipes)
                return bytes(self._huey.serialize_task(self._task.s(job.lease)))
            self._is_work_likely = self.woken.wait(_POLL_SECONDS)
        return None

    def _take_turn(self, lease: str) -> None:
        try:
            if self.is_stopping:
                self._turns[lease].interrupt()
            self._turns[lease].take(self._rest_seconds)
        finally:
            del self._turns[lease]

    def _rest_seconds(self) -> float:
        return max(0, self.slowed_until - time.monotonic())

    def _notice_lost_leases(self) -> None:
        """Stop training what has been cancelled, deleted or given to another worker."""
        if turns := self._turns.copy():
            for lease in turns.keys() - self._leases.live():
                turns[lease].interrupt()

    def _tend_leases(self) -> None:
        if leases := list(self._turns):
            self._leases.renew(leases)
        self._leases.requeue_expired()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        def repeat() -> None:
            while not self.is_stopping:
                with self._outlasting_the_database():
                    chore()
                time.sleep(seconds)

        threading.Thread(target=repeat, daemon=True).start()

    @contextmanager
    def _outlasting_the_database(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            if time.time() - self._complained_at > 30:
                self._complained_at = time.time()
                log.warning("Database: %s", getattr(error, "orig", error))
            time.sleep(0.5)


def work(settings: Settings) -> None:
    """`nnplay worker`, on a database that is up to date."""
    worker, warmup = Worker(Database(settings)), Warmup()
    warmup.start()
    print("Neural Playground is running jobs  (Ctrl-C stops it)", flush=True)
    worker.run(warmup)


def _work_for_the_parent() -> None:
    """The server writes a byte once the engine is compiled, and another for each submission.

    It writes SLOW_DOWN while its live streams are short of time; jobs then rest between slices.
    This process writes bytes back, to show that it is alive.
    """
    logs.configure(Hosting().log_level)
    worker, warmup = Worker(Database(Settings())), Warmup()

    def listen() -> None:
        with open(0, "rb", buffering=0) as server:
            if server.read(1):
                warmup.start()
            while news := server.read(4096):
                if SLOW_DOWN in news:
                    worker.slowed_until = time.monotonic() + _SLOWED_SECONDS
                worker.woken.set()
        worker.is_stopping = True  # the server is gone, however it went

    def beat() -> None:
        with suppress(BrokenPipeError):
            while os.write(1, b"."):
                time.sleep(_HEARTBEAT_SECONDS)

    for chore in (listen, beat):
        threading.Thread(target=chore, daemon=True).start()
    worker.run(warmup)


if __name__ == "__main__":
    _work_for_the_parent()
