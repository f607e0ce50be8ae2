"""What stays of a token that is adorned again: its id, other people's labels, and corrections."""

import re
from collections.abc import Callable, Set
from functools import lru_cache

import numpy as np

from adorner.errors import AdornerError
from adorner.markup import syntax
from adorner.markup.arrays import Indexes
from adorner.markup.given import Element, Given
from adorner.markup.ids import legal_name
from adorner.markup.labels import Settled
from adorner.markup.layout import Layout
from adorner.markup.ledger import ADDED_ATTRIBUTES
from adorner.markup.profiles import FIELDS, LABELS, Profile
from adorner.passage import Adornment, Flags

_PIECE_NUMBER = re.compile(r"\.1$")
_LABEL_FIELDS = {name: field for name, field in FIELDS.items() if field in LABELS}
_UNCHANGED_SPELLING, _PART, _PART_AND_JOIN = map(
    int, (Settled.UNCHANGED_SPELLING, Settled.PART, Settled.PART | Settled.JOIN)
)


@lru_cache(maxsize=4096)
def _settled_by(profile: Profile, names: tuple[str, ...]) -> int:
    fields = {name: field for field, name in profile.attributes.items()} | {n: n for n in ("part", "unit", "cert")}
    return sum(Settled[fields[name].upper()].value for name in names if name in fields)


def kept_id(pieces: list[Element], profile: Profile) -> str:
    """The id of a token, or "" if it needs one."""
    first, wanted = pieces[0], profile.attributes["id"]
    part = first.get("part")
    if first.is_ours and part in ("M", "F"):
        return ""
    name = wanted if first.get(wanted) else "id" if wanted == "xml:id" else "xml:id"
    value = first.get(name) or ""
    if name == "xml:id":
        return _PIECE_NUMBER.sub("", value) if part == "I" else value
    return value if name == wanted or legal_name(value) == value else ""


@lru_cache(maxsize=4096)
def _renamed(profile: Profile, names: tuple[str, ...]) -> dict[str, str]:
    """The profile's attributes that can be filled from these, which hold the same under another name."""
    wanted = {name: profile.attributes.get(_LABEL_FIELDS.get(name, "")) for name in names}
    return {new: name for name, new in wanted.items() if new and new not in names}


def kept_attributes(element: Element, profile: Profile, source_attributes: Set[str]) -> tuple[str, int]:
    """The attributes that an element starts with, as they are written, and what they settle."""
    theirs, corrected = element.theirs, element.corrected
    if not theirs and element.is_ours:
        return "", 0
    names = tuple(theirs)
    carried = {new: theirs[name] for new, name in _renamed(profile, names).items()}
    if corrected:
        carried |= _corrections(element, profile)
    settled = _settled_by(profile, (*names, *carried))
    # In EarlyPrint's files a word with no reg is not waiting for one: it is spelt as it would be today.
    if ("lemma" in theirs and "reg" in source_attributes) or "reg" in corrected:
        settled |= _UNCHANGED_SPELLING
    if element.is_ours:
        return syntax.written(theirs | carried), settled
    settled |= _PART_AND_JOIN if "join" in source_attributes else _PART
    return syntax.written(theirs) + ADDED_ATTRIBUTES + (syntax.written(carried) if carried else ""), settled


def _corrections(element: Element, profile: Profile) -> dict[str, str]:
    corrections = {}
    for name, value in element.ours.items():
        if (field := _LABEL_FIELDS.get(name)) is None or field not in element.corrected:
            continue
        if field not in profile.attributes:
            cause = f"its {field} was corrected, and the {profile.name} profile has no place for that"
            place = f"token {kept_id([element], profile)}"
            raise AdornerError(cause, "Use the morphadorner profile, or export the file", place=place)
        corrections[name if profile.attributes[field] in element.theirs else profile.attributes[field]] = value
    return corrections


def sentence_ends(
    layout: Layout, given: Given, tokens: Indexes, adornment: Adornment, source_attributes: Set[str]
) -> tuple[Flags, Flags]:
    """Which tokens end a sentence, and which of those the source says so of with <pc unit="sentence">.

    `tokens` are the given ones. A block keeps the source's sentences if it shows any sign of having been given some.
    """
    eos, marked = adornment.eos.copy(), np.zeros_like(adornment.eos)
    if not len(eos) or not (given.tokens or given.sentence_ends):
        return eos, marked
    blocks = layout.block_of(adornment.starts)
    lasts = [pieces[-1] for pieces in given.tokens]

    def having(test: Callable[[dict[str, str]], bool]) -> Indexes:
        return tokens[[index for index, last in enumerate(lasts) if last.theirs and test(last.theirs)]]

    def followed_by(elements: list[Element]) -> Indexes:
        offsets = layout.at[[element.tag for element in elements]]
        earlier = np.searchsorted(adornment.starts, offsets) - 1
        return np.extract((earlier >= 0) & (blocks[earlier] == layout.block_of(offsets - 1)), earlier)

    marked[followed_by([element for element in given.sentence_ends if not element.is_ours])] = True
    marked[having(lambda theirs: theirs.get("unit") == "sentence")] = True
    by_source = np.union1d(np.flatnonzero(marked), having(lambda theirs: theirs.get("eos") == "1"))
    if "unit" in source_attributes or "eos" in source_attributes:
        trusted = np.append(by_source, having(lambda theirs: "eos" in theirs or "pos" in theirs))
        theirs = tokens[given.theirs]
        eos[theirs[np.isin(blocks[theirs], blocks[trusted])]] = False
    eos[by_source] = True
    followed = set(followed_by(given.sentence_ends).tolist())
    for token, last in zip(tokens.tolist(), lasts, strict=True):
        if "eos" in last.corrected:
            said = last.ours.get("eos") or last.get("eos")
            eos[token] = said == "1" if said else token in followed or last.get("unit") == "sentence"
    return eos, marked
