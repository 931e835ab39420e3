"""A live stream: a pure function of its request, so the server keeps nothing between streams."""

import math
import time
from collections.abc import AsyncGenerator, AsyncIterator
from functools import partial

from app import frames, metrics
from app.compute import INLINE_SECONDS
from app.errors import within
from app.frames import Detail
from app.peers import peers
from app.playground.bandwidth import Bandwidth, Extent
from app.playground.fairness import PACED_TRAINING_PRICE, Share
from app.playground.pacing import CROWD, CROWDED_BYTES_PER_SECOND, Pacer
from app.playground.recorder import Recorder, next_multiple
from app.playground.requests import StreamRequest
from app.problems import Problems
from engine.errors import InputError
from engine.network import layer_sizes
from engine.training import Run

# While catching up to `from_epoch`, a frame shows progress this often.
_PROGRESS_SECONDS = 0.25


class LiveStream:
    def __init__(self, request: StreamRequest, problems: Problems) -> None:
        """Refuses whatever is wrong with the request. It may be slow, so call it from a thread."""
        with within("setup"):
            problem = problems.get(request.setup)
            units = sum(layer_sizes(request.setup, problem)[:-1])
        if (request.focus or 0) >= units:
            raise InputError("focus", "The last hidden unit is number %(last)d.", last=units - 1)
        self._request = request
        self._run = Run(request.setup, problem, request.checkpoint, request.changes)
        self._recorder = Recorder(self._run, request)

    async def events(self, share: Share) -> AsyncGenerator[bytes]:
        self._share = share
        run, request, recorder = self._run, self._request, self._recorder
        try:
            yield await self._share.run(self._start, 2e-7 * run.problem.rows.x.size)
            self._started_at = time.monotonic()
            await self._share.run(recorder.measure, recorder.epoch_seconds / 4)
            async for event in self._catch_up():
                yield event
            goal = run.epoch + request.epochs
            if request.speed and not request.every:
                yield await self._frame(time=self._elapsed)
                training = self._by_the_clock(goal, request.speed)
            else:
                yield await self._frame()
                training = self._skipping_none(goal, request.every or 1)
            async for event in training:
                yield event
            if recorder.owes_weights:
                yield await self._frame()
            yield frames.event("end", frames.end(run))
        finally:
            run.halt()  # a thread may be in the middle of a long epoch

    @property
    def _elapsed(self) -> float:
        return round(time.monotonic() - self._started_at, 3)

    def _start(self) -> bytes:
        request = self._request
        data = frames.start(self._run, request.max_points, request.neurons, request.sparse)
        return frames.event("start", data)

    async def _catch_up(self) -> AsyncIterator[bytes]:
        goal, shown_at = self._request.from_epoch, time.monotonic()
        while self._recorder.can_train_to(goal):
            await self._share.turn()
            await self._train_slice(goal)
            if (
                self._recorder.can_train_to(goal)
                and time.monotonic() - shown_at > _PROGRESS_SECONDS
            ):
                yield await self._frame()
                shown_at = time.monotonic()

    async def _by_the_clock(self, goal: int, speed: float) -> AsyncIterator[bytes]:
        recorder, pacer = self._recorder, Pacer(speed, self._run.epoch)
        bandwidth, detail = Bandwidth(self._request.sparse), Detail.EXACT
        while recorder.can_train_to(goal):
            await self._share.turn()
            is_crowded = peers.open_streams >= CROWD
            bandwidth.bytes_per_second = min(
                self._request.max_bytes_per_second or math.inf,
                CROWDED_BYTES_PER_SECOND if is_crowded else math.inf,
            )
            stop = min(goal, await pacer.next_frame(self._run.epoch, is_crowded))
            await self._share.fairness.give_way()
            is_light = max(recorder.seconds_to(stop), recorder.frame_seconds) < INLINE_SECONDS
            await self._train_slice(stop, PACED_TRAINING_PRICE)
            extent = bandwidth.affordable(is_hurried=self._share.fairness.is_short)
            detail = self._affordable_detail(bandwidth, extent, detail)
            if recorder.can_train_to(goal) and extent is not Extent.NOTHING:
                frame = await self._frame(extent, detail, time=self._elapsed)
                bandwidth.charge(extent, len(frame))
                metrics.FRAME_LAG_SECONDS.observe(lag := pacer.lag)
                if is_light:  # a heavy stream is late by its own doing
                    self._share.fairness.note_lag(lag)
                yield frame

    def _affordable_detail(self, bandwidth: Bandwidth, extent: Extent, last: Detail) -> Detail:
        if self._request.sparse:
            if self._share.fairness.is_short:
                return Detail.HURRIED
            # Going back and forth between sizes would flicker.
            if extent is not Extent.WHOLE or last in (Detail.DRAFT, Detail.HURRIED):
                return Detail.DRAFT
        return Detail.COARSE if bandwidth.is_limited else Detail.EXACT

    async def _skipping_none(self, goal: int, every: int) -> AsyncIterator[bytes]:
        recorder, speed = self._recorder, self._request.speed
        pacer = Pacer(speed, self._run.epoch) if speed else None
        while recorder.can_train_to(goal):
            await self._share.turn()
            stop = goal
            if pacer:
                stop = min(goal, next_multiple(self._run.epoch, every))
                await pacer.wait_for_epoch(stop)
            work = partial(recorder.frames_of_slice, stop, every)
            if events := await self._share.run(work, recorder.seconds_to(stop, every)):
                yield events

    async def _train_slice(self, goal: int, price: float = 1) -> None:
        work = partial(self._recorder.train_slice, goal)
        await self._share.run(work, self._recorder.seconds_to(goal), price)

    async def _frame(
        self, extent: Extent = Extent.WHOLE, detail: Detail = Detail.EXACT, **more: object
    ) -> bytes:
        seconds = self._recorder.frame_seconds + 3e-7 * self._recorder.unsent_epochs
        return await self._share.run(partial(self._recorder.frame, extent, detail, **more), seconds)
