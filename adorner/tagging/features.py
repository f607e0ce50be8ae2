"""Scoring candidates by hashed features of the words around them."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, Whole
from adorner.compiled import compiled, inner
from adorner.passage import Floats, Ints
from adorner.tagging.hmm import LEAVE, Lattice


class Attribute(IntEnum):
    """Columns of `Lattice.attributes`. Stored models name them by number, so new ones go at the end."""

    NOTHING = 0
    SPELLING = auto()
    FORM = auto()
    """The likeliest standard spelling, so that context looks the same in every period."""
    TAG = auto()
    """The likeliest tag, out of context."""
    TAGS = auto()
    """The likely tags."""
    SHAPE = auto()
    EVIDENCE = auto()
    """How often the spelling has been seen, or how sure the search is of it."""
    SUFFIX1 = auto()
    SUFFIX2 = auto()
    SUFFIX3 = auto()
    SUFFIX4 = auto()
    PREFIX2 = auto()
    PREFIX3 = auto()
    LENGTH = auto()
    LANGUAGE = auto()
    KIN = LANGUAGE
    """Outside NUPOS no foreign passages are sought, and the column holds the word's `kinship`."""
    RESPELT = auto()
    VERBAL = auto()
    """How likely it is to be a verb, from 0 to 3."""
    # Those below depend on where the token stands.
    PLACE = auto()
    """First in its block, sentence or verse line, or none of these."""
    KIND = auto()
    PERIOD = auto()
    """How old the spelling round about is."""
    HABIT = auto()
    """How often the passage uses the word, and whether always with a capital."""
    VERB = auto()
    """The last likely verb before it in the sentence."""
    GOVERNOR = auto()
    """The last word before it that is surely a verb, or `to`, and what lies between."""
    COMING = auto()
    """How far off the next likely verb or mark is, and which."""
    ABBREVIATED = auto()
    """How often the word has been seen with a dot of its own."""
    STYLE = auto()
    """Drama or not, and in earlier or later spelling."""


class Key(IntEnum):
    """Columns of `Lattice.candidates`: what about a candidate a feature is paired with."""

    TAG = LEAVE + 1
    FORM = auto()
    FORM_TAG = auto()
    RANK = auto()
    """Its probability out of context, and which fallback proposed it."""
    ORIGIN = auto()
    """Which fallback proposed it, and whether it changes the spelling."""
    ORIGIN_TAG = auto()


SLOTS = 3


class Weights(NamedTuple):
    """A row of `templates` is a `Key`, then `SLOTS` pairs of `Attribute` and offset from the token."""

    templates: Ints
    values: Array
    unit: Floats
    """What 1 in `values` is worth; stored models keep a byte a weight."""


class Hasher(NamedTuple):
    """Work space for one token's features."""

    window: Ints
    """The attributes of the token and its neighbours, end to end; -1 for those outside its block."""
    places: Array
    """Where in `window` each template's slots are. Unsigned, which spares Numba a test for negative indexes."""
    hashes: Array


@compiled
def hasher_for(templates: Ints, width: int) -> Hasher:
    reach, places = 0, np.empty((len(templates), SLOTS), np.uint32)
    for feature, slot in np.ndindex(len(templates), SLOTS):
        reach = max(reach, abs(templates[feature, 2 + 2 * slot]))
    for feature, slot in np.ndindex(len(templates), SLOTS):
        column, offset = templates[feature, 1 + 2 * slot], templates[feature, 2 + 2 * slot]
        places[feature, slot] = (reach + offset) * width + column
    return Hasher(np.empty((2 * reach + 1, width), np.int32).reshape(-1), places, np.empty(len(templates), np.int64))


@inner
def hash_features(attributes: Ints, token: int, first: Whole, last: Whole, hasher: Hasher) -> None:
    window, places, hashes = hasher
    width = attributes.shape[1]
    origin = (token - len(window) // width // 2) * width
    begin, end = max(first * width - origin, 0), min(last * width - origin, len(window))
    flat = attributes.reshape(-1)
    if end - begin < len(window):
        window[:] = -1
    for place in range(np.uintp(begin), np.uintp(end)):
        window[place] = flat[np.uintp(origin + np.int64(place))]
    for feature in range(np.uintp(len(places))):
        mixed = np.int64(feature) + 1
        for slot in range(SLOTS):
            mixed = (mixed ^ window[places[feature, slot]]) * 0x5851F42D4C957F2D
        hashes[feature] = mixed >> 32


@inner
def score_block(lattice: Lattice, first: Whole, last: Whole, weights: Weights, hasher: Hasher, scores: Floats) -> None:
    """Fill `scores`, which begins at the block. A key is added to the hash so that rival tags share a cache line."""
    templates, values, unit = weights
    _, firsts, starts, attributes, pool, emissions = lattice
    hashes, mask, base, of_tag = hasher.hashes, len(values) - 1, starts[first], 0
    # Most features ask for the tag, and stand first, so they get a tighter loop.
    while of_tag < len(templates) and templates[of_tag, 0] == Key.TAG:
        of_tag += 1
    for token in range(first, last):
        start, count = starts[token] - base, starts[token + 1] - starts[token]
        if count == 1:
            scores[start] = 0
            continue
        hash_features(attributes, token, first, last, hasher)
        for each in range(count):
            row, total = np.uintp(firsts[token] + each), values[0] - values[0]
            for feature in range(np.uintp(of_tag)):
                total += values[np.uintp((hashes[feature] + pool[row, Key.TAG.value]) & mask)]
            for feature in range(np.uintp(of_tag), np.uintp(len(templates))):
                total += values[np.uintp((hashes[feature] + pool[row, np.uintp(templates[feature, 0])]) & mask)]
            scores[start + each] = emissions[row] + total * unit[0]


@compiled
def score(lattice: Lattice, weights: Weights) -> Floats:
    """The log weight of every candidate of every token."""
    scores = np.empty(lattice.starts[-1], np.float32)
    hasher = hasher_for(weights.templates, lattice.attributes.shape[1])
    for block in range(len(lattice.blocks) - 1):
        first, last = np.int64(lattice.blocks[block]), np.int64(lattice.blocks[block + 1])
        score_block(lattice, first, last, weights, hasher, scores[lattice.starts[first] :])
    return scores
