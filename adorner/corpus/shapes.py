"""All that a token element says but its id."""

import re
from dataclasses import dataclass, replace
from html import escape
from typing import Self

from adorner.corpus.batches import Form
from adorner.corpus.forms import Attributes, as_given
from adorner.passage import ILLEGIBLE

_KEYERS_MARKS = re.compile("[|+^~_∣¦]")
_PARTS = ("I", "M", "F")

OPENS, CLOSES = 1, 2
"""A token that bears on the one before it opens a stretch, and one that bears on the next closes it."""


@dataclass(slots=True, eq=False)
class Shape:
    given: Form
    """As the file has it, with what its profile leaves out still empty."""
    edges: int = 0
    joins_left: bool = False
    joins_right: bool = False
    ends_sentence: bool = False
    part: str = ""
    """I, M or F for a piece of a word."""
    content: str | None = None
    """Its XML, where the file does not write `tok`."""
    pieces: list[str] | None = None
    """The XML to transcribe, where `tok` is more than the bare content: for a piece, markup or keyers' marks."""
    form: Form | None = None
    """Worked out with the first batch that holds it."""

    def raised(self) -> Self:
        """The same token inside a superscript."""
        if self.content is None or not self.given.tok:
            return self
        content = f"<sup>{self.content}</sup>"
        return replace(self, content=content, pieces=[content], form=None)

    def with_piece(self, piece: Self, space: str) -> Self:
        if not self.pieces or piece.content is None:
            return self
        # One that has several pieces is already a single token's own.
        own = self if len(self.pieces) > 1 else replace(self, pieces=self.pieces.copy(), form=None)
        assert own.pieces
        own.pieces.append(space + piece.content)
        return own


Stretch = tuple[list[Shape], list[str], list[str]]
"""Tokens that go into a sentence together: their shapes, their ids, and the text before each."""


def markup_of(attributes: Attributes, text: list[str], tag: str) -> str:
    """What a tag inside a token, and the text before the tag, add to its XML. That takes the text."""
    if "tok" in attributes:
        return ""
    markup = escape("".join(text), quote=False) + tag
    text.clear()
    return markup


def shape_of(attributes: Attributes, text: str, in_w: bool, markup: str) -> Shape:
    """`markup` is the XML of the element's content up to its last tag, and `text` is what follows that."""
    get = attributes.get
    tok, part, join = get("tok"), get("part", ""), get("join")
    given = as_given(attributes, tok or text.strip() or (ILLEGIBLE if markup else ""), in_w)
    part = part if part in _PARTS else ""
    left, right = join in ("left", "both"), join in ("right", "both")
    ends = (get("eos") == "1" or get("unit") == "sentence") and part in ("", "F")
    edges = OPENS | CLOSES if part or not given.tok else OPENS * left | CLOSES * (right or ends)
    if tok:
        return Shape(given, edges, left, right, ends, part)
    content = markup + escape(text, quote=False)
    pieces = [content] if part or markup or _KEYERS_MARKS.search(text) else None
    return Shape(given, edges, left, right, ends, part, content, pieces)
