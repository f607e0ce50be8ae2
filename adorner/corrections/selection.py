"""Which words go into a table, and in what order."""

import heapq
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any

from adorner.corpus.records import Token
from adorner.corrections.concordance import Citation
from adorner.corrections.keys import fold, matcher
from adorner.errors import UsageError
from adorner.passage import ILLEGIBLE

_CACHED_VALUES = 1 << 17

SORT_KEYS: dict[str, Callable[[Citation], Any]] = {
    "spelling": lambda citation: fold(citation.token.spe),
    "left": lambda citation: " ".join(reversed(fold(citation.left).split())),
    "right": lambda citation: fold(citation.right),
    "ending": lambda citation: fold(citation.token.spe)[::-1],
    "doubt": lambda citation: citation.doubt.confidence,
}
ORDERS = ("text", *SORT_KEYS)
Patterns = str | Sequence[str]


@dataclass(frozen=True, slots=True)
class Filter:
    """A token passes if it meets every condition given. Patterns take `*`, `?` and `[uv]`; any of several will do."""

    pos: Patterns = ()
    """Matched against a whole tag and each part of a compound one; `lem` likewise."""
    lem: Patterns = ()
    spe: Patterns = ()
    reg: Patterns = ()
    element: Patterns = ()
    unknown: bool = False
    """Only spellings that the model has not met."""
    damaged: bool = False
    """Only words with a gap in them."""
    words: bool = False
    """No punctuation."""

    def patterns(self) -> dict[str, Callable[[str], object]]:
        """For each token attribute that is restricted, a test of its folded value."""
        tests = {}
        for name in ("spe", "reg", "element", "pos", "lem"):
            if given := getattr(self, name):
                matches = matcher((given,) if isinstance(given, str) else tuple(given))
                tests[name] = _any_part(matches) if name in ("pos", "lem") else matches
        return tests


def _any_part(matches: Callable[[str], object]) -> Callable[[str], object]:
    return lambda key: matches(key) or ("|" in key and any(map(matches, key.split("|"))))


def is_damaged(token: Token) -> bool:
    return ILLEGIBLE in token.tok or "〈◊" in token.tok or "〈…" in token.tok


def passing(citations: Iterable[Citation], only: Filter) -> Iterable[Citation]:
    for name, matches in only.patterns().items():
        citations = _matching(citations, name, matches)
    if only.words or only.unknown:
        citations = (citation for citation in citations if citation.token.is_word)
    if only.unknown:
        citations = (citation for citation in citations if not citation.doubt.is_known)
    if only.damaged:
        citations = (citation for citation in citations if is_damaged(citation.token))
    return citations


def _matching(citations: Iterable[Citation], name: str, matches: Callable[[str], object]) -> Iterator[Citation]:
    value_of = attrgetter(f"token.{name}")
    passes = lru_cache(_CACHED_VALUES)(lambda value: bool(matches(fold(value))))
    return (citation for citation in citations if passes(value_of(citation)))


def most_doubtful(citations: Iterable[Citation], count: int) -> list[Citation]:
    return _lowest(citations, count, SORT_KEYS["doubt"])


def sampled(citations: Iterable[Citation], count: int, seed: int) -> list[Citation]:
    draw = random.Random(seed).random
    return _lowest(citations, count, lambda _: draw())


def _lowest(citations: Iterable[Citation], count: int, key: Callable[[Citation], float]) -> list[Citation]:
    """The words, never punctuation, that rank lowest, in text order."""
    words = enumerate(citation for citation in citations if citation.token.is_word)
    return [citation for _, citation in sorted(heapq.nsmallest(count, words, key=lambda pair: key(pair[1])))]


def ordered(citations: Iterable[Citation], order: str) -> Iterable[Citation]:
    """Ties stay in text order."""
    if order not in ORDERS:
        raise UsageError(f"there is no order called {order!r}", f"Choose from {', '.join(ORDERS)}")
    return citations if order == "text" else sorted(citations, key=SORT_KEYS[order])
