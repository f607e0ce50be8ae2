"""What the opening of an adorned file tells: its title, author and date, and how its tokens are written."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from adorner.corpus.records import Work

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_ENOUGH_TOKENS = 2000


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2].lower()


@dataclass(frozen=True, slots=True)
class Habits:
    """How the tool that wrote a file sets down its tokens."""

    marks_spaces: bool
    """Spaces are `<c>` elements, and other white space is only layout."""
    keeps_spaces: bool
    """False where a file has no white space at all between its tokens."""
    abbreviates: bool
    """MorphAdorner may leave out a lemma that equals the spelling, and the tag of a punctuation mark."""


class Survey:
    """A parser target that has seen enough once `is_done`."""

    def __init__(self) -> None:
        self._path: list[str] = []
        self._text: list[str] = []
        self._found: dict[str, str] = {}
        self._tags: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._tokens = 0

    @property
    def is_done(self) -> bool:
        return self._tokens >= _ENOUGH_TOKENS

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local_name(tag)
        if not self._path and XML_ID in attributes:
            self._found["id"] = attributes[XML_ID]
        self._path.append(name)
        if name in ("w", "pc"):
            self._tokens += 1
            self._seen.update(attributes)
            self._tags[attributes.get("pos", "")] += 1
            if "".join(self._text).isspace():
                self._seen.add("space")
        self._text.clear()

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        name = self._path.pop()
        text = "".join(self._text)
        if name == "c" and text.isspace():
            self._seen.add("<c>")
        if name in ("title", "author", "date") and not self._tokens:
            self._found.setdefault(name, text)
        self._text.clear()

    def close(self) -> None:
        pass

    def habits(self) -> Habits:
        return Habits("<c>" in self._seen, "space" in self._seen, "lem" in self._seen)

    def work(self, stem: str) -> Work:
        get = self._found.get
        tagset = (
            "nupos2" if any(re.search("_|-nn", t) for t in self._tags) else "nupos3" if "acp" in self._tags else "nupos"
        )
        return Work(get("id", stem), get("title", ""), get("author", ""), get("date", ""), "", tagset)
