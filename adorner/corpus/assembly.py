"""Making tokens of token elements, and batches of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import iadd
from typing import TypeVar, cast

import numpy as np

from adorner.arrays import lengths, offsets, ranges
from adorner.columns import Column, column_of
from adorner.corpus.batches import Batch, Form
from adorner.corpus.forms import completed, transcribed
from adorner.corpus.members import Members
from adorner.corpus.records import Work
from adorner.corpus.shapes import Shape, Stretch
from adorner.corpus.spacing import JOINED, TAG, touching
from adorner.corpus.streams import Draft, Streams
from adorner.corpus.survey import Habits
from adorner.markup.transcription import transcriptions
from adorner.passage import Kind

_Item = TypeVar("_Item")


class Assembly:
    def __init__(self, habits: Habits, members: Members | None) -> None:
        self.streams = Streams()
        self.count = 0
        self.element, self.kind, self.page = "", Kind.TEXT, ""
        self._habits, self._members = habits, members
        self._work: Work | None = None
        self._drafts: list[Draft] = []
        self._drafted = self._sentences = 0

    def add(self, run: list[Stretch]) -> None:
        """Take in token elements that follow one another."""
        stream = self.streams.current
        for shapes, ids, between in run:
            first, last = shapes[0], shapes[-1]
            if first.part and first.part != "I" and stream.size:
                # A space parts the halves of "my selfe"; a newline between pieces is indentation.
                earlier = stream.stretches[-1][0]
                earlier[-1] = earlier[-1].with_piece(first, " " if between[0].replace(TAG, "") == " " else "")
            elif first.given.tok:
                if not stream.size:
                    self.streams.open_sentence(self.kind)
                if first.part:
                    ids[0] = ids[0].removesuffix(".1")
                if stream.joins_next or first.joins_left:
                    between[0] = JOINED
                placed = shapes, ids, between, self.count + 1, stream.line_opens, self.page, self.element
                stream.stretches.append(placed)
                stream.size += len(ids)
                self.count += len(ids)
                stream.line_opens = False
            stream.joins_next = last.joins_right
            if last.ends_sentence:
                self.streams.end_sentence()

    def batches(self, size: int) -> Iterator[Batch]:
        """Of the finished sentences, each batch that has come to `size` tokens or to the end of a work."""
        for draft in self.streams.finished:
            if self._members and (work := self._members.work_of(draft.stretches[0][1][0])) is not self._work:
                yield from self.remainder()
                self._work = work
            self._drafts.append(draft)
            self._drafted += draft.size
            if self._drafted >= size:
                yield from self.remainder()
        self.streams.finished.clear()

    def remainder(self) -> Iterator[Batch]:
        drafts, self._drafts, self._drafted = self._drafts, [], 0
        if drafts:
            yield self._batch(drafts)
            self._sentences += len(drafts)

    def _batch(self, drafts: Sequence[Draft]) -> Batch:
        sentences, sizes, blocks, streams, kinds = map(list, zip(*drafts, strict=True))
        shapes, ids, between, numbers, opens, *places = zip(*chain.from_iterable(sentences), strict=True)
        counts, bounds = lengths(ids), offsets(np.array(sizes))
        forms, starts_line = self._forms(column_of(_concatenated(shapes))), np.zeros(bounds[-1], np.bool_)
        starts_line[offsets(counts)[:-1]] = opens
        space_after = ~np.roll(touching(forms, column_of(_concatenated(between)), starts_line, self._habits), -1)
        space_after[bounds[1:] - 1] = True
        pages, elements = (column_of(each).repeated(counts) for each in places)
        ords = ranges(np.array(numbers), counts)
        of_tokens = _concatenated(ids), ords, forms, space_after, starts_line, pages, elements
        return Batch(*of_tokens, bounds, blocks, streams, kinds, self._work, self._sentences + 1)

    def _forms(self, shapes: Column[Shape]) -> Column[Form]:
        """Markup is transcribed far faster for many tokens at once, so it has waited until now."""
        habits = self._habits
        new = [shape for shape in shapes.values if not shape.form]
        xml = ["".join(shape.pieces) for shape in new if shape.pieces]
        toks = iter(transcriptions(xml, habits.keyed, habits.config))
        for shape in new:
            given = transcribed(shape.given, next(toks)) if shape.pieces else shape.given
            shape.form = completed(given, habits.abbreviates)
        return Column(cast("list[Form]", [shape.form for shape in shapes.values]), shapes.codes)


def _concatenated(lists: Iterable[list[_Item]]) -> list[_Item]:
    return reduce(iadd, lists, [])
