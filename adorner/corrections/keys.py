"""Keys for sorting and searching that are blind to accents, long s and letter case."""

import fnmatch
import re
from collections.abc import Callable
from functools import lru_cache

from unidecode import unidecode

from adorner.passage import ILLEGIBLE


def fold(text: str) -> str:
    """`Vnderſtōd` gives `vnderstod`. A lost letter stays one, since unidecode would make a wildcard of it."""
    if text.isascii():
        return text.lower()
    return ILLEGIBLE.join([unidecode(part, errors="preserve") for part in text.split(ILLEGIBLE)]).lower()


@lru_cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], object]:
    """A test of whether a folded key fits any of some shell-style patterns (`*`, `?`, `[uv]`)."""
    # A lone question mark is a token and a tag in its own right.
    keys = ["[?]" if pattern == "?" else fold(pattern.strip()) for pattern in patterns]
    return re.compile("|".join(map(fnmatch.translate, keys))).match
