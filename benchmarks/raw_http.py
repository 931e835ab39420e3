"""HTTP over bare sockets: a client light enough to share a machine with the server it measures."""

import asyncio
import secrets
from typing import Any

import orjson

from app.visitors import COOKIE


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


class Browser:
    """One visitor, with a connection that is kept for their calls."""

    def __init__(self, port: int, headers: str = "") -> None:
        self.port = port
        self._headers = f"Host: localhost\r\nCookie: {COOKIE}={secrets.token_hex(16)}\r\n{headers}"
        self._connection: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def request(self, method: str, path: str, body: Any = "") -> bytes:
        """A string is sent as a form, and anything else as JSON."""
        is_form = isinstance(body, str)
        content = body.encode() if is_form else orjson.dumps(body)
        kind = "application/x-www-form-urlencoded" if is_form else "application/json"
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}Content-Type: {kind}\r\n"
        return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content

    async def call(self, method: str, path: str, body: Any = "") -> bytes:
        if not self._connection or self._connection[0].at_eof():
            self.close()
            self._connection = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self._connection
        writer.write(self.request(method, path, body))
        head = await reader.readuntil(b"\r\n\r\n")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        if b"transfer-encoding: chunked" in head:
            answer = await reader.readuntil(b"\r\n0\r\n\r\n")
        else:
            answer = await reader.readexactly(int(length or 0))
        assert head.startswith(b"HTTP/1.1 2"), (head, answer)
        return answer

    def close(self) -> None:
        if self._connection:
            self._connection[1].close()


class Viewer(asyncio.Protocol):
    """Counts a stream's frames and bytes without parsing them."""

    _FRAME = b'event: frame\ndata: {"epoch":'

    def __init__(self) -> None:
        self.frames = self.tiles = self.bytes = self.epoch = 0

    async def play(self, browser: Browser, body: dict[str, Any]) -> None:
        loop = asyncio.get_running_loop()
        self.body = body
        self.transport, _ = await loop.create_connection(lambda: self, "127.0.0.1", browser.port)
        self.transport.write(browser.request("POST", "/api/v1/stream", body))

    def data_received(self, data: bytes) -> None:
        self.bytes += len(data)
        self.frames += data.count(self._FRAME)
        self.tiles += data.count(b'"neurons":')
        start = data.rfind(self._FRAME)
        if start >= 0 and (end := data.find(b",", start)) > 0:
            self.epoch = int(data[start + len(self._FRAME) : end])

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return self.frames, self.tiles, self.epoch, self.bytes
