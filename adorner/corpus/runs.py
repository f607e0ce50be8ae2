"""Parsing each distinct token element once.

Nearly every element of an adorned file is a token with no markup in it, and but for their ids the same ones recur.
Runs of them are lifted out of the bytes before the parser sees those, and a processing instruction keeps each run's
place. A run in a comment is therefore never asked for, and whatever is not lifted is read by the parser as usual.
"""

import re
from collections import deque
from functools import cache
from itertools import pairwise
from uuid import uuid4

from lxml import etree

from adorner.corpus.shapes import Shape, shape_of
from adorner.corpus.survey import id_of
from adorner.sources import pull_parser

Run = tuple[list[Shape], list[str], list[str]]
"""Tokens with only white space between them: their shapes, their ids, and the text before each."""

# No reader needs `ord`, which would make every element distinct.
_TOKEN = re.compile(rb'(<(?:w|pc) [^>]*)id="([\w.-]+)"(?: ord="\d+")?([^>]*>[^<]*</(?:w|pc)>)')
# Away from its file, an element must read the same.
_OWN_RULES = re.compile(rb"""\A[^>]*encoding\s*=\s*["'](?!utf-8)|<!DOCTYPE[^>]*\[""", re.IGNORECASE)
_ID = "_"
_SHAPES_KEPT = 1 << 16


@cache
def _known(abbreviated: bool) -> dict[bytes, Shape]:
    return {}


class Runs:
    def __init__(self, opening: bytes, abbreviated: bool) -> None:
        self.target = f"run-{uuid4().hex}"
        """That of the processing instructions, which no file can hold of its own."""
        self._lifts, self._abbreviated = not _OWN_RULES.search(opening), abbreviated
        self._waiting: deque[tuple[str, Run]] = deque()
        self._count = 0
        self._parser = pull_parser(())

    def lift(self, chunk: bytes) -> bytes:
        """The chunk with its runs taken out, and its lines numbered as before."""
        parts = _TOKEN.split(chunk)
        shapes = self._shapes(parts[1::4], parts[3::4]) if self._lifts else None
        if not shapes:
            return chunk
        before = parts[:-1:4]
        starts = [index for index, text in enumerate(before) if not index or text.strip()]
        ids = list(map(bytes.decode, parts[2::4]))
        left: list[bytes] = []
        for start, end in pairwise([*starts, len(shapes)]):
            self._count += 1
            spaces = before[start + 1 : end]
            run = shapes[start:end], ids[start:end], ["", *map(bytes.decode, spaces)]
            self._waiting.append((str(self._count), run))
            left += before[start], b"<?%b %b%d?>" % (self.target.encode(), b"".join(spaces), self._count)
        return b"".join([*left, parts[-1]])

    def claim(self, number: str) -> Run:
        """The run whose place the parser has reached."""
        while (waiting := self._waiting.popleft())[0] != number:
            pass
        return waiting[1]

    def _shapes(self, heads: list[bytes], tails: list[bytes]) -> list[Shape] | None:
        """None if any is not what it seemed, which is left for the file's own parser to judge."""
        known, stand_in = _known(self._abbreviated), b'id="%b"' % _ID.encode()
        elements = list(map(stand_in.join, zip(heads, tails, strict=True)))
        shapes = list(map(known.get, elements))
        new = self._parsed(list({element for element, shape in zip(elements, shapes, strict=True) if not shape}))
        if new is None:
            return None
        if len(known) > _SHAPES_KEPT:
            known.clear()
        known |= new
        return [shape or new[element] for element, shape in zip(elements, shapes, strict=True)]

    def _parsed(self, elements: list[bytes]) -> dict[bytes, Shape] | None:
        xml = b"".join(elements)
        try:
            self._parser.feed(b"<run>%b</run>" % xml)
            parsed = [(element.tag, dict(element.items()), element.text) for element in self._parser.close()]
        except etree.XMLSyntaxError:
            self._parser = pull_parser(())
            return None
        if b"\n" in xml or len(parsed) != len(elements) or any(id_of(each[1]) != _ID for each in parsed):
            return None
        shapes = (
            shape_of(attributes, text or "", tag[-1] == "w", self._abbreviated) for tag, attributes, text in parsed
        )
        return dict(zip(elements, shapes, strict=True))
