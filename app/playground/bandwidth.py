"""Keeps a paced stream within its bytes a second, by sending less and never by training less."""

import math
import time
from enum import Enum, auto

# Unused allowance is kept this long, so that a frame a moment too early is not dropped.
_SAVED_SECONDS = 0.1
# Frames without weights may use this much, which leaves the rest for those with them.
_SHARE_FOR_PICTURES = 0.7
# However large a network is, its viewer gets its weights this often.
_LONGEST_GAP_SECONDS = 15
# A server that is short of time sends weights and tiles no more often than this.
_HURRIED_GAP_SECONDS = 0.12


class Extent(Enum):
    """How much of a frame to send."""

    NOTHING = auto()
    PICTURE = auto()  # the grids of the output and the focus, and the metrics
    WHOLE = auto()


class Bandwidth:
    def __init__(self, takes_pictures: bool) -> None:
        self.bytes_per_second = math.inf
        self._takes_pictures = takes_pictures
        self._all_paid_at = self._pictures_paid_at = self._whole_sent_at = time.monotonic()

    @property
    def is_limited(self) -> bool:
        return self.bytes_per_second < math.inf

    def affordable(self, is_hurried: bool = False) -> Extent:
        now = time.monotonic()
        gap = now - self._whole_sent_at
        if not self.is_limited or self._all_paid_at <= now or gap > _LONGEST_GAP_SECONDS:
            is_too_soon = is_hurried and self._takes_pictures and gap < _HURRIED_GAP_SECONDS
            return Extent.PICTURE if is_too_soon else Extent.WHOLE
        if self._takes_pictures and self._pictures_paid_at <= now:
            return Extent.PICTURE
        return Extent.NOTHING

    def charge(self, extent: Extent, size: int) -> None:
        now, seconds = time.monotonic(), size / self.bytes_per_second
        self._all_paid_at = max(self._all_paid_at, now - _SAVED_SECONDS) + seconds
        if extent is Extent.WHOLE:
            self._whole_sent_at = now
        else:
            start = max(self._pictures_paid_at, now - _SAVED_SECONDS)
            self._pictures_paid_at = start + seconds / _SHARE_FOR_PICTURES
