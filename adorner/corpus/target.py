"""The parser target that follows an adorned file's structure. It builds no tree, so memory stays flat."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import NamedTuple

from adorner.corpus.assembly import Assembly
from adorner.corpus.runs import Element, Runs
from adorner.corpus.shapes import Attributes, shape_of
from adorner.corpus.spacing import SPACE_ELEMENT, TAG
from adorner.corpus.survey import XML_ID, Habits, folded, id_of, local_name
from adorner.errors import AdornerError
from adorner.markup.roles import Role, Roles, Trait
from adorner.passage import Kind

_BREAKS = frozenset({"pb", "lb", "cb"})
_STRUCTURAL = frozenset({Role.HARD, Role.LINE, Role.JUMP})
# Ids are written into every export as they stand. Those of lifted tokens have none of these.
_NOT_IN_A_NAME = re.compile(r"""[\s<>&"|]""")


def _checked(name: str) -> str:
    if _NOT_IN_A_NAME.search(name):
        raise AdornerError(f"the token id {name!r} is not an XML name", "Give the token a legal id")
    return name


class _Element(NamedTuple):
    """What an element does to the reading."""

    name: str
    role: Role
    kind: Kind
    page: str | None
    raised: bool
    mark: str
    """What its start tag counts as in the text between two tokens."""
    start_tag: str


class _Word(NamedTuple):
    """An open token element, and the text before it."""

    attributes: Attributes
    in_w: bool
    between: str
    markup: list[str]


class SentenceTarget:
    def __init__(self, habits: Habits, runs: Runs, assembly: Assembly) -> None:
        self.assembly = assembly
        self._habits, self._runs, self._roles = habits, runs, Roles(habits.config)
        self._streams = self.assembly.streams
        self._described = lru_cache(maxsize=1 << 10)(self._describe)
        self._text: list[str] = []
        self.data = self._text.append
        self._word: _Word | None = None
        self._depth = 0
        """How many elements are open inside a token, or inside and including a skipped element."""
        self._before_skipped = ""
        self._gaps = self._raised = 0
        self._opened: list[tuple[_Element, str, Kind, _Word | None, int]] = []
        """Each open element, and what to go back to when it ends."""

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._depth and not self._word:
            self._depth += 1
            return
        telling = () if local_name(tag) in ("w", "pc") else [item for item in attributes.items() if item[0] != XML_ID]
        element = self._described(tag, tuple(telling))
        if element.page is not None:
            self.assembly.page = element.page or "".join(id_of(attributes).split())
        if self._word and element.role is not Role.JUMP:
            self._depth += 1
            self._keep_markup(element.start_tag)
        elif element.role is Role.TOKEN:
            self._word = _Word(attributes, element.name == "w", self._taken_text(), [])
        # MorphAdorner puts the token for a gap inside the gap's description.
        elif element.role is Role.SKIPPED and not self._gaps:
            self._depth, self._before_skipped = 1, self._taken_text()
        else:
            self._enter(element)

    def end(self, tag: str) -> None:
        word = self._word
        if self._depth:
            self._depth -= 1
            if word:
                self._keep_markup(f"</{local_name(tag)}>")
            else:
                self._text[:] = self._before_skipped, TAG
        elif word:
            self._word = None
            shape = shape_of(
                word.attributes, self._taken_text(), word.in_w, self._habits.abbreviates, "".join(word.markup)
            )
            self._add([(shape, _checked(id_of(word.attributes)), word.between)])
        else:
            self._leave()

    def pi(self, target: str, text: str | None) -> None:
        if target != self._runs.target:
            self._keep_markup(f"<?{target} {text or ''}?>")
        elif self._word:
            self._text += (space + shape.form.tok for shape, _, space in self._runs.claim(text or "", ""))
        elif not self._depth:
            self._add(self._runs.claim(text or "", self._taken_text()))

    def close(self) -> None:
        self._streams.end_block()

    def _describe(self, tag: str, attributes: tuple[tuple[str, str], ...]) -> _Element:
        name = local_name(tag)
        name = name.lower() if name.isupper() else name
        role, kind, flags = self._roles.of(name, dict(attributes))
        page = None
        if Trait.PAGE in flags:
            given = folded(dict(attributes))
            page = " ".join(next(filter(None, map(given.get, ("n", "facs", "ref"))), "").split())
        if role is Role.LINE or (name in _BREAKS and Trait.JOINS not in flags):
            mark = "\n"
        else:
            mark = SPACE_ELEMENT if name == "c" and self._habits.marks_spaces else TAG
        written = "".join(f' {key}="{escape(value)}"' for key, value in attributes if key[0] != "{")
        return _Element(name, role, kind, page, Trait.RAISED in flags, mark, f"<{local_name(tag)}{written}>")

    def _taken_text(self) -> str:
        text = "".join(self._text)
        self._text.clear()
        return text

    def _keep_markup(self, markup: str) -> None:
        if self._word and "tok" not in self._word.attributes:
            self._word.markup.append(escape(self._taken_text(), quote=False) + markup)

    def _add(self, elements: Iterable[Element]) -> None:
        if self._raised:
            elements = [(shape.raised(), name, before) for shape, name, before in elements]
        self.assembly.add(elements)

    def _enter(self, element: _Element) -> None:
        assembly, role = self.assembly, element.role
        self._opened.append((element, assembly.element, assembly.kind, self._word, self._depth))
        self._raised += element.raised
        if role in _STRUCTURAL:
            assembly.element, assembly.kind = element.name, element.kind or assembly.kind
            if role is Role.LINE:
                self._streams.current.line_opens = True
            elif role is Role.JUMP:
                self._word, self._depth = None, 0
                self._streams.interrupt(self._taken_text())
            else:
                self._streams.end_block()
                self._text.clear()
        elif role is Role.GAP:
            self._gaps += 1
        self._text.append(element.mark)

    def _leave(self) -> None:
        element, self.assembly.element, self.assembly.kind, self._word, self._depth = self._opened.pop()
        self._raised -= element.raised
        role = element.role
        if role in _STRUCTURAL:
            if role is Role.HARD:
                self._streams.end_block()
                self._text.clear()
            elif role is Role.JUMP:
                self._text[:] = self._streams.resume(), "" if self._word else TAG
            else:
                self._text.append("\n")
        else:
            self._gaps -= role is Role.GAP
            self._text.append(TAG)
