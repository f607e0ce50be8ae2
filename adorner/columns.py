"""A value for each token, held so that work on it is done once for each distinct value."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from adorner.arrays import Array

_Value = TypeVar("_Value")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Column(Generic[_Value]):
    values: Sequence[_Value]
    codes: Array
    """For each token, the place of its value in `values`."""

    def map(self, function: Callable[[_Value], object], dtype: DTypeLike = object) -> Array:
        """The function's result for each token."""
        results: Array = np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]
        return results

    def of(self, tokens: Array) -> "Column[_Value]":
        """For these tokens alone."""
        used, codes = renumbered(self.codes[tokens])
        return Column(picked(self.values, used), codes)

    def repeated(self, counts: Array) -> "Column[_Value]":
        return Column(self.values, np.repeat(self.codes, counts))

    def __iter__(self) -> Iterator[_Value]:
        return map(self.values.__getitem__, self.codes.tolist())


def picked(values: Sequence[_Value], places: Array) -> list[_Value]:
    """The values at some places, which ascend."""
    if len(places) == len(values) and isinstance(values, list):
        return values
    return list(map(values.__getitem__, places.tolist()))


def renumbered(numbers: Array) -> tuple[Array, Array]:
    """The distinct ones of some small whole numbers, ascending, and the place among those of each."""
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1).take(numbers)


def column_of(values: Sequence[_Key]) -> Column[_Key]:
    numbers: defaultdict[_Key, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
    return Column(list(numbers), codes)
