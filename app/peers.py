"""What the web processes of one server know of each other, in memory that they share."""

import time
from multiprocessing.sharedctypes import RawArray

from app.hosting import MOST_PROCESSES

_SHORT_FOR_SECONDS = 1


class Peers:
    """Each process writes only its own place, so nothing needs a lock."""

    def __init__(self) -> None:
        self.count = 1
        self.place = 0
        self._streams = RawArray("i", MOST_PROCESSES)
        self._tasks = RawArray("i", MOST_PROCESSES)
        self._progress = RawArray("d", MOST_PROCESSES)
        self._short_at = RawArray("d", MOST_PROCESSES)

    @property
    def is_first(self) -> bool:
        """For work that a server does once, however many processes it has."""
        return self.place == 0

    @property
    def open_streams(self) -> int:
        return sum(self._streams[: self.count])

    def tell_streams(self, count: int) -> None:
        self._streams[self.place] = count

    @property
    def tasks(self) -> int:
        return sum(self._tasks[: self.count])

    def tell_tasks(self, count: int) -> None:
        self._tasks[self.place] = count

    @property
    def is_short(self) -> bool:
        """Whether any of them has lately lacked the time for its live streams."""
        return time.monotonic() - float(max(self._short_at)) < _SHORT_FOR_SECONDS

    def tell_short(self) -> None:
        self._short_at[self.place] = time.monotonic()

    def least_progress(self, own: float) -> float:
        """Tell how far this process is with loading the engine, and learn the slowest one's."""
        self._progress[self.place] = own
        return float(min(self._progress[: self.count]))


peers = Peers()
