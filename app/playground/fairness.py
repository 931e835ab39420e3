"""Shares a process between visitors, so that nobody's streams spoil the others' frame rate.

While light streams get their frames on time, anyone may use as much as they like. When frames run
late, the share that each visitor may use shrinks until they are on time again. That holds back the
heaviest visitors first, and costs a paced stream frames before it costs it epochs.
"""

import asyncio
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from fastapi import HTTPException

from app import metrics
from app.compute import Compute
from app.i18n import gettext
from app.peers import peers

Result = TypeVar("Result")

_TOLERATED_LAG_SECONDS = 0.02
_REVIEW_SECONDS = 0.1
_FRAMES_A_TURN = 6
_UNLIMITED = 2.0  # cores
_ALWAYS_SHARED = 0.3  # of a core, however late the frames are
# Of a core: what 8×6 needs at 60 epochs a second. Networks up to that size just take turns.
_LEAST_SHARE = 0.006
_FREE_DEBT_SECONDS = 0.0005
# Training by the clock is charged at this price, so everyone's frames thin before it slows.
PACED_TRAINING_PRICE = 1 / 3
# One long epoch, which ran at a low priority, is not held against a visitor for minutes.
_MOST_CHARGED_SECONDS = 0.05


class Fairness:
    def __init__(self, max_streams: int, compute: Compute) -> None:
        self.compute = compute
        self._max_streams = max_streams
        self._shares: dict[str, Share] = {}
        self._streams = 0
        self._gate = asyncio.Semaphore(_FRAMES_A_TURN)
        self._allowance = _UNLIMITED
        self._lags: list[float] = []
        self._usual_lag = 0.0
        self._reviewed_at = time.monotonic()

    def check_room(self, visitor: str) -> None:
        if peers.open_streams >= self._max_streams:
            full = gettext("The server is training as many networks as it can. Try again shortly.")
            raise HTTPException(503, full, {"Retry-After": "2"})
        share = self._shares.get(visitor)
        if share and share.streams >= max(8, self._max_streams // (4 * peers.count)):
            greedy = gettext("You are training too many networks at once. Pause some of them.")
            raise HTTPException(429, greedy, {"Retry-After": "2"})

    @contextmanager
    def stream_of(self, visitor: str) -> Iterator["Share"]:
        share = self._shares.setdefault(visitor, Share(self))
        self._count(share, 1)
        try:
            yield share
        finally:
            self._count(share, -1)
            if not share.streams:
                del self._shares[visitor]

    async def give_way(self) -> None:
        """Let only a few frames into each turn of the event loop: a request needs many turns."""
        await self._gate.acquire()
        asyncio.get_running_loop().call_soon(self._gate.release)

    @property
    def is_short(self) -> bool:
        """Whether even visitors with small networks are close to being held back."""
        return self._allowance < 2 * _LEAST_SHARE

    def note_lag(self, seconds: float) -> None:
        self._lags.append(seconds)

    def allowance(self) -> float:
        """The seconds of work that each visitor may cause in a second."""
        if (elapsed := time.monotonic() - self._reviewed_at) > _REVIEW_SECONDS:
            self._review(elapsed)
        return self._allowance

    def _review(self, elapsed: float) -> None:
        # Twice in a row, since the pacer makes up for a passing stall.
        earlier_lag, self._usual_lag = self._usual_lag, statistics.median(self._lags or [0])
        lateness = min(earlier_lag, self._usual_lag) / _TOLERATED_LAG_SECONDS
        if lateness > 1:  # an allowance that nobody reaches would take long to shrink
            most_used = max(share.used for share in self._shares.values()) / elapsed
            self._allowance = min(self._allowance, most_used)
        wanted = self._allowance * max(1.1 - 0.1 * lateness, 0.6)
        visitors = len(self._shares)
        least = max(_ALWAYS_SHARED / visitors, _LEAST_SHARE) if visitors > 1 else _UNLIMITED
        self._allowance = min(max(wanted, least), _UNLIMITED)
        if self.is_short:
            peers.tell_short()
        self._lags, self._reviewed_at = [], self._reviewed_at + elapsed
        for share in self._shares.values():
            share.used = 0

    def _count(self, share: "Share", change: int) -> None:
        share.streams += change
        self._streams += change
        peers.tell_streams(self._streams)


class Share:
    """One visitor's part of a process, for all their streams together."""

    def __init__(self, fairness: Fairness) -> None:
        self.fairness = fairness
        self.streams = 0
        self.used = 0.0  # seconds, since the last review
        self._debt = 0.0
        self._settled_at = time.monotonic()
        self._queue = asyncio.Lock()

    async def turn(self) -> None:
        """Wait until earlier work is paid for."""
        if self._seconds_owed() <= 0 and not self._queue.locked():
            return
        async with self._queue:
            while (wait := self._seconds_owed()) > 0:
                metrics.HELD_BACK_SECONDS.inc(wait := min(wait, _REVIEW_SECONDS))
                await asyncio.sleep(max(wait, 0.001))

    async def run(
        self, work: Callable[[], Result], expected_seconds: float, price: float = 1
    ) -> Result:
        def timed() -> tuple[Result, float]:
            began = time.thread_time()
            return work(), time.thread_time() - began

        # Paid in advance, or all of a visitor's streams would start before the first is charged.
        self._debt += (advance := min(price * expected_seconds, _MOST_CHARGED_SECONDS))
        result, seconds = await self.fairness.compute.run(timed, expected_seconds)
        self._debt += min(price * seconds, _MOST_CHARGED_SECONDS) - advance
        self.used += price * seconds
        return result

    def _seconds_owed(self) -> float:
        now, allowance = time.monotonic(), self.fairness.allowance()
        paid = self._debt if allowance == _UNLIMITED else (now - self._settled_at) * allowance
        self._debt, self._settled_at = max(0, self._debt - paid), now
        return (self._debt - _FREE_DEBT_SECONDS) / allowance
