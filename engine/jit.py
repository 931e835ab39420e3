"""How the engine's functions are compiled, and where the machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import binding

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    """Numba misses a change in a callee's file, so every version of the engine gets a folder."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("nnplay")
    return str(Path(root, hashlib.sha256(sources).hexdigest()[:16]))


_CACHE_FOLDER = _cache_folder()

# Most loops here go round a few times, so unrolling them would only add to each one's start.
binding.set_option("", "-unroll-runtime=false")

# Compiled code allocates nothing, so reference counting (_nrt) would be pure overhead.
# fastmath stays off: results are exact to the bit, and NaN survives for the divergence check.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """Compile a piece that only other compiled code calls."""
    compile_piece = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compile_piece(function))


def compiled(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    vars(numba.config)["CACHE_DIR"] = _CACHE_FOLDER
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
