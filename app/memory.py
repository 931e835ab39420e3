"""Has glibc hand freed memory back to the system. Other C libraries are left as they are."""

import ctypes
import platform

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_heap() -> None:
    """Otherwise each thread keeps a heap as large as it ever was. Call it before any starts."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def return_unused() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
