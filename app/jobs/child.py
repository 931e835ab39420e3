"""The worker that a server keeps beside it.

It is a process, so that jobs never hold the lock that the server's Python code needs.
"""

import asyncio
import contextlib
import logging
import os
import subprocess
from collections.abc import AsyncIterator

from app.children import start_module
from app.peers import peers
from app.services import Services

# The lowest priority is not enough: the system often leaves such a thread a core to itself.
SLOW_DOWN = b"-"
_CHECK_SECONDS = 1
_STOPPING_SECONDS = 2
_STARTING_CHECKS = 60


class ChildWorker:
    def __init__(self, services: Services, lease_seconds: float) -> None:
        self._services = services
        self._most_silent_checks = lease_seconds / _CHECK_SECONDS + 2
        self._process: subprocess.Popen[bytes] | None = None

    def wake(self) -> None:
        self._tell(b".")

    def _tell(self, news: bytes) -> None:
        if self._process and self._process.stdin and self._services.warmup.is_done:
            with contextlib.suppress(OSError):  # it will be started again, and look for itself
                self._process.stdin.write(news)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        keeping = asyncio.create_task(self._keep_alive())
        try:
            yield
        finally:
            keeping.cancel()
            await asyncio.to_thread(self._stop)

    async def _keep_alive(self) -> None:
        while True:
            self._process = process = self._start()
            await self._services.warmup.wait()  # so that only one of the two compiles the engine
            self.wake()
            await self._until_dead_or_silent(process)
            process.kill()  # a frozen worker may hold SQLite's write lock
            await asyncio.to_thread(self._stop)
            logging.getLogger(__name__).warning("The job worker stopped. Starting another.")

    async def _until_dead_or_silent(self, process: subprocess.Popen[bytes]) -> None:
        """It counts checks and not seconds, so a laptop's sleep is no silence."""
        assert process.stdout
        checks_left: float = _STARTING_CHECKS
        while process.poll() is None and checks_left > 0:
            await asyncio.sleep(_CHECK_SECONDS)
            if peers.is_short:
                self._tell(SLOW_DOWN)
            checks_left = self._most_silent_checks if process.stdout.read(4096) else checks_left - 1

    def _start(self) -> subprocess.Popen[bytes]:
        settings = self._services.settings
        process = start_module(
            "app.jobs.worker",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            NNPLAY_DATA_DIR=str(settings.data_dir),
            NNPLAY_DATABASE_URL=settings.database_url or "",
        )
        for pipe in filter(None, (process.stdin, process.stdout)):
            os.set_blocking(pipe.fileno(), False)  # a stalled worker must not stall the server
        return process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with process:
                process.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_STOPPING_SECONDS)
                process.kill()
