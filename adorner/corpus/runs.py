"""Parsing each distinct token element once.

Nearly every element of an adorned file is a token with no markup in it, and but for their ids the same ones recur.
Runs of them are lifted out of the bytes before the parser sees those, and a processing instruction keeps each run's
place. A run in a comment is therefore never asked for, and whatever is not lifted is read by the parser as usual.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from uuid import uuid4

from lxml import etree

from adorner.corpus.shapes import Shape, shape_of
from adorner.corpus.survey import id_of
from adorner.sources import pull_parser

Element = tuple[Shape, str, str]
"""A token element's shape, its id, and the text before it."""


class _Lifted(NamedTuple):
    """The token elements of one chunk."""

    number: int
    shapes: list[Shape]
    ids: list[str]
    before: list[str]


# No reader needs `ord`, which would make every element distinct.
_TOKEN = re.compile(r'(<(?:w|pc) [^>]*)id="([\w.-]++)"(?: ord="\d++")?+([^>]*+>[^<]*+</(?:w|pc)>)', re.ASCII)
# Away from its file, an element must read the same.
_OWN_RULES = re.compile(rb"""\A[^>]*encoding\s*=\s*["'](?!utf-8)|<!DOCTYPE[^>]*\[""", re.IGNORECASE)
# Bytes are handled as Latin-1, which costs only a copy and has no character for a chunk to cut in two.
_BYTES = "latin-1"
_SPACE = " \t\r\n"
_ID = "_"
_SHAPES_KEPT = 1 << 17


@cache
def _known(abbreviated: bool) -> dict[str, Shape]:
    return {}


class Runs:
    def __init__(self, opening: bytes, abbreviated: bool) -> None:
        self.target = f"run-{uuid4().hex}"
        """That of the processing instructions, which no file can hold of its own."""
        self._lifts, self._abbreviated = not _OWN_RULES.search(opening), abbreviated
        self._waiting: deque[_Lifted] = deque()
        self._count = 0
        self._parser = pull_parser(())

    def lift(self, chunk: bytes) -> bytes:
        """The chunk with its runs taken out, and its lines numbered as before."""
        parts = _TOKEN.split(chunk.decode(_BYTES))
        shapes = self._shapes(parts[1::4], parts[3::4]) if self._lifts else None
        if not shapes:
            return chunk
        self._count += 1
        before = parts[:-1:4]
        self._waiting.append(_Lifted(self._count, shapes, parts[2::4], before))
        starts = [0, *(index for index, text in enumerate(before) if text != " " and index and text.strip(_SPACE))]
        left = [
            f"{before[start]}<?{self.target} {''.join(before[start + 1 : end])}{self._count} {start} {end}?>"
            for start, end in pairwise([*starts, len(shapes)])
        ]
        return "".join([*left, parts[-1]]).encode(_BYTES)

    def claim(self, place: str, text_before: str) -> Iterator[Element]:
        """The run whose place the parser has reached: tokens with only white space between them."""
        number, start, end = map(int, place.split())
        while self._waiting[0].number != number:
            self._waiting.popleft()
        _, shapes, ids, before = self._waiting[0]
        before[start] = text_before
        return zip(shapes[start:end], ids[start:end], before[start:end])  # noqa: B905 - Equally long, and faster.

    def _shapes(self, heads: list[str], tails: list[str]) -> list[Shape] | None:
        """None if any is not what it seemed, which is left for the file's own parser to judge."""
        known, stand_in = _known(self._abbreviated), f'id="{_ID}"'
        elements = list(map(stand_in.join, zip(heads, tails, strict=True)))
        if len(known) > _SHAPES_KEPT:
            _known.cache_clear()
        new = self._parsed(list(set(elements).difference(known)))
        if new is None:
            return None
        known |= new
        return list(map(known.__getitem__, elements))

    def _parsed(self, elements: list[str]) -> dict[str, Shape] | None:
        xml = "".join(elements).encode(_BYTES)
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
