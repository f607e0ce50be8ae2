"""All that a token element says but its id, with what its profile leaves out filled in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from sys import intern
from typing import NamedTuple, Self

from adorner.corpus.batches import Form
from adorner.passage import ILLEGIBLE
from adorner.tagsets import recognise
from adorner.tokens.conventions import spelling_of

Attributes = Mapping[str, str]

_KEYERS_MARKS = re.compile("[|+^~_∣¦]")
_MARKS = re.compile(r"""[-.,;:!?()\[\]{}/"'`‘’“”„«»‹›¿¡—–…\u00b7\u037e\u0387]+""")
_CORRECTED = "corrected:"


class Content(NamedTuple):
    """What it takes to label a token once its `tok` has been worked out from its XML."""

    xml: str
    attributes: Attributes
    in_w: bool


@dataclass(slots=True, eq=False)
class Shape:
    form: Form
    has_text: bool
    joins_left: bool
    joins_right: bool
    ends_sentence: bool
    part: str
    """I, M or F for a piece of a word."""
    content: Content | None
    """Given where the file does not write `tok`."""
    pieces: list[str] | None
    """The XML to transcribe, where `tok` is more than the bare content: for a piece, markup or keyers' marks."""

    def raised(self) -> Self:
        """The same token inside a superscript."""
        if not (self.content and self.has_text):
            return self
        xml = f"<sup>{self.content.xml}</sup>"
        return replace(self, content=self.content._replace(xml=xml), pieces=[xml])

    def own(self) -> Self:
        """A copy for one token, which the next two methods may change."""
        return replace(self, pieces=list(self.pieces or ()))

    def add_piece(self, piece: Self, space: str) -> None:
        if self.pieces and piece.content:
            self.pieces.append(space + piece.content.xml)

    def transcribe(self, tok: str, abbreviated: bool) -> None:
        if tok and self.content:
            self.form = _form(self.content.attributes, tok, self.content.in_w, abbreviated)


def shape_of(attributes: Attributes, text: str, in_w: bool, abbreviated: bool, markup: str = "") -> Shape:
    """`markup` is the XML of the element's content up to its last tag, and `text` is what follows that."""
    get = attributes.get
    tok, part, join = get("tok"), get("part", ""), get("join")
    part = part if part in ("I", "M", "F") else ""
    form = _form(attributes, tok or text.strip() or (ILLEGIBLE if markup else ""), in_w, abbreviated)
    content = None if tok else Content(markup + escape(text, quote=False), attributes, in_w)
    return Shape(
        form,
        bool(form.tok),
        join in ("left", "both"),
        join in ("right", "both"),
        (get("eos") == "1" or get("unit") == "sentence") and part in ("", "F"),
        part,
        content,
        [content.xml] if content and (part or markup or _KEYERS_MARKS.search(text)) else None,
    )


def _form(attributes: Attributes, tok: str, in_w: bool, abbreviated: bool) -> Form:
    get = attributes.get
    values = tok, get("spe", ""), get("reg") or get("norm", ""), get("lem") or get("lemma", ""), get("pos", "")
    tok, spe, reg, lem, pos = _tidied(values)
    # Many forms are remembered, so it pays to hold each text once.
    spe, reg, lem = tok if spe == tok else spe, tok if reg == tok else reg, tok if lem == tok else lem
    spe = spe or (tok and spelling_of(tok, reg)) or tok
    cert = _certainty(attributes["cert"]) if "cert" in attributes else None
    corrected = _corrected(attributes["resp"]) if "resp" in attributes else ()
    # Where punctuation is a <w> too, it is told by being its own tag, or outside NUPOS by its characters.
    is_tagged_mark = _MARKS.fullmatch(tok) and pos and not recognise({pos})
    if (
        in_w
        and not is_tagged_mark
        and (pos[:1].isalnum() or any(map(str.isalnum, pos + tok)) or not (pos or abbreviated))
    ):
        return Form(
            tok, spe, reg or spe, lem or (spe if abbreviated and pos else ""), intern(pos), True, cert, corrected
        )
    return Form(tok, spe, reg or spe, lem or spe, pos or spe, False, cert, corrected)


def _tidied(values: Sequence[str]) -> Sequence[str]:
    """White space is made single spaces, so that no writer meets a tab or a newline."""
    together = "".join(values)
    if together.isprintable() and " " not in together and "●" not in together:
        return values
    return [" ".join(value.replace("●", ILLEGIBLE).split()) for value in values]


def _corrected(resp: str) -> tuple[str, ...]:
    return tuple(mark.removeprefix(_CORRECTED) for mark in resp.split() if mark.startswith(_CORRECTED))


def _certainty(cert: str) -> float | None:
    try:
        return float(cert)
    except ValueError:  # TEI also allows "high", "low" and the like.
        return None
