"""A run of tokens as a lattice: each one's candidates, and what its place in the text says of it."""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, offsets
from adorner.compiled import compiled
from adorner.passage import Flags, Ints, Kind
from adorner.tagging.features import Attribute
from adorner.tagging.hmm import Lattice
from adorner.tagging.languages import passages
from adorner.tagging.vocabulary import Vocabulary
from adorner.tokens import shapes
from adorner.tokens.shapes import CAPITAL, PUNCTUATION

_DRAMA = 2
"""The least `STYLE` of a token with speakers near it."""
_EVERY_TOKEN = slice(None)
_LINE, _SENTENCE, _BLOCK = 1, 2, 3
_REACH = 400
_SPELLING_SLOTS = 1 << 18
_PERIODS = (0.012, 0.03, 0.06, 0.12, 0.22, 0.35)
"""Shares of old spellings that part the periods, from the nineteenth century back to Caxton."""
_EARLY, _LIKELY, _COMMON = 3, 2, 8
"""The `PERIOD` from which prose is early, the `VERBAL` of a likely verb, the `EVIDENCE` of a common word."""
_USUAL_SHARE, _USUAL_WEIGHT = 0.08, 10
# What it costs to change language, in log odds: between words, after a mark, between blocks.
_SWITCH_COSTS = np.array([10.0, 7.0, 4.0], np.float32)


class Stretch(NamedTuple):
    """Tokens in whole blocks, an array element each."""

    words: Ints
    """Types in a `Vocabulary`."""
    blocks: Ints
    """Where each block begins, and where the last ends. None is empty."""
    kinds: Ints
    line_starts: Flags


def attributes_of(stretch: Stretch, vocabulary: Vocabulary, at: Array | slice = _EVERY_TOKEN) -> Ints:
    """What is known of tokens before sentences are."""
    found: Ints = vocabulary.attributes.all.take(stretch.words[at], axis=0)
    places = stretch.line_starts * np.int8(_LINE)
    places[stretch.blocks[:-1]] = _BLOCK
    found[:, Attribute.PLACE], found[:, Attribute.KIND] = places[at], stretch.kinds[at]
    return found


def lattice_of(stretch: Stretch, attributes: Ints, eos: Flags, vocabulary: Vocabulary) -> Lattice:
    """Fills in the rest of `attributes`."""
    place = attributes[:, Attribute.PLACE]
    place[1:][eos[:-1] & (place[1:] != _BLOCK)] = _SENTENCE
    shape = attributes[:, Attribute.SHAPE].copy()
    is_mark = shape == shapes.PUNCTUATION
    periods(attributes)
    habits(attributes)
    verbs_about(attributes)
    firsts, counts = vocabulary.spans.all.take(stretch.words, axis=0).T.copy()
    if vocabulary.model.facts.foreign_tags:
        boundary = np.where(place == _BLOCK, 2, np.roll(is_mark, 1))
        # `Exit Asotus` and `ha, ha, ha` are no sign of a foreign passage.
        spoken = (stretch.kinds != Kind.SPEAKER) & (stretch.kinds != Kind.STAGE)
        spelling = attributes[:, Attribute.SPELLING].copy()
        heard = spoken & (spelling != np.roll(spelling, 1)) & (spelling != np.roll(spelling, 2))
        languages = passages(vocabulary.evidence.all, stretch.words, heard, _SWITCH_COSTS[boundary])
        foreign = (
            (languages > 0) & spoken & (shape & (shapes.PUNCTUATION | shapes.SYMBOL | shapes.DIGIT | shapes.DOT) == 0)
        )
        foreign &= (shape & shapes.DAMAGED == 0) | (attributes[:, Attribute.LENGTH] > 3)
        firsts[foreign], counts[foreign] = languages[foreign], 1
    return Lattice(stretch.blocks, firsts, offsets(counts), attributes, vocabulary.pool.all, vocabulary.emissions.all)


def in_prose(stretch: Stretch, attributes: Ints) -> Flags:
    """Which tokens are in neither a play nor a block of verse."""
    is_verse = np.logical_or.reduceat(stretch.line_starts, stretch.blocks[:-1])
    return np.asarray(np.repeat(~is_verse, np.diff(stretch.blocks)) & (attributes[:, Attribute.STYLE] < _DRAMA))


