"""A user's own spellings, names and abbreviations, which need no retraining."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from adorner import tagsets
from adorner.errors import AdornerError
from adorner.model import Model
from adorner.tagging import nupos
from adorner.tokens.conventions import written_out

_COLUMNS = ("spe", "reg", "lem", "pos")
_OTHER_NAMES = {"spelling": "spe", "standard": "reg", "lemma": "lem", "tag": "pos"}
_REMARKS = {"", "comment", "comments", "note", "notes"}
_CONTROL = re.compile("[\0-\x1f\ufffe\uffff]")
_SEPARATORS = "\t,;"


class UserWord(NamedTuple):
    """What the user left empty is empty."""

    spelling: str
    reg: str
    lemma: str
    tag: str
    """As the model names it."""


def read_user_words(paths: Sequence[Path], model: Model) -> dict[str, list[UserWord]]:
    """By spelling. A spelling may have several rows, among which the tagger chooses."""
    words: dict[str, list[UserWord]] = {}
    for path in map(Path, paths):
        for line, cells in _rows(path):
            spelling, reg, lemma, pos = (cells.get(column, "") for column in _COLUMNS)
            if not spelling or len(spelling.split()) > 1:
                raise AdornerError("`spe` is not one word", "Give one spelling a row", path, f"line {line}")
            if _CONTROL.search(spelling + reg + lemma):
                raise AdornerError("a cell holds a control character", "Type the row again", path, f"line {line}")
            if model.is_nupos and not pos and not reg and (spelling.endswith(".") or spelling[0].isupper()):
                pos = nupos.ABBREVIATION if spelling.endswith(".") else nupos.PROPER_NOUN
            tag = _model_tag(pos, reg or spelling, lemma, model)
            if pos and not tag:
                remedy = "Leave it empty or choose another; `adorner tags` lists NUPOS"
                raise AdornerError(f"{pos!r} is not a tag that the model can give", remedy, path, f"line {line}")
            spelling = written_out([spelling], model.is_nupos)[0]
            words.setdefault(spelling, []).append(UserWord(spelling, reg, lemma, tag))
    return words


def _model_tag(pos: str, reg: str, lemma: str, model: Model) -> str:
    """The tag for a name in either NUPOS tagset or the model's own, or "" if there is none."""
    names = [pos]
    if model.is_nupos and pos:
        pos = pos.lower()
        classic = pos if pos in tagsets.definitions("nupos") else tagsets.convert(pos, "nupos3", "nupos", lemma)
        plain = pos if pos in tagsets.definitions("nupos3") else tagsets.to_nupos3(pos)
        names = [f"{plain}:{classic}", nupos.fine(plain, reg, lemma, classic)]
    return next((name for name in names if name in model.facts.tags), "")


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise AdornerError(f"cannot be read ({error.strerror})", "Check the name", path) from None
    except UnicodeDecodeError:
        raise AdornerError("is not UTF-8 text", 'Save it as "CSV UTF-8"', path) from None
    header: list[str] = []
    separator = ""
    for number, line in enumerate(lines, 1):
        if header and not line.startswith("#"):
            cells = _cells(line, separator)
            if any(cells[len(header) :]):
                raise AdornerError("the row has more cells than the header", "Mend the row", path, f"line {number}")
            if any(cells):
                yield number, dict(zip(header, cells, strict=False))
        elif not header:
            for separator in _SEPARATORS:
                names = [_OTHER_NAMES.get(name, name) for name in _cells(line.lower(), separator)]
                if "spe" in names:
                    header = names
                    break
    if not header:
        raise AdornerError("has no header row", f"Begin it with the columns {', '.join(_COLUMNS)}", path)
    # Its words would silently keep their labels, or become names.
    if set(header).isdisjoint(_COLUMNS[1:]) and (unread := sorted(set(header) - {"spe", *_REMARKS})):
        raise AdornerError(f"the column {unread[0]!r} would not be read", "Call it reg, lem, pos or comment", path)


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
