"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

_P = ParamSpec("_P")
_R = TypeVar("_R")


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile with Numba on first call and keep the machine code on disk."""
    return cast("Callable[_P, _R]", numba.njit(cache=True, error_model="numpy")(function))