@compiled
def periods(attributes: Ints) -> None:
    """Fill in `PERIOD` and `STYLE` from the tokens within reach on either side."""
    words = respelt = speakers = 0
    for here in range(-_REACH, len(attributes)):
        for other, sign in ((here + _REACH - 1, 1), (here - _REACH - 1, -1)):
            if 0 <= other < len(attributes):
                counted = sign * (attributes[other, Attribute.SHAPE.value] != PUNCTUATION)
                words, respelt = words + counted, respelt + counted * attributes[other, Attribute.RESPELT.value]
                speakers += sign * (attributes[other, Attribute.KIND.value] == Kind.SPEAKER)
        if here >= 0:
            share, period = (respelt + _USUAL_SHARE * _USUAL_WEIGHT) / (words + _USUAL_WEIGHT), 0
            for bound in _PERIODS:
                period += share > bound
            attributes[here, Attribute.PERIOD.value] = period
            attributes[here, Attribute.STYLE.value] = _DRAMA + (period > 0) if speakers else int(period >= _EARLY)


@compiled
def habits(attributes: Ints) -> None:
    """A name recurs, and has its capital even where the sentence does not ask for one."""
    uses, cases = np.zeros(_SPELLING_SLOTS, np.uint8), np.zeros(_SPELLING_SLOTS, np.uint8)
    for token in range(len(attributes)):
        slot = attributes[token, Attribute.SPELLING.value] & _SPELLING_SLOTS - 1
        uses[slot] += uses[slot] < 5
        is_inside = attributes[token, Attribute.PLACE.value] == 0
        cases[slot] |= is_inside if attributes[token, Attribute.SHAPE.value] & CAPITAL else 2
    for token in range(len(attributes)):
        slot = attributes[token, Attribute.SPELLING.value] & _SPELLING_SLOTS - 1
        attributes[token, Attribute.HABIT.value] = (uses[slot] > 1) * 4 + (uses[slot] > 4) * 8 + cases[slot]


@compiled
def verbs_about(attributes: Ints) -> None:
    """Whether `go` is an infinitive can hang on a `will` or a `to` far outside a trigram's reach."""
    verb = governor = -1
    marks_since_verb = marks_since_governor = verbs_between = 0
    for here, token in enumerate(attributes):
        if token[Attribute.PLACE.value] >= _SENTENCE:
            verb = governor = -1
        token[Attribute.VERB.value] = token[Attribute.GOVERNOR.value] = -2
        if verb >= 0:
            gap = min(here - verb, 4) + 5 * min(marks_since_verb, 2)
            token[Attribute.VERB.value] = attributes[verb, Attribute.TAG.value] * 16 + gap
        if governor >= 0:
            is_common = attributes[governor, Attribute.EVIDENCE.value] >= _COMMON
            name = attributes[governor, Attribute.TAG.value]
            name = attributes[governor, Attribute.FORM.value] >> 3 if is_common else name
            token[Attribute.GOVERNOR.value] = name * 8 + min(verbs_between, 2) + 3 * min(marks_since_governor, 1)
        if token[Attribute.VERBAL.value] >= _LIKELY:
            verb, marks_since_verb, verbs_between = here, 0, verbs_between + 1
            verb_next = here + 1 < len(attributes) and attributes[here + 1, Attribute.VERBAL.value] >= _LIKELY
            if token[Attribute.VERBAL.value] > _LIKELY or (verb_next and token[Attribute.EVIDENCE.value] >= _COMMON):
                governor, marks_since_governor, verbs_between = here, 0, 0
        if token[Attribute.SHAPE.value] == PUNCTUATION:
            marks_since_verb, marks_since_governor = marks_since_verb + 1, marks_since_governor + 1
    ahead = len(attributes) - 1
    for here in range(len(attributes) - 1, -1, -1):
        token = attributes[here]
        token[Attribute.COMING.value] = attributes[ahead, Attribute.TAG.value] * 8 + min(ahead - here, 5)
        if token[Attribute.VERBAL.value] >= _LIKELY or token[Attribute.SHAPE.value] == PUNCTUATION:
            ahead = here
