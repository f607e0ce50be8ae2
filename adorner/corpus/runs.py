"""Parsing each distinct token element once.

Nearly every element of an adorned file is a token, and but for their ids the same ones recur. Runs of them are lifted
out of the bytes before the parser sees those, and a processing instruction keeps each run's place. A run in a comment
is therefore never asked for, and whatever is not lifted is read by the parser as usual.
"""

import re
from collections import deque
from itertools import pairwise
from uuid import uuid4

import numpy as np

from adorner.arrays import Array
from adorner.corpus.catalogue import MOST_SHAPES, catalogue_for
from adorner.corpus.scanning import Found, past_white_space, token_elements
from adorner.corpus.shapes import STAYS
from adorner.corpus.stretches import BLANKS, Stretch, stretches_of
from adorner.corpus.survey import Habits
from adorner.passage import Flags

# Away from its file, an element must read the same.
_OWN_RULES = re.compile(rb"""\A[^>]*encoding\s*=\s*["'](?!utf-8)|<!DOCTYPE[^>]*\[""", re.IGNORECASE)


class Runs:
    def __init__(self, opening: bytes, habits: Habits) -> None:
        self.target = f"run-{uuid4().hex}"
        """That of the processing instructions, which no file can hold of its own."""
        self.catalogue = catalogue_for(habits)
        self._lifts, self._habits = not _OWN_RULES.search(opening), habits
        self._waiting: deque[list[Stretch]] = deque()
        self._passed = 0

    def lift(self, chunk: bytes) -> bytes:
        """The chunk with its runs taken out, and its lines numbered as before."""
        if len(self.catalogue.shapes) > MOST_SHAPES:
            catalogue_for.cache_clear()
            self.catalogue = catalogue_for(self._habits)
        found = token_elements(chunk) if self._lifts else None
        if found is None or (numbers := self.catalogue.numbers(found)) is None:
            return chunk
        lifted = np.flatnonzero(self.catalogue.marks.all.take(numbers) != STAYS)
        if not len(lifted):
            return chunk
        found, newlines = found.only(lifted), np.flatnonzero(found.codes == ord("\n"))
        blanks, opens_run = _blanks(found, newlines)
        stretches, firsts = stretches_of(self.catalogue, numbers[lifted], found, blanks, opens_run)
        number = self._passed + len(self._waiting)
        bounds = [*np.flatnonzero(opens_run[firsts]).tolist(), len(firsts)]
        self._waiting += [stretches[start:end] for start, end in pairwise(bounds)]
        starts, ends = found.starts[opens_run], found.ends[np.roll(opens_run, -1)]
        return self._without(chunk, starts, ends, _count_within(newlines, starts, ends), number)

    def claim(self, place: str) -> list[Stretch]:
        """The run whose place the parser has reached: tokens with only white space between them."""
        while True:
            self._passed += 1
            run = self._waiting.popleft()
            if self._passed > int(place):
                return run

    def _without(self, chunk: bytes, starts: Array, ends: Array, lines: Array, first_number: int) -> bytes:
        form, numbers = f"%b<?{self.target} %b%d?>".encode(), range(first_number, first_number + len(starts))
        runs = zip([0, *ends[:-1].tolist()], starts.tolist(), lines.tolist(), numbers, strict=True)
        kept = [form % (chunk[start:end], b"\n" * count, number) for start, end, count, number in runs]
        return b"".join([*kept, chunk[ends[-1] :]])


def _count_within(places: Array, starts: Array, ends: Array) -> Array:
    return np.searchsorted(places, ends) - np.searchsorted(places, starts)


def _blanks(found: Found, newlines: Array) -> tuple[Array, Flags]:
    """Which of the `BLANKS` is before each element, and whether there is more, so that it opens a run."""
    firsts = np.append(0, found.ends[:-1])
    is_space = found.codes.take(firsts) == ord(" ")
    blanks, opens_run = np.where(is_space, BLANKS.index(" "), BLANKS.index("")), np.zeros(len(firsts), np.bool_)
    others = np.flatnonzero(found.starts - firsts != is_space)
    starts, ends = firsts[others], found.starts[others]
    blanks[others] = np.where(_count_within(newlines, starts, ends), BLANKS.index("\n"), BLANKS.index("  "))
    opens_run[others], opens_run[0] = past_white_space(found.codes, starts) < ends, True
    return blanks, opens_run
