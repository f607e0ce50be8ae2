"""What spreadsheets do to cells that nobody edited, told apart from what people type."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from unicodedata import normalize

# As Excel and LibreOffice write them in the commoner Western languages.
_TRUTH = {
    "true": {"true", "wahr", "vrai", "vero", "verdadero", "verdadeiro", "waar", "1"},
    "false": {"false", "falsch", "faux", "falso", "onwaar", "0"},
}
_ERROR = re.compile(r"#[A-Z/0¿]+[?!]|#N/A|Err:\d+")
_NUMBER = re.compile(r"\(?[-+]?[$£€]? ?[\d.,]*\d[\d.,]*(e[-+]?\d+)? ?[%$£€]?[-)]?", re.IGNORECASE)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(\d+|{_MONTH})([-/:., t]+(\d+|{_MONTH}))+\.? ?([ap]m)?", re.IGNORECASE)
# Spreadsheets show long numbers rounded, to three figures at the fewest.
_ROUNDING = Decimal("0.005")


def is_damage(original: str, cell: str) -> bool:
    """Whether opening and saving a sheet can by itself turn `original` into `cell`."""
    if cell in (original.strip(), original.removeprefix("'"), *_misread(original)):
        return True
    if normalize("NFC", cell) == normalize("NFC", original):
        return True
    if original.lower() in _TRUTH:
        return cell.lower() in _TRUTH[original.lower()] and not cell.islower()
    if original.startswith(("=", "+", "-", "@")) and (not cell or _ERROR.fullmatch(cell)):
        return True
    if _NUMBER.fullmatch(original) and _NUMBER.fullmatch(cell) and _is_same_number(original, cell):
        return True
    # A date is written in too many ways to compare, and nobody corrects one to another.
    return bool(_DATE.fullmatch(original) and _DATE.fullmatch(cell) and not _NUMBER.fullmatch(cell))


def could_be_damage(cell: str) -> bool:
    """The same question where the original is not known."""
    return not cell.isascii() or is_conversion(cell) or bool(_NUMBER.fullmatch(cell) or _DATE.fullmatch(cell))


def is_conversion(cell: str) -> bool:
    """Whether a cell holds a spreadsheet's truth value or error in place of a word."""
    return cell in ("TRUE", "FALSE") or bool(_ERROR.fullmatch(cell))


def _misread(original: str) -> list[str]:
    """`ſaid` after a trip through a Western code page: `Å¿aid` or `?aid`."""
    if original.isascii():
        return []
    raw = original.encode()
    lossy = original.encode("cp1252", "replace").decode("cp1252")
    return [raw.decode("latin-1").strip(), raw.decode("cp1252", "replace").strip(), lossy]


def _is_same_number(original: str, cell: str) -> bool:
    tolerance = _ROUNDING if "e" in cell.lower() else 0
    return any(abs(one - other) <= one * tolerance for one in _magnitudes(original) for other in _magnitudes(cell))


def _magnitudes(number: str) -> list[Decimal]:
    """The values it has where the decimal mark is a point and where it is a comma."""
    digits = number.strip("()+-$£€% ")
    values = []
    for written in (digits.replace(",", ""), digits.replace(".", "").replace(",", ".")):
        with suppress(InvalidOperation):
            value = Decimal(written)
            values += [value, value / 100] if "%" in number else [value]
    return values
