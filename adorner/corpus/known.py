"""The shapes of the token elements that have been met, each parsed once and away from its file."""

from functools import lru_cache
from itertools import repeat
from operator import attrgetter

import numpy as np
from lxml import etree

from adorner.arrays import Array
from adorner.columns import picked
from adorner.corpus.elements import Elements
from adorner.corpus.forms import Attributes, as_given
from adorner.corpus.scanning import STAND_IN, has_id, xml_of
from adorner.corpus.shapes import Shape, markup_of, shape_of
from adorner.corpus.survey import Habits, id_of, local_name
from adorner.markup.roles import Role
from adorner.sources import pull_parser

STAYS, _UNKNOWN = 4, 8
"""Further `edges`. An element stays in its file if it holds what bears on other tokens, such as a page break."""
_STAYING, _NEW = (Shape(as_given({}, "", False), edges) for edges in (STAYS, _UNKNOWN))
_SHAPES_KEPT = 1 << 17
_JUMP = Role.JUMP


class _Target:
    """A parser target for a root that holds nothing but token elements."""

    def __init__(self, elements: Elements) -> None:
        self.shapes: list[Shape] = []
        self.ids: list[str] = []
        self._elements = elements
        self._text: list[str] = []
        self.data = self._text.append
        self._attributes: Attributes = {}
        self._markup: list[str] = []
        self._depth, self._stays = 0, False

    def start(self, tag: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._depth <= 2:
            self._attributes = attributes
            return
        element = self._elements.of(tag, attributes)
        self._stays |= element.page is not None or element.role is _JUMP
        self._markup.append(markup_of(self._attributes, self._text, element.start_tag))

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._depth > 1:
            self._markup.append(markup_of(self._attributes, self._text, f"</{local_name(tag)}>"))
        elif self._depth:
            attributes, text, markup = self._attributes, self._text, self._markup
            shape = shape_of(attributes, "".join(text), tag[-1] == "w", "".join(markup))
            self.shapes.append(_STAYING if self._stays else shape)
            self.ids.append(id_of(attributes))
            text.clear()
            markup.clear()
            self._stays = False

    def pi(self, target: str, text: str | None) -> None:
        self._stays = True

    def close(self) -> None:
        pass


class Known:
    def __init__(self, habits: Habits) -> None:
        self._shapes, self._elements = _shapes_for(habits), Elements(habits)

    def shapes(self, keys: list[bytes]) -> tuple[list[Shape], Array] | None:
        """With their `edges`. None if any is not an element, which is left for the file's own parser to judge."""
        if len(self._shapes) > _SHAPES_KEPT:
            self._shapes.clear()
        shapes = list(map(self._shapes.get, keys, repeat(_NEW)))
        edges = np.frombuffer(bytearray(map(attrgetter("edges"), shapes)), np.uint8)
        places = np.flatnonzero(edges == _UNKNOWN)
        unknown = picked(keys, places)
        new = self._parsed(list(dict.fromkeys(unknown))) if unknown else {}
        if new is None:
            return None
        self._shapes.update(new)
        found = list(map(new.__getitem__, unknown))
        for place, shape in zip(places.tolist(), found, strict=True):
            shapes[place] = shape
        edges[places] = list(map(attrgetter("edges"), found))
        return shapes, edges

    def _parsed(self, keys: list[bytes]) -> dict[bytes, Shape] | None:
        target = _Target(self._elements)
        parser = pull_parser((), target=target)
        try:
            parser.feed(b"<run>%b</run>" % xml_of(keys))
            parser.close()
        except etree.XMLSyntaxError:
            return None
        if len(target.shapes) != len(keys):
            return None
        parsed = zip(keys, target.shapes, target.ids, strict=True)
        return {key: shape if name == STAND_IN * has_id(key) else _STAYING for key, shape, name in parsed}


@lru_cache(maxsize=2)
def _shapes_for(habits: Habits) -> dict[bytes, Shape]:
    return {}
