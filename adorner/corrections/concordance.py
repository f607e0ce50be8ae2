"""Words in their context."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import TYPE_CHECKING, NamedTuple

from adorner.corpus.records import Sentence, Token, Work

if TYPE_CHECKING:  # Applying a sheet needs its columns but no model, whose import is slow.
    from adorner.doubts import Doubt

WIDTH = 40
# The main text waits for its right context only so long, or a book of nothing but notes would be held whole.
_MOST_WAITING = 5000


class Citation(NamedTuple):
    """A token with the text on either side of it."""

    work: Work
    sentence: Sentence
    token: Token
    doubt: Doubt
    left: str
    right: str


@dataclass(slots=True)
class _Waiting:
    """A sentence whose right context is still arriving."""

    sentence: Sentence
    doubts: list[Doubt]
    text: str
    starts: list[int]
    """Where each token begins in `text`, and last where the next sentence does."""


def cite(work: Work, sentences: Iterable[tuple[Sentence, list[Doubt]]], width: int = WIDTH) -> Iterator[Citation]:
    """Every token in reading order. Context runs over sentence ends but stays in its stream, so notes keep out."""
    waiting: deque[_Waiting] = deque()
    wanting: dict[int, list[_Waiting]] = {}
    tails: dict[int, str] = {}
    for sentence, doubts in sentences:
        stream = sentence.stream
        if stream == 0:
            # Notes follow the sentence that they interrupt, so all are over when the main text goes on.
            wanting, tails = {0: wanting.get(0, [])}, {0: tails.get(0, "")}
        spellings = [token.spe + " " if token.space_after else token.spe for token in sentence.tokens]
        text = "".join(spellings).rstrip(" ") + " "
        before = tails.get(stream, "")
        entry = _Waiting(sentence, doubts, before + text, list(accumulate(map(len, spellings), initial=len(before))))
        tails[stream] = entry.text[-width - 1 :]
        for earlier in wanting.get(stream, ()):
            earlier.text += text[: width + 2]
        wanting[stream] = [each for each in (*wanting.get(stream, ()), entry) if _is_short(each, width)]
        waiting.append(entry)
        while waiting and (
            len(waiting) > _MOST_WAITING
            or waiting[0].sentence.stream not in wanting
            or not _is_short(waiting[0], width)
        ):
            yield from _citations(work, waiting.popleft(), width)
    for entry in waiting:
        yield from _citations(work, entry, width)


def _is_short(entry: _Waiting, width: int) -> bool:
    return len(entry.text) <= entry.starts[-1] + width


def _citations(work: Work, entry: _Waiting, width: int) -> Iterator[Citation]:
    text, starts = entry.text, entry.starts
    reach = width + 1
    lefts = [text[start - reach if start > reach else 0 : start].rstrip()[-width:].lstrip() for start in starts[:-1]]
    rights = [text[start : start + reach].lstrip()[:width].rstrip() for start in starts[1:]]
    fields = zip(repeat(work), repeat(entry.sentence), entry.sentence.tokens, entry.doubts, lefts, rights, strict=False)
    return map(Citation._make, fields)
