"""Tokens as arrays, and the types that they are instances of."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, Numbering, Rows, code_points, lengths, ranges
from adorner.passage import Flags, Ints
from adorner.tagging.vocabulary import Vocabulary
from adorner.tokens.conventions import written_out
from adorner.tokens.patterns import MARKS, pieces


class Tokens(NamedTuple):
    """Spans of a passage's text, in order."""

    starts: Ints
    ends: Ints
    types: Ints
    given: Flags
    """Marked by the source, and so not to be cut or joined."""

    def at(self, places: Array) -> "Tokens":
        return Tokens(*(column[places] for column in self))

    def touching(self) -> Flags:
        """Which tokens follow the one before with no space."""
        return np.asarray(self.starts == np.roll(self.ends, 1))


@cache
def _spaces() -> Flags:
    return np.array([chr(point).isspace() for point in range(0x3002)])


class Types:
    """Tokens as transcribed, each numbered once and tied to its word in the vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.tokens = Numbering()
        self.chunks = Numbering()
        """Runs of text between spaces."""
        self._words = Rows(np.int32)
        self._chunk_spans = Rows(np.int32, 2)
        self._chunk_pieces = Rows(np.int32, 3)

    def words(self, types: Ints) -> Ints:
        if new := self.tokens.strings[len(self._words) :]:
            spellings = written_out(new, self.vocabulary.model.is_nupos)
            self._words.extend(self.vocabulary.numbers([spelling or "•" for spelling in spellings]))
        return self._words.all[types]

    def of_spans(self, text: str, starts: Array, ends: Array) -> Ints:
        spans = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return self.tokens.of([span if span.isalpha() else " ".join(span.split()) for span in spans])

    def seen(self, token: str) -> float:
        return float(self.vocabulary.seen(written_out([token], self.vocabulary.model.is_nupos))[0])

    def cut(self, text: str) -> Tokens:
        """The tokens of a text as its characters give them."""
        chunks = self.chunks.of(text.split())
        if new := self.chunks.strings[len(self._chunk_spans) :]:
            self._learn(new)
        inked = ~_spaces()[np.minimum(code_points(text), len(_spaces()) - 1)]
        chunk_starts = np.flatnonzero(inked & ~np.append(False, inked[:-1])).astype(np.int32)
        firsts, counts = self._chunk_spans.all[chunks].T
        offset, length, types = self._chunk_pieces.all[ranges(firsts, counts)].T
        starts = np.repeat(chunk_starts, counts) + offset
        return Tokens(starts, starts + length, types.copy(), np.zeros(len(types), np.bool_))

    def _learn(self, chunks: Sequence[str]) -> None:
        found = pieces(f" {' '.join(chunks)} ", lambda word: self.seen(word) >= 3)
        sizes = lengths(found)
        starts = np.cumsum(sizes) - sizes
        # A grapheme that begins with a space is a stray accent; the space is not part of it.
        spaced = np.array([piece[0] == " " for piece in found])
        chunk = np.cumsum(spaced) - 1
        bare = [piece.lstrip(" ") for piece in found]
        kept = np.flatnonzero([bool(piece.strip(MARKS)) for piece in bare])
        types = self.tokens.of([bare[place] for place in kept.tolist()])
        offset = starts + spaced - (starts[spaced] + 1)[chunk]
        counts = np.bincount(chunk[kept], minlength=len(chunks))
        self._chunk_spans.extend(np.stack([np.cumsum(counts) - counts + len(self._chunk_pieces), counts], axis=1))
        self._chunk_pieces.extend(np.stack([offset[kept], (sizes - spaced)[kept], types], axis=1))
