"""Tokens as arrays, and the types that they are instances of."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, Numbering, Rows, code_points, from_code_points, lengths, ranges
from adorner.compiled import compiled
from adorner.passage import Flags, Ints
from adorner.tagging.vocabulary import LIKE, Vocabulary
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
        return Tokens._make(column[places] for column in self)

    def touching(self) -> Flags:
        """Which tokens follow the one before with no space."""
        return np.asarray(self.starts == np.roll(self.ends, 1))


@cache
def _spaces() -> Flags:
    return np.array([chr(point).isspace() for point in range(0x3002)])


@compiled
def number_chunks(text: Ints, spaces: Flags, table: Array, known: int) -> tuple[Ints, Ints, Ints]:
    """Each chunk's number and start, and the spans of those that `table` lacked. It must be under half full.

    A slot holds a chunk's number beneath 40 bits of its hash; other bits of the hash choose the slot.
    """
    numbers, starts = np.empty(len(text) // 2 + 1, np.int32), np.empty(len(text) // 2 + 1, np.int32)
    new, count, added, start, mixed = np.empty((len(numbers), 2), np.int32), 0, 0, 0, np.int64(0)
    for place in range(len(text) + 1):
        if place < len(text) and not spaces[np.uintp(min(text[place], len(spaces) - 1))]:
            mixed = (mixed ^ mixed >> 29 & 0x7FFFFFFFF ^ text[place] + 1) * 0x5851F42D4C957F2D
            continue
        if place > start:
            mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * 0x5851F42D4C957F2D
            slot, mark = (mixed ^ mixed >> 40) & len(table) - 1, mixed >> 24 | 1
            while table[slot] and table[slot] >> 24 != mark:
                slot = (slot + 1) & len(table) - 1
            if not table[slot]:
                table[slot], new[added, 0], new[added, 1] = mark << 24 | known + added, start, place
                added += 1
            numbers[count], starts[count] = table[slot] & 0xFFFFFF, start
            count += 1
        start, mixed = place + 1, np.int64(0)
    return numbers[:count], starts[:count], new[:added]


def _parted(points: Ints, starts: Array, ends: Array, parting: int) -> Ints:
    """Some spans of a text, each followed by one parting character."""
    sizes = ends - starts + 1
    spans: Ints = points.take(ranges(starts, sizes), mode="clip")
    spans[np.cumsum(sizes) - 1] = parting
    return spans


class Types:
    """Tokens as transcribed, each numbered once and tied to its word in the vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.tokens = Numbering()
        self._words = Rows(np.int32)
        self._forget_chunks(0)

    def _forget_chunks(self, room: int) -> None:
        """A chunk is a run of text between spaces. Each distinct one is cut into tokens once."""
        self._chunk_table = np.zeros(1 << max(room.bit_length(), 20), np.int64)
        self._chunk_spans, self._chunk_pieces = Rows(np.int32, 2), Rows(np.int32, 3)

    def words(self, types: Ints) -> Ints:
        if new := self.tokens.strings[len(self._words) :]:
            spellings = written_out(new, self.vocabulary.model.is_nupos)
            self._words.extend(self.vocabulary.numbers([spelling or "•" for spelling in spellings]))
        return self._words.all.take(types)

    def of_spans(self, text: str, starts: Array, ends: Array) -> Ints:
        """Only the distinct ones are made into strings. Each is hashed with the next character, so none is empty."""
        points = _parted(code_points(text), starts, ends + 1, -1) + 1
        table = np.zeros(2 << len(starts).bit_length(), np.int64)
        numbers, places, new = number_chunks(points, np.array([True, False]), table, 0)
        firsts = np.searchsorted(places, new[:, 0])
        spans = [text[start:end] for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)]
        return self.tokens.of([span if span.isalpha() else " ".join(span.split()) for span in spans]).take(numbers)

    def tied(self, tokens: Ints, places: Array, tie: str, words: Iterable[str]) -> Ints:
        """The tokens' types, with each at `places` tied to a word by `LIKE` or `NAMED`, in place of any earlier tie."""
        strings, changed = self.tokens.strings, tokens.copy()
        pairs = zip(tokens[places].tolist(), words, strict=True)
        changed[places] = self.tokens.of([strings[token].partition(LIKE)[0] + tie + word for token, word in pairs])
        return changed

    def seen(self, token: str) -> float:
        return float(self.vocabulary.seen(written_out([token], self.vocabulary.model.is_nupos))[0])

    def cut(self, text: str) -> Tokens:
        """The tokens of a text as its characters give them."""
        if 2 * len(self._chunk_spans) + len(text) >= len(self._chunk_table):
            self._forget_chunks(4 * len(text))
        points = code_points(text)
        chunks, chunk_starts, new = number_chunks(points, _spaces(), self._chunk_table, len(self._chunk_spans))
        if len(new):
            self._learn(" " + from_code_points(_parted(points, new[:, 0], new[:, 1], ord(" "))))
        firsts, counts = self._chunk_spans.all.take(chunks, axis=0).T
        offset, length, types = self._chunk_pieces.all.take(ranges(firsts, counts), axis=0).T
        starts = np.repeat(chunk_starts, counts) + offset
        return Tokens(starts, starts + length, types.copy(), np.zeros(len(types), np.bool_))

    def _learn(self, text: str) -> None:
        """`text` has the chunks with a space on either side of each."""
        found = pieces(text, lambda word: self.seen(word) >= 3)
        sizes = lengths(found)
        starts = np.cumsum(sizes) - sizes
        # A grapheme that begins with a space is a stray accent; the space is not part of it.
        points = code_points(text)
        spaced = points[starts] == ord(" ")
        chunk = np.cumsum(spaced) - 1
        is_ink = ~np.isin(points, code_points(f" {MARKS}"))
        kept = np.flatnonzero(np.logical_or.reduceat(is_ink, starts))
        for place in kept[spaced[kept]].tolist():
            found[place] = found[place][1:]
        types = self.tokens.of(list(map(found.__getitem__, kept.tolist())))
        offset = starts + spaced - (starts[spaced] + 1)[chunk]
        counts = np.bincount(chunk[kept], minlength=chunk[-1])
        self._chunk_spans.extend(np.stack([np.cumsum(counts) - counts + len(self._chunk_pieces), counts], axis=1))
        self._chunk_pieces.extend(np.stack([offset[kept], (sizes - spaced)[kept], types], axis=1))
