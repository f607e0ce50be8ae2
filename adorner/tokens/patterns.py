"""Where the tokens are in a run of text between spaces, as far as its characters tell."""

from collections.abc import Callable

import regex

from adorner.passage import RAISED, SOFT_HYPHEN, UNMARKED_BREAK

MARKS = SOFT_HYPHEN + UNMARKED_BREAK + RAISED
_BREAK = f"[{SOFT_HYPHEN}{UNMARKED_BREAK}]"
_LETTER = (
    rf"(?:[\p{{L}}\p{{M}}•●\u00ad\u200c\u200d{SOFT_HYPHEN}{UNMARKED_BREAK}]++|{RAISED}(?=[\p{{L}}•●])|\{{\p{{L}}+\}})"
)
_SPAN_GAP = "[〈〈]…[〉〉]"
_STEM = rf"(?:{_LETTER}|(?<=[•●])…|(?<=\p{{L}}){_SPAN_GAP}(?=\p{{L}}))++"
_NUMERAL = rf"(?:[ivxlcdmj{MARKS}]+|[IVXLCDMJ{MARKS}]+)"
_SHORT_WORD = "(?:a|a[mnst]|[bhmw]e|[bm]y|[dgnst]o|i[fnst]|o[fhnr]|u[ps])"
_TOKEN = regex.compile(
    rf"""
    [ ]?+ (
      [a-zA-Zſ{SOFT_HYPHEN}]++(?![^ ,;:?!)/])             # most words, at once
    | [,;:()/]
    | (?<![\d.]) \.{_NUMERAL} (?:\.{_NUMERAL})* (?=\.|(?<=[ ]\.\w+)[ ,/])  # .xiij. less its last dot
    | [MCDmcd]{_NUMERAL}? (?:\.{_NUMERAL}){{1,5}} (?![\p{{L}}•])           # M.CCCC.lxxxiii
    | \p{{L}} (?:\.\p{{L}}(?=\.))++                       # i.e
    | &[c{MARKS}]++(?!\p{{L}})
    | \p{{Lu}}\p{{Ll}}?[—–]++\p{{Ll}}{{1,2}}(?<![—–]{_SHORT_WORD})\b  # P—pe
    | ['’]? {_STEM} (?: (?:['’]|-{_BREAK}?) {_STEM} )*+ ['’]?
    | (?:{RAISED}?\d|(?<=\d){_BREAK}|(?<=\d)[•●])++ (?:(?:,(?=\d{{3}}\b)|\.)\d++)*+ \p{{No}}?
        (?:(?:{RAISED}?[stndrhly]){{1,4}}(?<=[tdhy])(?!\p{{L}}))?          # 2d, but 3000 and l
    | [〈〈][^ 〉〉]{{1,40}}[〉〉]
    | \.{{2,}} | [—–-]{{2,}}
    | [{MARKS}]++
    | \p{{GCB=Prepend}} | \X                              # never a space
    )
    """,
    regex.VERBOSE,
)
# `th'advantage` is two words, but `th'art` and `t'is` are contractions.
_ELIDED = regex.compile(
    r"(?i)(?:th|t)['’](?=[aeiouyvh]\p{L})(?!(?:art|are|h?a[sſ]t|h?a[uv]e|h?ad|i[sſ]|o(?:ne|ther))$)"
)
_APOSTROPHES = "'’"


def pieces(text: str, is_word: Callable[[str], bool]) -> list[str]:
    """The text, less its single spaces, cut into tokens and bare marks. A word's dot is a piece of its own."""
    found: list[str] = _TOKEN.findall(text)
    if "'" in text or "’" in text:
        return [
            part
            for piece in found
            for part in (_apostrophes(piece, is_word) if "'" in piece or "’" in piece else (piece,))
        ]
    return found


def _apostrophes(piece: str, is_word: Callable[[str], bool]) -> list[str]:
    """An apostrophe at the edge of a word is taken for a quote unless the word is known with it: `'tis`, `tho'`."""
    if elided := _ELIDED.match(piece):
        return [elided[0], *_apostrophes(piece[elided.end() :], is_word)]
    if piece[0] not in _APOSTROPHES and piece[-1] not in _APOSTROPHES:
        return [piece]
    if len(piece) == 1 or (is_word(piece) and not piece.endswith(("s'", "s’"))):
        return [piece]
    if piece[-1] in _APOSTROPHES:
        return [*_apostrophes(piece[:-1], is_word), piece[-1]]
    return [piece[0], *_apostrophes(piece[1:], is_word)]
