"""What stays of a token that is adorned again: its id, other people's labels, and corrections."""

import re
from collections.abc import Set
from functools import cache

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


@cache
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


def kept_attributes(element: Element, profile: Profile, source_attributes: Set[str]) -> tuple[str, int]:
    """The attributes that an element starts with, as they are written, and what they settle."""
    theirs, corrected = element.theirs, element.corrected
    if not theirs and element.is_ours:
        return "", 0
    carried = {
        profile.attributes[field]: value
        for name, value in theirs.items()
        if (field := _LABEL_FIELDS.get(name)) in profile.attributes and profile.attributes[field] not in theirs
    }
    if corrected:
        carried |= _corrections(element, profile)
    settled = _settled_by(profile, (*theirs, *carried))
    # In EarlyPrint's files a word with no reg is not waiting for one: it is spelt as it would be today.
    curated = "lemma" in theirs and "reg" in source_attributes
    if (curated or "reg" in corrected) and not settled & Settled.REG.value:
        settled |= Settled.UNCHANGED_SPELLING.value
    if not element.is_ours:
        settled |= Settled.PART.value | Settled.JOIN.value * ("join" in source_attributes)
    return syntax.written(theirs) + ADDED_ATTRIBUTES * (not element.is_ours) + syntax.written(carried), settled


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
    eos = adornment.eos.copy()
    if not len(eos) or not (given.tokens or given.sentence_ends):
        return eos, np.zeros_like(eos)
    blocks = layout.block_of(adornment.starts)
    marked, by_source, by_anyone, from_source, trusted, corrected = np.zeros((6, len(eos)), np.bool_)
    offsets = layout.at[np.array([element.tag for element in given.sentence_ends], np.intp)]
    earlier = np.searchsorted(adornment.starts, offsets) - 1
    in_block = (earlier >= 0) & (blocks[earlier] == layout.block_of(offsets - 1))
    by_anyone[earlier[in_block]] = True
    marked[earlier[in_block & np.array([not element.is_ours for element in given.sentence_ends], np.bool_)]] = True
    has_sentences = not source_attributes.isdisjoint(("unit", "eos"))
    for token, pieces in zip(tokens.tolist(), given.tokens, strict=True):
        last = pieces[-1]
        if last.theirs or not last.is_ours:
            from_source[token] = not last.is_ours
            marked[token] |= last.theirs.get("unit") == "sentence"
            by_source[token] = last.theirs.get("eos") == "1"
            trusted[token] = "eos" in last.theirs or (has_sentences and "pos" in last.theirs)
        if "eos" in last.corrected:
            corrected[token] = True
            said = last.ours.get("eos") or last.get("eos")
            by_anyone[token] = said == "1" if said else by_anyone[token] or last.get("unit") == "sentence"
    by_source |= marked
    eos &= ~(from_source & np.isin(blocks, blocks[trusted | by_source]))
    return np.where(corrected, by_anyone, eos | by_source), marked
