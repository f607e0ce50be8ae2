"""Output put together in one compiled pass from the source's bytes, stock strings and numbers."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adorner.arrays import offsets
from adorner.compiled import compiled, inner
from adorner.markup.arrays import Indexes
from adorner.passage import Ints

Bytes = NDArray[np.uint8]
Field = Indexes | int
"""For each edit or for all: the index of a string in the pool, 0 for nothing, or what `digits` gives."""

_LOWEST_FIRST_BYTE = -64
"""As a signed number; the bytes below it continue a character."""
_WIDTHS = 8
_MOST_DIGITS = 10
_POWERS_OF_TEN = 10 ** np.arange(_MOST_DIGITS + 1, dtype=np.int64)


def digits(numbers: Indexes, width: int = 1) -> Indexes:
    """Fields that are written as these numbers, padded with zeros."""
    return -(numbers * _WIDTHS + width)


class Pool:
    """Strings as UTF-8, end to end. The first is empty."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.bounds = array("q", [0, 0])
        self._known = {"": 0}

    def __getitem__(self, text: str) -> int:
        """The index of a string that will be wanted often."""
        if text not in self._known:
            self._known[text] = int(self.extend([text])[0])
        return self._known[text]

    def extend(self, texts: Sequence[str]) -> Indexes:
        encoded = list(map(str.encode, texts))
        self.bounds.extend(accumulate(map(len, encoded), initial=self.bounds.pop()))
        self.data += b"".join(encoded)
        return np.arange(len(self.bounds) - 1 - len(texts), len(self.bounds) - 1)


class Edits(NamedTuple):
    """Each puts its fields in place of the text from its start to its end."""

    starts: Indexes
    ends: Indexes
    fields: Sequence[Field] = ()


def _in_bytes(source: Bytes, places: Indexes) -> Indexes:
    """Offsets in characters as offsets in UTF-8."""
    continuing = np.flatnonzero(source.view(np.int8) < _LOWEST_FIRST_BYTE)
    following_character = continuing - np.arange(len(continuing))
    return places + np.searchsorted(following_character, places, "right")


def spliced(text: str, start: int, groups: Sequence[Edits], pool: Pool) -> Bytes:
    """`text` from `start`, edited, as UTF-8. Edits at one offset are made in the order of their groups."""
    source = np.frombuffer(text.encode(), np.uint8)
    starts, ends = np.concatenate([(group.starts, group.ends) for group in groups], axis=1)
    replacing = np.flatnonzero(ends > starts)
    in_bytes = _in_bytes(source, np.concatenate([[start], starts, ends[replacing]]))
    read, starts, replaced_to = np.split(in_bytes, [1, len(starts) + 1])
    ends = starts.copy()
    ends[replacing] = replaced_to
    bounds = offsets(np.repeat([len(group.fields) for group in groups], [len(group.starts) for group in groups]))
    fields, used = np.empty(bounds[-1], np.int32), 0
    for group in groups:
        shape = len(group.starts), len(group.fields)
        table = fields[used : used + shape[0] * shape[1]].reshape(shape)
        used += table.size
        for column, values in enumerate(group.fields):
            table[:, column] = values
    strings, string_bounds = np.frombuffer(pool.data, np.uint8), np.frombuffer(pool.bounds, np.int64)
    strings.setflags(write=False)  # As the source is, so that one compiled copying loop serves both.
    order = np.argsort(starts, kind="stable")
    return splice(source, read[0], order, starts, ends, bounds, fields, strings, string_bounds)


@compiled
def splice(
    source: Bytes,
    read: int,
    order: Indexes,
    starts: Indexes,
    ends: Indexes,
    bounds: Indexes,
    fields: Ints,
    strings: Bytes,
    string_bounds: Indexes,
) -> Bytes:
    room = len(source)
    for field in fields:
        room += string_bounds[field + 1] - string_bounds[field] if field >= 0 else _MOST_DIGITS
    out, size = np.empty(room, np.uint8), 0
    for edit in order:
        if starts[edit] < read:
            raise ValueError("edits overlap")
        size = _copy(source, read, starts[edit], out, size)
        read = ends[edit]
        for index in range(bounds[edit], bounds[edit + 1]):
            field = fields[index]
            if field > 0:
                size = _copy(strings, string_bounds[field], string_bounds[field + 1], out, size)
            elif field < 0:
                size = _write_number(-field // _WIDTHS, -field % _WIDTHS, out, size)
    return out[: _copy(source, read, len(source), out, size)]


@inner
def _copy(source: Bytes, start: int, end: int, out: Bytes, size: int) -> int:
    # Unsigned indexes spare each byte a test for counting from the end.
    for offset in range(end - start):
        out[np.uint64(size + offset)] = source[np.uint64(start + offset)]
    return size + end - start


@inner
def _write_number(number: int, width: int, out: Bytes, size: int) -> int:
    while number >= _POWERS_OF_TEN[width]:
        width += 1
    rest, ten = np.uint32(number), np.uint32(10)
    for place in range(width):
        out[np.uint64(size + width - 1 - place)] = ord("0") + rest % ten
        rest //= ten
    return size + width
