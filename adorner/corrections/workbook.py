"""The correction sheet as an Excel workbook that is ready to work in."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import IO
from xml.sax.saxutils import escape

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from adorner.corrections.columns import CHECK, COLUMNS, NEW

ROWS_IN_SHEET = 1_048_576 - 1
_BATCH = 1000
_CELL = "\x1f"
_EMPTY_TEXT = ' t="inlineStr"><is><t></t></is></c>'
_TYPED_IN = (*NEW.values(), "comment", "action")
_WIDTHS = {"id": 19, "eos": 6.5, "new_eos": 11, "comment": 22, "ord": 8, "pos": 10, "runner_up": 28, CHECK: 27}
_GREY = "#666666"
# Excel reads _x0041_ as an escape for A.
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_INSTRUCTIONS = (
    ("To", "Do this in the yellow columns, and leave the others as they are"),
    ("Correct a value", "Type the right one under new_spe, new_reg, new_lem or new_pos."),
    ("Move a sentence end", "Type 1 under new_eos for the last token of a sentence, or 0 for any other."),
    ("Correct all like cases", "Also type all under action. Like cases have the same spe, reg, lem and pos."),
    ("Split a word", "Under action: split th ende. The model labels the parts, or you can, as in: dt n1."),
    ("Join a word to the next", "Under action: join. The model labels the whole, or you can."),
    ("Begin with an apostrophe", "Excel hides the first one typed, so type two and see that one shows."),
    ("Finish", "Save, then run: adorner apply SHEET FILE... -o FOLDER. Sort, filter or delete rows as you please."),
)


def write_workbook(
    rows: Iterable[Sequence[str]],
    stream: IO[bytes],
    tags: Mapping[str, str],
    width: int,
    rows_in_sheet: int = ROWS_IN_SHEET,
) -> int:
    """Write the rows and count them.

    XlsxWriter lays out the workbook and the rows are streamed into that, since cell by cell is ten times slower.
    """
    rows = iter(rows)
    with ExitStack() as stack:
        spools: list[tuple[IO[bytes], int]] = []
        template = _row_template(width)
        while not spools or spools[-1][1] == rows_in_sheet:
            spool = stack.enter_context(tempfile.TemporaryFile())
            spools.append((spool, _spool(islice(rows, rows_in_sheet), template, spool)))
        spools = [each for each in spools if each[1]] or spools
        parts = {f"xl/worksheets/sheet{number}.xml": each for number, each in enumerate(spools, 1)}
        frame = _frame([count for _, count in spools], tags, width)
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as package:
            for name in frame.namelist():
                if name in parts:
                    _fill(package, name, frame.read(name), parts[name][0])
                else:
                    package.writestr(name, frame.read(name))
    return sum(count for _, count in spools)


def _row_template(width: int) -> str:
    """A row's XML, to be given its number and cells, in the styles that XlsxWriter numbers for the columns."""
    sheet = _frame([1], {}, width).read("xl/worksheets/sheet1.xml").decode()
    styles = re.findall(r'<c r="[A-Z]+2" s="(\d+)"', sheet)
    cells = (f'<c s="{style}" t="inlineStr"><is><t>%s</t></is></c>' for style in styles)
    return f'<row r="%d">{"".join(cells)}</row>'


def _spool(rows: Iterable[Sequence[str]], template: str, spool: IO[bytes]) -> int:
    count = 0
    while batch := list(islice(rows, _BATCH)):
        cells = _LOOKS_ESCAPED.sub("_x005F_", escape(_CELL.join(map(_CELL.join, batch)))).split(_CELL)
        starts = range(0, len(cells), len(COLUMNS))
        lines = [template % (number, *cells[at : at + len(COLUMNS)]) for number, at in enumerate(starts, count + 2)]
        spool.write("".join(lines).replace(_EMPTY_TEXT, "/>").encode())
        count += len(batch)
    return count


def _fill(package: zipfile.ZipFile, name: str, sheet: bytes, spool: IO[bytes]) -> None:
    """Put the spooled rows where the frame has its one blank row."""
    size = spool.tell()
    spool.seek(0)
    with package.open(name, "w", force_zip64=size + len(sheet) > zipfile.ZIP64_LIMIT / 1.05) as part:
        part.write(sheet[: sheet.rindex(b"<row ")])
        shutil.copyfileobj(spool, part, 1 << 20)
        part.write(sheet[sheet.index(b"</sheetData>") :])


def _frame(counts: Sequence[int], tags: Mapping[str, str], width: int) -> zipfile.ZipFile:
    """The workbook with, for the words of each sheet, only a blank last row."""
    package = io.BytesIO()
    with Workbook(package, {"in_memory": True}) as book:
        for number, count in enumerate(counts, 1):
            sheet = book.add_worksheet("Words" if number == 1 else f"Words {number}")
            _lay_out_words(book, sheet, max(count, 1), width)
            _suggest(sheet, max(count, 1), len(tags))
        _add_table(book, "Tags", [("tag", "meaning"), *tags.items()], (14, 80))
        _add_table(book, "How to", _INSTRUCTIONS, (26, 100))
    return zipfile.ZipFile(package)


def _lay_out_words(book: Workbook, sheet: Worksheet, last_row: int, width: int) -> None:
    context = min(width * 0.85 + 2, 120)
    for index, name in enumerate(COLUMNS):
        look: dict[str, object] = {"num_format": "@", "align": "right" if name == "left" else "left"}
        if name in _TYPED_IN:
            look |= {"bg_color": "#FFF9DB", "border": 1, "border_color": "#E3DCB8"}
        elif name == "spe":
            look |= {"bold": True, "align": "center"}
        elif name not in ("left", "right", "reg", "lem", "pos", "eos"):
            look["font_color"] = _GREY
        style = book.add_format(look)
        sheet.set_column(index, index, context if name in ("left", "right") else _WIDTHS.get(name, 13), style)
        sheet.write_blank(last_row, index, None, style)
        heading = {"num_format": "@", "bold": True, "bottom": 1, "bg_color": look.get("bg_color", "#E8E8E8")}
        sheet.write_string(0, index, name, book.add_format(heading))
    # The words stay in sight while the columns to type in scroll up to them.
    sheet.freeze_panes(1, COLUMNS.index("spe") + 1)
    sheet.autofilter(0, 0, last_row, len(COLUMNS) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _suggest(sheet: Worksheet, last_row: int, tag_count: int) -> None:
    choices = {"new_pos": f"=Tags!$A$2:$A${tag_count + 1}", "new_eos": ["0", "1"], "action": ["all", "join", "split"]}
    for name, source in choices.items():
        column = COLUMNS.index(name)
        sheet.data_validation(1, column, last_row, column, {"validate": "list", "source": source, "show_error": False})


def _add_table(book: Workbook, name: str, rows: Iterable[Sequence[str]], widths: Sequence[int]) -> None:
    sheet = book.add_worksheet(name)
    heading, plain = book.add_format({"num_format": "@", "bold": True}), book.add_format({"num_format": "@"})
    for index, width in enumerate(widths):
        sheet.set_column(index, index, width, plain)
    for number, row in enumerate(rows):
        for index, text in enumerate(row):
            sheet.write_string(number, index, text, plain if number else heading)
    sheet.freeze_panes(1, 0)
