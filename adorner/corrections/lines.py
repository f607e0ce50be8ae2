"""A sheet's rows as lines of TSV or CSV, put together from its columns without a string for each cell."""

from collections.abc import Iterable, Sequence
from typing import IO, NamedTuple

import numpy as np

from adorner.arrays import Array, Bytes, Whole, offsets
from adorner.columns import END, Column, Packed
from adorner.compiled import compiled
from adorner.copying import MOST_DIGITS, copy, write_number
from adorner.corrections.columns import COLUMNS
from adorner.corrections.context import Excerpts
from adorner.corrections.delimited import MAY_OPEN_FORMULA, escaped, line_of, write_delimited
from adorner.corrections.rows import Cells, Table
from adorner.passage import Flags, Ints

_ROWS_AT_ONCE = 2000
_IS_SUSPECT_OPENING = np.isin(np.arange(256), list(MAY_OPEN_FORMULA.encode()))


class _Spans(NamedTuple):
    """Texts as stretches of UTF-8, which has a byte to spare at its end."""

    text: Bytes
    starts: Array
    ends: Array


def write_lines(tables: Iterable[Table], stream: IO[bytes], separator: str, marked: bool = True) -> int:
    """Write what `write_delimited` makes of the header and the tables' rows, and count the rows."""
    write_delimited([COLUMNS], stream, separator, marked)
    return sum(_write(table, stream, separator) for table in tables)


def _write(table: Table, stream: IO[bytes], separator: str) -> int:
    cells = [table[name] for name in COLUMNS if name in table]
    joints = _encoded(line_of([END * (name in table) for name in COLUMNS], separator).split(END))
    columns = [_spans(each, separator) for each in cells]
    shifts = offsets(np.array([len(each.text) for each in (joints, *columns)]))[1:-1]
    is_number = np.array([isinstance(each, np.ndarray) for each in cells])
    text = np.concatenate([each.text for each in (joints, *columns)])
    starts, ends = (np.array([each[side] for each in columns], np.int32) for side in (1, 2))
    sizes = (ends - starts).sum(axis=0) + len(joints.text) + MOST_DIGITS * is_number.sum()
    for first in range(0, len(sizes), _ROWS_AT_ONCE):
        last = min(first + _ROWS_AT_ONCE, len(sizes))
        out = np.empty(sizes[first:last].sum(), np.uint8)
        size = _joined(text, shifts, starts, ends, is_number, joints.starts, joints.ends, first, last, out)
        stream.write(out[:size].data)
    return len(sizes)


def _spans(cells: Cells, separator: str) -> _Spans:
    """A number stands in place of its start and its end."""
    if isinstance(cells, Excerpts):
        text = _encoded([cells.text]).text
        places = np.flatnonzero(text & 0xC0 != 0x80)
        return _escaped(_Spans(text, places[cells.starts], places[np.maximum(cells.starts, cells.ends)]), separator)
    if isinstance(cells, Column):
        text, starts, ends = _escaped(_encoded(cells.values), separator)
        return _Spans(text, starts.take(cells.codes), ends.take(cells.codes))
    return _Spans(np.zeros(1, np.uint8), cells, cells)


def _encoded(texts: Sequence[str]) -> _Spans:
    text = np.frombuffer(f"{Packed.of(texts).text}{END}".encode(), np.uint8)
    bounds = np.append(0, np.flatnonzero(text == ord(END)) + 1).astype(np.int32)[: len(texts) + 1]
    return _Spans(text, bounds[:-1], bounds[1:] - 1)


def _escaped(spans: _Spans, separator: str) -> _Spans:
    """Few texts have a sign that `escaped` heeds, and only those are handed to it."""
    text, starts, ends = spans
    is_suspect = _IS_SUSPECT_OPENING.take(text.take(starts))
    signs = np.flatnonzero((text == ord('"')) | ((text < ord(" ")) & (text != ord(END))))
    if len(signs):
        is_suspect |= np.searchsorted(signs, starts) < np.searchsorted(signs, ends)
    whole, suspects = text.tobytes(), zip(starts[is_suspect].tolist(), ends[is_suspect].tolist(), strict=True)
    new = _encoded([escaped(whole[start:end].decode(), separator) for start, end in suspects])
    starts, ends = starts.copy(), ends.copy()
    starts[is_suspect], ends[is_suspect] = new.starts + len(text), new.ends + len(text)
    return _Spans(np.concatenate([text, new.text]), starts, ends)


@compiled
def _joined(
    text: Bytes,
    shifts: Ints,
    starts: Ints,
    ends: Ints,
    is_number: Flags,
    joint_starts: Ints,
    joint_ends: Ints,
    first: int,
    last: int,
    out: Bytes,
) -> Whole:
    """Write each row's cells with a joint before, between and after them, and give the size."""
    size: Whole = 0
    for row in range(first, last):
        size = copy(text, joint_starts[0], joint_ends[0], out, size)
        for column in range(len(shifts)):
            if is_number[column]:
                size = write_number(starts[column, row], 1, out, size)
            else:
                size = copy(text, shifts[column] + starts[column, row], shifts[column] + ends[column, row], out, size)
            size = copy(text, joint_starts[column + 1], joint_ends[column + 1], out, size)
    return size
