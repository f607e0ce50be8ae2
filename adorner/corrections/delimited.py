"""Tables as TSV and CSV, in which no cell can run as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from adorner.corrections.columns import CHECK_PATTERN
from adorner.errors import AdornerError

SEPARATORS = ("\t", ",", ";")

_ROWS_AT_ONCE = 300
# A spreadsheet runs a cell that opens with one of these signs, but not after an apostrophe. A cell that already
# has apostrophes there gets one more, so that taking one off always gives back the word.
_SIGNS = "=+-@"
MAY_OPEN_FORMULA = f"'{_SIGNS}"
_RUNS = re.compile(f"'*[{re.escape(_SIGNS)}]")
_GUARD = re.compile(f"^'(?={_RUNS.pattern})")
_SPACES = str.maketrans("\t\r\n", "   ")
_SWALLOWED_ROW = re.compile(rf"{CHECK_PATTERN}.*\n|\n.*{CHECK_PATTERN}")


def write_delimited(rows: Iterable[Sequence[str]], stream: IO[bytes], separator: str, marked: bool = True) -> int:
    """Write RFC 4180 text and count its rows. Unless `marked` with a byte order mark, Excel misreads its `ſ`."""
    stream.write(codecs.BOM_UTF8 * marked)
    lines = (line_of([escaped(cell, separator) for cell in row], separator) for row in rows)
    count = 0
    while batch := list(islice(lines, _ROWS_AT_ONCE)):
        stream.write("".join(batch).encode())
        count += len(batch)
    return count


def line_of(cells: Sequence[str], separator: str) -> str:
    """Of cells that are `escaped`. LibreOffice cuts CSV at semicolons too, unless the cell is in quotation marks."""
    quote = "" if separator == "\t" else '"'
    return f"{quote}{f'{quote}{separator}{quote}'.join(cells)}{quote}\n"


def escaped(cell: str, separator: str) -> str:
    """A cell changes only if it opens as a formula may, or holds a quotation mark or a control character."""
    if cell[:1] in MAY_OPEN_FORMULA and _RUNS.match(cell):
        cell = f"'{cell}"
    if not cell.isprintable():
        cell = cell.translate(_SPACES)
    if '"' not in cell:
        return cell
    cell = cell.replace('"', '""')
    return f'"{cell}"' if separator == "\t" else cell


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
