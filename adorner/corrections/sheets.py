"""Reading the corrections in a sheet as people really leave it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from unicodedata import normalize

from python_calamine import CalamineError, CalamineWorkbook, CellError

from adorner.corrections.columns import CHECK, CHECK_PATTERN, COLUMNS, FORMAT_VERSION, NEW, ORIGINALS, check_of
from adorner.corrections.delimited import SEPARATORS, read_delimited, unguarded
from adorner.corrections.records import MOST_PARTS, Correction, Row
from adorner.errors import AdornerError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_REQUESTS = (*NEW.values(), "action")
_TYPED_IN = (*_REQUESTS, "comment")
_ROWS_ABOVE_HEADER = 100
_IS_CHECK = re.compile(CHECK_PATTERN).fullmatch
_ACTION = re.compile(r"(?P<all>all\b[ ,]*)?(?:(?P<join>join)(?: ([1-9]\d?))?(?P<too>,? all)?|split:? (.+))?", re.I)
_YES_NO = {"true": "1", "yes": "1", "false": "0", "no": "0"}

Cells = Sequence[object]


def read_sheet(path: Path, faults: list[AdornerError]) -> Iterator[Correction]:
    """The rows that ask for a change or are not as they were written. Rows that make no sense go to `faults`."""
    found = False
    try:
        for name, rows in _worksheets(path) if path.suffix.lower() in _WORKBOOKS else _delimited(path):
            numbered = enumerate(rows, 1)
            if header := _header(path, name, numbered):
                found = True
                yield from _corrections(header, numbered, faults)
    except OSError as error:
        raise AdornerError(f"cannot be read ({error.strerror or error})", "Check its name", path) from None
    except CalamineError as error:
        raise AdornerError(f"is not a workbook that can be read ({error})", "Save it again", path) from None
    if not found:
        cause = "no row has the heading id together with one such as new_pos"
        raise AdornerError(cause, "Keep the headings that `adorner kwic` wrote", path)


def holds_corrections(path: Path) -> bool:
    """Whether `path` is a sheet that somebody has typed in."""
    faults: list[AdornerError] = []
    with suppress(AdornerError):
        return path.is_file() and (next(read_sheet(path, faults), None) is not None or bool(faults))
    return False


def _worksheets(path: Path) -> Iterator[tuple[str, Iterable[Cells]]]:
    with path.open("rb") as stream:
        workbook = CalamineWorkbook.from_filelike(stream)
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start:
            # Empty rows at the top are given, but not empty columns at the left.
            margin: list[object] = [""] * sheet.start[1]
            yield name, ([*margin, *row] for row in sheet.iter_rows(preserve_errors=True))


def _delimited(path: Path) -> Iterator[tuple[str, Iterable[Cells]]]:
    """The one table of a text file, cut at whichever separator makes a header of one of its first rows."""
    with path.open(encoding="utf-8-sig", errors="replace") as text:
        opening = list(islice(text, _ROWS_ABOVE_HEADER))
    fitting = (mark for line in opening for mark in SEPARATORS if _is_header(line.split(mark)))
    yield "", read_delimited(path, next(fitting, SEPARATORS[0]))


def _heading(cell: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(cell).strip().strip('"').strip().lower())


def _is_header(cells: Cells) -> bool:
    headings = set(map(_heading, cells))
    return "id" in headings and not headings.isdisjoint(_REQUESTS)


def _header(path: Path, sheet: str, rows: Iterator[tuple[int, Cells]]) -> Row | None:
    """Read up to the header. A worksheet without one is somebody's notes, unless it holds rows of ours."""
    for number, cells in rows:
        if _is_header(cells):
            return _located(Row(path, sheet, number, {}), cells)
        if any(_IS_CHECK(str(cell)) for cell in cells):
            cause = "this row has no header above it with id and a heading such as new_pos"
            raise AdornerError(cause, "Put the header back at the top", path, Row(path, sheet, number, {}).cell(""))
    return None


def _located(header: Row, cells: Cells) -> Row:
    columns: dict[str, int] = {}
    for index, heading in enumerate(map(_heading, cells)):
        place = Row(header.file, header.sheet, header.number, {heading: index}).cell(heading)
        if heading in columns:
            raise AdornerError("two columns have this heading", "Rename or delete one", header.file, place)
        if (version := re.fullmatch(r"check_v(\d+)", heading)) and int(version[1]) > FORMAT_VERSION:
            cause = f"the sheet is in format {version[1]}, and this release reads format {FORMAT_VERSION}"
            raise AdornerError(cause, "Upgrade adorner", header.file, place)
        if heading in COLUMNS:
            columns[heading] = index
        elif heading.startswith("new_"):
            remedy = f"Use one of {', '.join(NEW.values())}, or a heading that does not begin with new"
            raise AdornerError("nothing of this name can be corrected", remedy, header.file, place)
    return Row(header.file, header.sheet, header.number, columns)


def _corrections(header: Row, rows: Iterable[tuple[int, Cells]], faults: list[AdornerError]) -> Iterator[Correction]:
    columns = header.columns
    width = max(columns.values()) + 1
    # A column that is not there reads as the empty cell that is put after each row.
    requests_in = itemgetter(*(columns.get(name, -1) for name in _TYPED_IN))
    vouched_in = itemgetter(*(columns.get(name, -1) for name in (CHECK, *ORIGINALS)))
    untouched = ("",) * len(_TYPED_IN)
    for number, cells in rows:
        cells = [*cells, *[""] * max(1, width - len(cells))]
        check, *values = vouched_in(cells)
        if requests_in(cells) == untouched and check == check_of(*map(str, values)):
            continue
        named = {name: cells[index] for name, index in columns.items()}
        if _heading(named["id"]) != "id" and any(named.values()):
            try:
                row = _correction(Row(header.file, header.sheet, number, columns), named)
            except AdornerError as fault:
                faults.append(fault)
                continue
            if row.asks_change or row.like or row.comment or row.check != check_of(*row.shown.values()):
                yield row


def _correction(row: Row, cells: dict[str, object]) -> Correction:
    text = {name: _text(cell) if row.sheet else unguarded(_text(cell)) for name, cell in cells.items()}

    def fault(column: str, cause: str, remedy: str) -> AdornerError:
        return AdornerError(cause, remedy, row.file, row.cell(column))

    values = {name: normalize("NFC", text[column]) for name, column in NEW.items() if text.get(column)}
    if "eos" in values:
        values["eos"] = _YES_NO.get(values["eos"].lower(), values["eos"].removesuffix(".0"))
    for column in (NEW[name] for name in values if name != "eos"):
        if not isinstance(cells[column], str) and not text[column].isdigit():
            cause = f"the spreadsheet has made a number, date, truth value or error of this ({text[column]})"
            raise fault(column, cause, "Format the cell as text and type it again")
    action = _ACTION.fullmatch(text.get("action", ""))
    if not action or int(action[3] or 0) >= MOST_PARTS:
        remedy = "Write all, join, join 2 (up to 9), or split and the parts, as in: split th ende"
        raise fault("action", f"{text['action']!r} is not an action", remedy)
    check = text.get(CHECK, "").lower()
    if check and not _IS_CHECK(check):
        raise fault(CHECK, f"{check!r} is not what was written here", "See whether the row's cells have slipped")
    return Correction(
        id=text["id"],
        values=values,
        split=tuple((action[5] or "").split()),
        join=int(action[3] or 1) if action["join"] else 0,
        like=bool(action["all"] or action["too"]),
        comment=text.get("comment", ""),
        shown={name: text[name] for name in ORIGINALS if name in text},
        check=check,
        row=row,
    )


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(str(cell).split())
