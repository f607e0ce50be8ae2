"""A value for each token, held so that work on it is done once for each distinct value."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count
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
        codes = self.codes[tokens]
        is_used = np.bincount(codes, minlength=len(self.values)) > 0
        return Column(list(compress(self.values, is_used.tolist())), (np.cumsum(is_used) - 1)[codes])

    def __iter__(self) -> Iterator[_Value]:
        return map(self.values.__getitem__, self.codes.tolist())


def picked(values: list[_Value], places: Array) -> list[_Value]:
    """The values at some places, which ascend."""
    return values if len(places) == len(values) else list(map(values.__getitem__, places.tolist()))


def column_of(values: Sequence[_Key]) -> Column[_Key]:
    numbers: defaultdict[_Key, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
    return Column(list(numbers), codes)
