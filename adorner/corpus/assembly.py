"""Making tokens of token elements, and batches of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from adorner.arrays import lengths, offsets
from adorner.columns import Column, column_of
from adorner.corpus.batches import Batch, Form
from adorner.corpus.members import Members
from adorner.corpus.records import Work
from adorner.corpus.shapes import Shape
from adorner.corpus.spacing import JOINED, TAG, touching
from adorner.corpus.streams import Draft, Streams
from adorner.corpus.survey import Habits
from adorner.markup.transcription import transcriptions
from adorner.passage import Kind

_CELLS = 7
"""How many a token has in a draft: its shape, id, number, text before, whether it opens a line, page and element."""


class Assembly:
    def __init__(self, habits: Habits, members: Members | None) -> None:
        self.streams = Streams()
        self.count = 0
        self.element, self.kind, self.page = "", Kind.TEXT, ""
        self._habits, self._members = habits, members
        self._work: Work | None = None
        self._drafts: list[Draft] = []
        self._drafted = self._sentences = 0

    def add(self, elements: Iterable[tuple[Shape, str, str]]) -> None:
        """Take in token elements that follow one another, each with its id and the text before it."""
        streams, stream = self.streams, self.streams.current
        page, element, count = self.page, self.element, self.count
        cells, opens, joins = stream.cells, stream.line_opens, stream.joins_next
        for shape, name, between in elements:
            if shape.part and shape.part != "I" and cells:
                # A space parts the halves of "my selfe"; a newline between pieces is indentation.
                cells[-_CELLS].add_piece(shape, " " if between.replace(TAG, "") == " " else "")
            elif shape.has_text:
                if not cells:
                    streams.open_sentence(self.kind)
                if shape.part:
                    name = name.removesuffix(".1")
                count += 1
                between = JOINED if joins or shape.joins_left else between
                cells += (shape.own() if shape.pieces else shape, name, count, between, opens, page, element)
                opens = False
            joins = shape.joins_right
            if shape.ends_sentence:
                streams.end_sentence()
                cells = stream.cells
        self.count, stream.line_opens, stream.joins_next = count, opens, joins

    def batches(self, size: int) -> Iterator[Batch]:
        """Of the finished sentences, each batch that has come to `size` tokens or to the end of a work."""
        for draft in self.streams.finished:
            if self._members and (work := self._members.work_of(draft.cells[1])) is not self._work:
                yield from self.remainder()
                self._work = work
            self._drafts.append(draft)
            self._drafted += len(draft.cells)
            if self._drafted >= size * _CELLS:
                yield from self.remainder()
        self.streams.finished.clear()

    def remainder(self) -> Iterator[Batch]:
        drafts, self._drafts, self._drafted = self._drafts, [], 0
        if drafts:
            yield self._batch(drafts)
            self._sentences += len(drafts)

    def _batch(self, drafts: Sequence[Draft]) -> Batch:
        sentences, blocks, streams, kinds = map(list, zip(*drafts, strict=True))
        cells: list[Any] = []
        for sentence in sentences:
            cells += sentence
        shapes, ids, ords, between, opens, pages, elements = (cells[column::_CELLS] for column in range(_CELLS))
        forms, starts_line = self._forms(column_of(shapes)), np.array(bytearray(opens), np.bool_)
        bounds = offsets(lengths(sentences) // _CELLS)
        space_after = ~np.roll(touching(forms, column_of(between), starts_line, self._habits), -1)
        space_after[bounds[1:] - 1] = True
        of_tokens = ids, ords, forms, space_after, starts_line, pages, elements
        return Batch(*of_tokens, bounds, blocks, streams, kinds, self._work, self._sentences + 1)

    def _forms(self, shapes: Column[Shape]) -> Column[Form]:
        """Markup is transcribed far faster for many tokens at once, so it has waited until now."""
        habits = self._habits
        waiting = [shape for shape in shapes.values if shape.pieces]
        toks = transcriptions(["".join(shape.pieces or ()) for shape in waiting], habits.keyed, habits.config)
        for shape, tok in zip(waiting, toks, strict=True):
            shape.transcribe(tok, habits.abbreviates)
        return Column([shape.form for shape in shapes.values], shapes.codes)
