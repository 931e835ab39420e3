"""Listening on a port, with a web process for each core."""

import asyncio
import contextlib
import os
import socket
import sys

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from app import memory
from app.connections import ShortQueueProtocol
from app.cores import usable_cores
from app.hosting import Hosting
from app.logs import RequestLog
from app.main import create_app
from app.peers import peers
from app.processes import supervise
from app.settings import Settings

_MOST_PROCESSES_UNASKED = 8
_BACKLOG = 2048
_TICKS_A_SECOND = 10
_TIDYING_SECONDS = 10
# Only Linux deals connections out evenly between sockets on one port, and forks safely.
_IS_LINUX = sys.platform == "linux"


class SubPath:
    """Serves below `root`, whether or not a proxy has taken it off the path."""

    def __init__(self, app: ASGIApp, root: str) -> None:
        self.app, self.root = app, root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self.root:
            scope["root_path"] = self.root
            if not f"{scope['path']}/".startswith(f"{self.root}/"):
                scope["path"] = self.root + scope["path"]
                scope["raw_path"] = self.root.encode() + scope["raw_path"]
        await self.app(scope, receive, send)


class WebProcess(uvicorn.Server):
    def __init__(self, app: FastAPI, hosting: Hosting) -> None:
        config = uvicorn.Config(
            SubPath(RequestLog(app), hosting.root_path),
            http=ShortQueueProtocol,
            ws="none",
            lifespan="on",
            backlog=_BACKLOG,
            log_config=None,
            log_level="warning",
            access_log=False,
            forwarded_allow_ips=hosting.trusted_proxies,
            server_header=False,
            timeout_keep_alive=75,  # longer than a proxy keeps an idle connection
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._warmup = app.state.services.warmup
        self._supervisor = os.getpid()

    async def on_tick(self, counter: int) -> bool:
        peers.least_progress(self._warmup.progress)
        if counter % _TICKS_A_SECOND == 0:
            peers.tell_tasks(len(asyncio.all_tasks()))
        if counter % (_TIDYING_SECONDS * _TICKS_A_SECOND) == 0:
            memory.return_unused()
        if self._supervisor not in (os.getpid(), os.getppid()):
            os._exit(1)  # it was killed, and its successor needs the port
        return await super().on_tick(counter)


def _listen(host: str, port: int, count: int) -> list[socket.socket]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Alone at first, because a shared port would be shared with another server too.
        only = socket.create_server((host, port), family=family, backlog=_BACKLOG)
        if count == 1 or not _IS_LINUX:
            return [only] * count
        with only:
            address = host, only.getsockname()[1]
        return [
            socket.create_server(address, family=family, backlog=_BACKLOG, reuse_port=True)
            for _ in range(count)
        ]
    except OSError as error:
        sys.exit(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --host or --port.")


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(settings: Settings, host: str, port: int) -> None:
    """Until KeyboardInterrupt."""
    memory.use_one_heap()
    hosting = Hosting()
    usual = min(usable_cores(), _MOST_PROCESSES_UNASKED) if _IS_LINUX else 1
    peers.count = hosting.web_processes or usual
    listeners = _listen(host, port, peers.count)
    app = create_app(settings)
    app.state.listening_on = listeners[0].getsockname()[0]
    server = WebProcess(app, hosting)

    def run(place: int) -> None:
        peers.place = place
        peers.tell_streams(0)
        if not peers.is_first:
            sys.stdout = None  # one report of the compiler's progress is enough
        with contextlib.suppress(KeyboardInterrupt):
            server.run([listeners[place]])

    address = _address(listeners[0]) + hosting.root_path
    print(f"Neural Playground is at {address}  (Ctrl-C stops it)", flush=True)
    if peers.count == 1:
        run(0)
    else:
        supervise(run, peers.count)
