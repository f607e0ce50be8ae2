"""The elements to be written in a window: new ones around pieces of text, and the source's own."""

from dataclasses import dataclass

import numpy as np

from adorner.markup.arrays import Indexes, rank_in_run, run_starts
from adorner.markup.given import Element, Given
from adorner.markup.layout import Layout
from adorner.markup.pieces import Wrapper, barred_from_pc
from adorner.markup.profiles import Profile
from adorner.markup.roles import Role
from adorner.markup.windows import Window
from adorner.passage import Adornment, Flags


@dataclass(frozen=True, slots=True)
class Places:
    """An item for each element: first the new ones, then the source's. Offsets are in the window's XML."""

    token: Indexes
    opens: Indexes
    opened: Indexes
    """The end of the source's start tag; for a new element, the same as `opens`."""
    closed: Indexes
    is_pc: Flags
    sources: list[Element]
    removed: Indexes
    """The tags of an earlier adorning."""

    @property
    def is_new(self) -> Flags:
        return self.opened <= self.opens

    @property
    def is_last(self) -> Flags:
        return run_starts(self.token[::-1])[::-1]

    @property
    def piece(self) -> Indexes:
        """Counted from 1, or 0 for a whole token."""
        rank = rank_in_run(self.token)
        return np.where((rank == 0) & self.is_last, 0, rank + 1)


def place(
    window: Window,
    layout: Layout,
    given: Given,
    tokens: Indexes,
    adornment: Adornment,
    is_word: Flags,
    profile: Profile,
) -> Places:
    """`tokens` are the given ones."""
    outline, starts, ends = window.outline, adornment.starts, adornment.ends
    theirs = [
        (token, element)
        for token, pieces in zip(tokens.tolist(), given.tokens, strict=True)
        for element in pieces
        if not element.is_ours
    ]
    their_tokens = np.array([token for token, _ in theirs], np.intp)
    their_tags = np.array([element.tag for _, element in theirs], np.intp)
    new = np.delete(np.arange(len(starts)), their_tokens)
    is_pc = ~is_word & (profile.punctuation == "pc")
    is_pc[barred_from_pc(layout, starts, ends)] = False

    removed = np.zeros(len(outline.step), np.bool_)
    removed[given.removed] = removed[outline.closer[given.removed]] = True
    unfinished = (outline.tags.starts < window.start) | (outline.step > 0) & ~outline.is_closed
    cut = unfinished | (outline.role == Role.GAP) & profile.gap_is_piece
    pieces = Wrapper(layout, removed, cut).pieces(starts[new], ends[new], is_pc[new])
    return Places(
        np.append(new[pieces.token], their_tokens),
        np.append(pieces.starts, outline.tags.starts[their_tags]),
        np.append(pieces.starts, outline.tags.ends[their_tags]),
        np.append(pieces.ends, outline.tags.ends[outline.closer[their_tags]]),
        np.append(is_pc[new[pieces.token]], np.array([not element.is_word for _, element in theirs], np.bool_)),
        [element for _, element in theirs],
        np.flatnonzero(removed),
    )
