"""Tables as TSV and CSV, in which no cell can run as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, repeat
from pathlib import Path
from typing import IO

import numpy as np

from adorner.corrections.columns import CHECK_PATTERN
from adorner.errors import AdornerError

SEPARATORS = ("\t", ",", ";")

# Stand-ins for the separator and the line end while a batch is worked on. XML text cannot hold them.
_CELL, _ROW = "\x1f", "\x1e"
_BATCH = 300
# A spreadsheet runs a cell that opens with one of these signs, but not after an apostrophe. A cell that already
# has apostrophes there gets one more, so that taking one off always gives back the word.
_RUNS = r"'*[=+\-@]"
_OPENS_FORMULA = re.compile(f'"?(?={_RUNS})'.encode())
_MAY_OPEN_FORMULA = np.isin(np.arange(256), list(b"'=+-@"))
_GUARD = re.compile(rf"^'(?={_RUNS})")
_SWALLOWED_ROW = re.compile(rf"{CHECK_PATTERN}.*\n|\n.*{CHECK_PATTERN}")


def write_delimited(rows: Iterable[Sequence[str]], stream: IO[bytes], separator: str, marked: bool = True) -> int:
    """Write RFC 4180 text and count its rows. Unless `marked` with a byte order mark, Excel misreads its `ſ`.

    A batch at a time, since `csv.writer` and a test of each cell take longer than adorning the words did.
    """
    stream.write(codecs.BOM_UTF8 * marked)
    lines = map(_CELL.join, rows)
    marks = bytes.maketrans(f"{_CELL}{_ROW}\t\r\n".encode(), f"{separator}\n   ".encode())
    count = 0
    while batch := list(islice(lines, _BATCH)):
        # LibreOffice cuts CSV at semicolons too, unless the cell is in quotation marks.
        if separator == "\t":
            batch = [_quoted_where_needed(line) if '"' in line else line for line in batch]
        else:
            batch = list(map(_all_quoted, batch))
        stream.write(_guarded(_ROW.join([*batch, ""]).encode()).translate(marks))
        count += len(batch)
    return count


def _guarded(cells: bytes) -> bytes:
    codes = np.frombuffer(cells, np.uint8)
    starts = np.append(0, np.flatnonzero((codes == ord(_CELL)) | (codes == ord(_ROW)))[:-1] + 1)
    suspect = starts[_MAY_OPEN_FORMULA[codes[starts + (codes[starts] == ord('"'))]]].tolist()
    places = [found.end() for found in map(_OPENS_FORMULA.match, repeat(cells), suspect) if found]
    return b"'".join([cells[start:end] for start, end in pairwise([0, *places, len(cells)])])


def _all_quoted(line: str) -> str:
    return '"' + line.replace('"', '""').replace(_CELL, f'"{_CELL}"') + '"'


def _quoted_where_needed(line: str) -> str:
    return _CELL.join([_all_quoted(cell) if '"' in cell else cell for cell in line.split(_CELL)])


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from running."""
    return _GUARD.sub("", cell)


def read_delimited(path: Path, separator: str) -> Iterator[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as text:
        reader = csv.reader(text, delimiter=separator, strict=True)
        line = 0
        try:
            for row in reader:
                if reader.line_num > line + 1 and any(map(_SWALLOWED_ROW.search, row)):
                    raise csv.Error("one cell runs over several rows")
                line = reader.line_num
                yield row
        except UnicodeDecodeError:
            raise AdornerError("is not UTF-8 text", 'Save it as "CSV UTF-8" or as .xlsx', path) from None
        except csv.Error as error:
            remedy = "A cell that opens with a quotation mark must end with one"
            raise AdornerError(f"cannot be read ({error})", remedy, path, f"line {line + 1}") from None
