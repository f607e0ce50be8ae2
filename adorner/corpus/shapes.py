"""All that a token element says but its id, with what its profile leaves out filled in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import escape
from sys import intern
from typing import NamedTuple, Self

from adorner.passage import ILLEGIBLE
from adorner.tagsets import recognise
from adorner.tokens.conventions import spelling_of

Attributes = Mapping[str, str]

_KEYERS_MARKS = re.compile("[|+^~_∣¦]")
_MARKS = re.compile(r"""[-.,;:!?()\[\]{}/"'`‘’“”„«»‹›¿¡—–…\u00b7\u037e\u0387]+""")
_UNTIDY = re.compile(r"[\s●]")
_CORRECTED = "corrected:"


Labels = tuple[str, str, str, str, str, bool]
"""`tok`, `spe`, `reg`, `lem`, `pos` and `is_word`. A plain tuple unpacks much faster than a named one."""


class Content(NamedTuple):
    """What it takes to label a token once its `tok` has been worked out from its XML."""

    xml: str
    attributes: Attributes
    in_w: bool


@dataclass(slots=True)
class Shape:
    labels: Labels
    cert: float | None
    corrected: tuple[str, ...]
    joins_left: bool
    joins_right: bool
    ends_sentence: bool
    part: str
    """I, M or F for a piece of a word."""
    content: Content | None
    """Given where the file does not write `tok`."""
    is_provisional: bool
    """Whether `tok` is more than the bare content: for a piece, or a word with markup or keyers' marks in it."""

    def raised(self) -> Self:
        """The same token inside a superscript."""
        if not (self.content and self.labels[0]):
            return self
        return replace(self, content=self.content._replace(xml=f"<sup>{self.content.xml}</sup>"), is_provisional=True)


def labels_of(attributes: Attributes, tok: str, in_w: bool, abbreviated: bool) -> Labels:
    get = attributes.get
    values = tok, get("spe", ""), get("reg") or get("norm", ""), get("lem") or get("lemma", ""), get("pos", "")
    tok, spe, reg, lem, pos = map(_tidied if _UNTIDY.search("".join(values)) else intern, values)
    spe = spe or (tok and spelling_of(tok, reg)) or tok
    # Where punctuation is a <w> too, it is told by being its own tag, or outside NUPOS by its characters.
    is_tagged_mark = _MARKS.fullmatch(tok) and pos and not recognise({pos})
    if in_w and not is_tagged_mark and (any(map(str.isalnum, pos + tok)) or not (pos or abbreviated)):
        return (tok, spe, reg or spe, lem or (spe if abbreviated and pos else ""), pos, True)
    return (tok, spe, reg or spe, lem or spe, pos or spe, False)


def _tidied(value: str) -> str:
    """White space is made single spaces, so that no writer meets a tab or a newline."""
    return " ".join(value.replace("●", ILLEGIBLE).split())


def shape_of(attributes: Attributes, text: str, in_w: bool, abbreviated: bool, markup: str = "") -> Shape:
    """`markup` is the XML of the element's content up to its last tag, and `text` is what follows that."""
    get = attributes.get
    tok, part, join = get("tok"), get("part", ""), get("join")
    part = part if part in ("I", "M", "F") else ""
    return Shape(
        labels_of(attributes, tok or text.strip() or (ILLEGIBLE if markup else ""), in_w, abbreviated),
        _certainty(attributes["cert"]) if "cert" in attributes else None,
        _corrected(attributes["resp"]) if "resp" in attributes else (),
        join in ("left", "both"),
        join in ("right", "both"),
        (get("eos") == "1" or get("unit") == "sentence") and part in ("", "F"),
        part,
        None if tok else Content(markup + escape(text, quote=False), attributes, in_w),
        bool(part or markup or _KEYERS_MARKS.search(text)),
    )


def _corrected(resp: str) -> tuple[str, ...]:
    return tuple(mark.removeprefix(_CORRECTED) for mark in resp.split() if mark.startswith(_CORRECTED))


def _certainty(cert: str) -> float | None:
    try:
        return float(cert)
    except ValueError:  # TEI also allows "high", "low" and the like.
        return None
