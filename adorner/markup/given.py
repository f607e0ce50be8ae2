"""The tokens that a window already has, whether from the source or from an earlier adorning."""

from dataclasses import dataclass, field

import numpy as np

from adorner.arrays import offsets, ranges
from adorner.markup import syntax
from adorner.markup.arrays import Indexes
from adorner.markup.layout import SPACE, Layout, is_blank
from adorner.markup.ledger import ADDED_ATTRIBUTES, ADDED_ELEMENT
from adorner.markup.profiles import CORRECTED, FIELDS, RELABELLED
from adorner.markup.roles import Role

_OURS = {*FIELDS, "part", "unit", "cert"}


@dataclass(slots=True)
class Element:
    """One <w> or <pc>."""

    tag: int
    name: str
    is_ours: bool
    theirs: dict[str, str]
    """The attributes that adorning did not write."""
    ours: dict[str, str]
    corrected: list[str]

    def get(self, name: str) -> str | None:
        return self.theirs.get(name) or self.ours.get(name)

    @property
    def is_word(self) -> bool:
        return self.name[-1] in "wW"


def _element(tag: int, text: str, all_ours: bool) -> Element:
    is_ours = all_ours or ADDED_ELEMENT in text
    if is_ours:
        ours = syntax.attributes_of(text)
        theirs = {name: ours.pop(name) for name in sorted(ours.keys() - _OURS) if not name.startswith("xmlns")}
    else:
        theirs, ours = map(syntax.attributes_of, text.partition(ADDED_ATTRIBUTES)[::2])
    resp = theirs.get("resp", "").split()
    corrected = [word.removeprefix(CORRECTED) for word in resp if word.startswith(CORRECTED)] if resp else resp
    return Element(tag, syntax.qualified_name(text), is_ours, theirs, ours, corrected)


def _disown_labels(element: Element) -> None:
    """Count another's labels as ours, which are made afresh unless a person has corrected them."""
    ends_sentence = element.theirs.get("unit") == "sentence"
    for name in list(element.theirs):
        if name in RELABELLED or (name == "unit" and ends_sentence):
            element.ours[name] = element.theirs.pop(name)


@dataclass(slots=True)
class Given:
    tokens: list[list[Element]] = field(default_factory=list)
    """The pieces of each, in the order of the passage."""
    sentence_ends: list[Element] = field(default_factory=list)
    """The empty elements that mark one."""
    removed: list[int] = field(default_factory=list)
    """The start tags of the elements that are ours, which are all written anew."""

    def spans(self, layout: Layout) -> tuple[Indexes, Indexes]:
        first = np.array([pieces[0].tag for pieces in self.tokens], np.intp)
        last = np.array([pieces[-1].tag for pieces in self.tokens], np.intp)
        return _trimmed(layout, first, last) if self.tokens else (first, last)


def _trimmed(layout: Layout, first: Indexes, last: Indexes) -> tuple[Indexes, Indexes]:
    """From each first element to its last, less white space; an end is not past its start if that is all."""
    solid = np.concatenate([[-1], np.flatnonzero(~is_blank(layout.codes)), [len(layout.codes)]])
    starts, ends = layout.at[first], layout.at[layout.outline.closer[last]]
    return solid[np.searchsorted(solid, starts)], solid[np.searchsorted(solid, ends) - 1] + 1


def read_given(layout: Layout, all_ours: bool, relabel: bool) -> Given:
    """Also spaces `layout` so that the pieces of a contraction touch and other words do not."""
    outline, given = layout.outline, Given()
    marked = (outline.role == Role.TOKEN) & (outline.step >= 0) & (outline.tags.ends > outline.tags.starts)
    tags = layout.order[marked[layout.order]]
    if not len(tags):
        return given
    starts, ends = _trimmed(layout, tags, tags)
    blocks = layout.block_of(layout.at[tags] - 1).tolist()
    unfinished_in = None
    for tag, text, filled, block in zip(
        tags.tolist(), outline.tags.strings(tags), (ends > starts).tolist(), blocks, strict=True
    ):
        element = _element(tag, text, all_ours)
        if relabel:
            _disown_labels(element)
        if filled:
            part = element.get("part")
            if part in ("M", "F") and unfinished_in == block and given.tokens[-1][0].is_ours == element.is_ours:
                given.tokens[-1].append(element)
            else:
                given.tokens.append([element])
            unfinished_in = block if part in ("I", "M") else None
        elif element.get("unit") == "sentence":
            given.sentence_ends.append(element)
            element.is_ours |= relabel
        if element.is_ours:
            given.removed.append(tag)
    _pass_over_loose_gaps(layout, given)
    _space(layout, given)
    return given


