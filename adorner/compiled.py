"""The one way in which loops are compiled."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event

from adorner.notices import say_once

_P = ParamSpec("_P")
_R = TypeVar("_R")

_COMPILING = "Compiling for this machine, which happens once and takes some seconds."
_NOT_KEPT = "Compiled code cannot be kept, so every run starts slowly. Set NUMBA_CACHE_DIR to a writable folder."


class _NotOnDisk(Exception):
    pass


def _stop() -> None:
    raise _NotOnDisk


class _BeforeCompiling(event.Listener):
    """Acts when Numba has found no machine code on disk and is about to compile."""

    def __init__(self, action: Callable[[], None]):
        self._action, self._thread = action, threading.current_thread()

    def on_start(self, event: Any) -> None:
        if threading.current_thread() is self._thread:
            self._action()

    def on_end(self, event: Any) -> None:
        pass


def _compile_in_turn(load_or_compile: Callable[[Any], Any], lock: Path, signature: Any) -> Any:
    """Of the processes that find nothing on disk, one compiles; the others wait, and load what it made."""
    with suppress(_NotOnDisk), event.install_listener("numba:compile", _BeforeCompiling(_stop)):
        return load_or_compile(signature)
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # Some network file systems have no locks.
            stack.enter_context(FileLock(lock, is_singleton=True))
        stack.enter_context(event.install_listener("numba:compile", _BeforeCompiling(partial(say_once, _COMPILING))))
        try:
            return load_or_compile(signature)
        except OSError:
            # Only saving failed: the code is in memory.
            say_once(_NOT_KEPT)
            return load_or_compile(signature)


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile with Numba on first call and keep the machine code on disk.

    Numba keeps it beside the source or, in a read-only install, in the user's cache folder. It notices changes to the
    function's own file only, so the compiled functions and constants that it uses belong in that file.
    """
    jit: Any = partial(numba.njit, function, error_model="numpy")
    try:
        dispatcher = jit(cache=True)
    except RuntimeError:
        say_once(_NOT_KEPT)
        return cast("Callable[_P, _R]", jit())
    if dispatcher is not function:  # NUMBA_DISABLE_JIT hands the function back.
        lock = Path(dispatcher.stats.cache_path, f"{function.__module__}.{function.__name__}.lock")
        dispatcher.compile = partial(_compile_in_turn, dispatcher.compile, lock)
    return cast("Callable[_P, _R]", dispatcher)
