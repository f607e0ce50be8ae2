"""The tokens that a window already has, whether from the source or from an earlier adorning."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from adorner.arrays import offsets, ranges
from adorner.markup import syntax
from adorner.markup.arrays import Indexes
from adorner.markup.layout import SPACE, Layout, is_blank
from adorner.markup.ledger import ADDED_ATTRIBUTES, ADDED_ELEMENT
from adorner.markup.profiles import CORRECTED, FIELDS, RELABELLED
from adorner.markup.roles import Role
from adorner.passage import Flags

_OURS = {*FIELDS, "part", "unit", "cert"}
_LASTING = ("id", "xml:id", "part", "unit")
"""All that is wanted again of what we wrote, unless a person has corrected it."""


@dataclass(slots=True)
class Element:
    """One <w> or <pc>."""

    tag: int
    name: str
    is_ours: bool
    theirs: dict[str, str]
    """The attributes that adorning did not write."""
    ours: dict[str, str]
    corrected: tuple[str, ...]

    def get(self, name: str) -> str | None:
        return self.theirs.get(name) or self.ours.get(name)

    @property
    def is_word(self) -> bool:
        return self.name[-1] in "wW"


@lru_cache(maxsize=4096)
def _not_ours(names: tuple[str, ...]) -> list[str]:
    """What others have put on an element of ours."""
    return [name for name in names if name not in _OURS and not name.startswith("xmlns")]


def _element(tag: int, text: str, all_ours: bool) -> Element:
    is_ours = all_ours or ADDED_ELEMENT in text
    shape, theirs = syntax.parse(text)
    ours: dict[str, str] = {}
    if is_ours:
        ours = theirs
        theirs = {name: ours.pop(name) for name in _not_ours(shape.attributes)}
    elif ADDED_ATTRIBUTES in text:
        count = text.count('"', 0, text.index(ADDED_ATTRIBUTES)) // 2
        ours = {name: theirs.pop(name) for name in shape.attributes[count:]}
    corrected: tuple[str, ...] = ()
    if "resp" in theirs:
        corrected = tuple(word.removeprefix(CORRECTED) for word in theirs["resp"].split() if word.startswith(CORRECTED))
    elif ours:
        ours = {name: ours[name] for name in _LASTING if name in ours}
    return Element(tag, shape.name, is_ours, theirs, ours, corrected)


def _disown_labels(element: Element) -> None:
    """Count another's labels as ours, which are made afresh unless a person has corrected them."""
    ends_sentence = element.theirs.get("unit") == "sentence"
    for name in list(element.theirs):
        if name in RELABELLED or (name == "unit" and ends_sentence):
            element.ours[name] = element.theirs.pop(name)


@dataclass
class Given:
    tokens: list[list[Element]] = field(default_factory=list)
    """The pieces of each, in the order of the passage."""
    sentence_ends: list[Element] = field(default_factory=list)
    """The empty elements that mark one."""
    removed: list[int] = field(default_factory=list)
    """The start tags of the elements that are ours, which are all written anew."""

    @cached_property
    def theirs(self) -> Flags:
        """Which tokens came with the source."""
        return np.array([not pieces[0].is_ours for pieces in self.tokens], np.bool_)

    @cached_property
    def _first_and_last_tags(self) -> list[Indexes]:
        return [np.array([pieces[end].tag for pieces in self.tokens], np.intp) for end in (0, -1)]

    def spans(self, layout: Layout) -> tuple[Indexes, Indexes]:
        first, last = self._first_and_last_tags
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
    starts, ends = (values[given.theirs] for values in given.spans(layout))
    placeholders = ranges(*layout.marks_of(gaps))
    loose = ~is_blank(layout.codes)
    loose[ranges(starts, ends - starts)] = loose[placeholders] = False
    tokenised = np.setdiff1d(layout.block_of(starts), layout.block_of(np.flatnonzero(loose)))
    layout.codes[placeholders[np.isin(layout.block_of(placeholders), tokenised)]] = SPACE


def _space(layout: Layout, given: Given) -> None:
    """Indentation between tokens is no space where the source says they join, nor is its absence a join."""
    starts, ends = given.spans(layout)
    starts, ends = starts[1:], ends[:-1]
    theirs = given.theirs[1:] & given.theirs[:-1]
    left = np.array([pieces[0].theirs.get("join") in ("left", "both") for pieces in given.tokens[1:]], np.bool_)
    right = np.array([pieces[-1].theirs.get("join") in ("right", "both") for pieces in given.tokens[:-1]], np.bool_)
    joined = (left | right) & theirs
    touching = (ends == starts) & ~joined
    parted = starts[touching & (np.isin(starts, layout.seams()) | _parted_in_source(layout, given, touching & theirs))]
    dropped = _indentation(layout, given, ends[joined], starts[joined])
    layout.drop(dropped)
    layout.part(parted - np.searchsorted(dropped, parted))


def _parted_in_source(layout: Layout, given: Given, touching: Flags) -> Flags:
    """Which touching tokens of the source are two words all the same."""
    outline, parted = layout.outline, np.zeros(len(touching), np.bool_)
    pairs = [pair for pair in np.flatnonzero(touching).tolist() if given.tokens[pair + 1][0].is_word]
    # No text has so many contractions: this one was written with no white space between its tokens.
    compact = len(pairs) > max(2, int(given.theirs.sum()) // 2)
    for pair in pairs:
        one, other = given.tokens[pair][-1], given.tokens[pair + 1][0]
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