def _pass_over_loose_gaps(layout: Layout, given: Given) -> None:
    """Where the source marked all the tokens of a block and left out a gap, the gap is no token."""
    outline = layout.outline
    gaps = np.flatnonzero((outline.role == Role.GAP) & (outline.step >= 0) & ~outline.in_token)
    if not len(gaps):
        return
    theirs = np.array([not pieces[0].is_ours for pieces in given.tokens], np.bool_)
    starts, ends = (values[theirs] for values in given.spans(layout))
    placeholders = ranges(*layout.marks_of(gaps))
    loose = ~is_blank(layout.codes)
    loose[ranges(starts, ends - starts)] = loose[placeholders] = False
    tokenised = np.setdiff1d(layout.block_of(starts), layout.block_of(np.flatnonzero(loose)))
    layout.codes[placeholders[np.isin(layout.block_of(placeholders), tokenised)]] = SPACE


def _space(layout: Layout, given: Given) -> None:
    """Indentation between tokens is no space where the source says they join, nor is its absence a join."""
    starts, ends = given.spans(layout)
    joins = [pieces[0].theirs.get("join") for pieces in given.tokens]
    joined = np.array([join in ("left", "both") for join in joins[1:]], np.bool_)
    joined |= np.array([pieces[-1].theirs.get("join") in ("right", "both") for pieces in given.tokens[:-1]], np.bool_)
    touching = (ends[:-1] == starts[1:]) & ~joined
    parted = touching & (np.isin(starts[1:], layout.seams()) | _parted_in_source(layout, given, touching))
    dropped = _indentation(layout, given, ends[:-1][joined], starts[1:][joined])
    layout.drop(dropped)
    layout.part(starts[1:][parted] - np.searchsorted(dropped, starts[1:][parted]))


def _parted_in_source(layout: Layout, given: Given, touching: Indexes) -> Indexes:
    """Which touching tokens of the source are two words all the same."""
    outline, parted = layout.outline, np.zeros(len(touching), np.bool_)
    pairs = {pair: (given.tokens[pair][-1], given.tokens[pair + 1][0]) for pair in np.flatnonzero(touching).tolist()}
    pairs = {pair: (one, other) for pair, (one, other) in pairs.items() if other.is_word and not other.is_ours}
    # No text has so many contractions: this one was written with no white space between its tokens.
    compact = len(pairs) > max(2, len(touching) // 2)
    for pair, (one, other) in pairs.items():
        between = outline.tags.text[outline.tags.ends[outline.closer[one.tag]] : outline.tags.starts[other.tag]]
        parted[pair] = compact or "\n" in between
    return parted


def _indentation(layout: Layout, given: Given, ends: Indexes, starts: Indexes) -> Indexes:
    """The white space from these ends to these starts, and between the pieces of the source's tokens."""
    split = [pieces for pieces in given.tokens if len(pieces) > 1 and not pieces[0].is_ours]
    earlier = np.array([piece.tag for pieces in split for piece in pieces[:-1]], np.intp)
    later = np.array([piece.tag for pieces in split for piece in pieces[1:]], np.intp)
    ends = np.append(ends, layout.at[layout.outline.closer[earlier]])
    starts = np.append(starts, layout.at[later])
    spaces = offsets(layout.codes == SPACE)
    blank = spaces[starts] - spaces[ends] == starts - ends
    return np.unique(ranges(ends[blank], (starts - ends)[blank]))
