"""When the next frame is due, and how far training should have got by then."""

import asyncio
import time

MAX_FRAME_RATE = 30
# With this many streams a classroom's Wi-Fi is the limit, so frames become fewer and smaller.
CROWD = 40
CROWDED_FRAME_RATE = 22
CROWDED_BYTES_PER_SECOND = 95_000
_MOST_MADE_UP_SECONDS = 0.3
# After a stall, training makes up at most this much lost time.
_MOST_BACKLOG_SECONDS = 1.0


class Pacer:
    """Training follows the clock, so a slow reader or a busy server gets fewer frames."""

    def __init__(self, speed: float, epoch: int) -> None:
        self._speed = speed
        self._last_frame = self._crowded_turn = time.monotonic()
        self._origin = self._last_frame - epoch / speed  # when epoch 0 was due

    async def wait_for_epoch(self, epoch: int) -> None:
        now = self._forgive_backlog(epoch)
        await asyncio.sleep(self._origin + epoch / self._speed - now)

    async def next_frame(self, epoch: int, is_crowded: bool) -> int:
        """Wait until a frame later than `epoch` is due, and return the epoch it should show."""
        now = self._forgive_backlog(epoch)
        next_epoch_due = self._origin + (epoch + 1) / self._speed
        self._last_frame = max(self._last_frame + 1 / MAX_FRAME_RATE, next_epoch_due, now)
        if is_crowded:  # an average, so that a passing stall is made up for
            turn = self._crowded_turn + 1 / CROWDED_FRAME_RATE
            self._crowded_turn = max(turn, now - _MOST_MADE_UP_SECONDS)
            self._last_frame = max(self._last_frame, self._crowded_turn)
        if self._last_frame > now:
            await asyncio.sleep(self._last_frame - now)
        return max(epoch + 1, round((time.monotonic() - self._origin) * self._speed))

    @property
    def lag(self) -> float:
        """How long ago the latest frame was due."""
        return max(0, time.monotonic() - self._last_frame)

    def _forgive_backlog(self, epoch: int) -> float:
        now = time.monotonic()
        self._origin = max(self._origin, now - _MOST_BACKLOG_SECONDS - epoch / self._speed)
        return now
