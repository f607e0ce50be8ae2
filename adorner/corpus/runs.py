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
from adorner.columns import picked
from adorner.corpus.known import STAYS, Known
from adorner.corpus.scanning import token_elements
from adorner.corpus.shapes import CLOSES, OPENS, Stretch
from adorner.corpus.survey import Habits
from adorner.passage import Flags

# Away from its file, an element must read the same.
_OWN_RULES = re.compile(rb"""\A[^>]*encoding\s*=\s*["'](?!utf-8)|<!DOCTYPE[^>]*\[""", re.IGNORECASE)
# Bytes are handled as Latin-1, which costs only a copy and has no character for a chunk to cut in two.
_BYTES = "latin-1"
_SPACE = " \t\r\n"
_USUAL_GAPS = np.array(["", " "], object)


class Runs:
    def __init__(self, opening: bytes, habits: Habits) -> None:
        self.target = f"run-{uuid4().hex}"
        """That of the processing instructions, which no file can hold of its own."""
        self._lifts, self._known = not _OWN_RULES.search(opening), Known(habits)
        self._waiting: deque[list[Stretch]] = deque()
        self._passed = 0

    def lift(self, chunk: bytes) -> bytes:
        """The chunk with its runs taken out, and its lines numbered as before."""
        if not (self._lifts and (found := token_elements(chunk)) and (known := self._known.shapes(found.keys))):
            return chunk
        lifted = np.flatnonzero(known[1] != STAYS)
        if not len(lifted):
            return chunk
        starts, ends, edges = found.starts[lifted], found.ends[lifted], known[1][lifted]
        shapes, ids = picked(known[0], lifted), picked(found.ids, lifted)
        gaps, opens_run = _gaps(chunk, starts, ends)
        cuts = np.flatnonzero(opens_run | (edges & OPENS > 0) | np.roll(edges & CLOSES > 0, 1))
        stretches = [(shapes[a:b], ids[a:b], gaps[a:b]) for a, b in pairwise([*cuts.tolist(), len(ids)])]
        number = self._passed + len(self._waiting)
        runs = pairwise([*np.flatnonzero(opens_run[cuts]).tolist(), len(cuts)])
        self._waiting += [stretches[first:last] for first, last in runs]
        return self._without(chunk, starts[opens_run], ends[np.roll(opens_run, -1)], number)

    def claim(self, place: str) -> list[Stretch]:
        """The run whose place the parser has reached: tokens with only white space between them."""
        number = int(place)
        while self._passed < number:
            self._waiting.popleft()
            self._passed += 1
        self._passed += 1
        return self._waiting.popleft()

    def _without(self, chunk: bytes, starts: Array, ends: Array, first_number: int) -> bytes:
        newlines = np.flatnonzero(np.frombuffer(chunk, np.uint8) == ord("\n"))
        lines = np.searchsorted(newlines, ends) - np.searchsorted(newlines, starts)
        form, numbers = f"%b<?{self.target} %b%d?>".encode(), range(first_number, first_number + len(starts))
        runs = zip([0, *ends[:-1].tolist()], starts.tolist(), lines.tolist(), numbers, strict=True)
        kept = [form % (chunk[start:end], b"\n" * count, number) for start, end, count, number in runs]
        return b"".join([*kept, chunk[ends[-1] :]])


def _gaps(chunk: bytes, starts: Array, ends: Array) -> tuple[list[str], Flags]:
    """The text before each element, and whether it opens a run."""
    firsts = np.append(0, ends[:-1])
    is_space = np.frombuffer(chunk, np.uint8)[firsts] == ord(" ")
    unusual = np.flatnonzero(starts - firsts != is_space)
    text = chunk.decode(_BYTES)
    texts = [text[start:end] for start, end in zip(firsts[unusual].tolist(), starts[unusual].tolist(), strict=True)]
    gaps, opens_run = _USUAL_GAPS[is_space.astype(np.intp)], np.zeros(len(starts), np.bool_)
    gaps[unusual], opens_run[unusual] = np.array(texts, object), [bool(text.strip(_SPACE)) for text in texts]
    opens_run[0] = True
    return gaps.tolist(), opens_run
