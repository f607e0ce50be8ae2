"""What a stop does: whether a dot belongs to its word, and whether a mark ends its sentence."""

from bisect import bisect_right
from collections.abc import Container
from functools import cache
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, distinct, offsets
from adorner.passage import Flags, Ints
from adorner.resources import table
from adorner.tagging.context import Stretch
from adorner.tagging.features import Attribute, Key, Weights, score
from adorner.tagging.hmm import Lattice
from adorner.tagging.lexicon import PROPER, key_of
from adorner.tagging.vocabulary import Vocabulary
from adorner.tokens import shapes

LONGEST_SENTENCE = 200
"""In tokens. A longer run is cut at its strongest marks, since early prose can go for pages without a stop."""
_SHORTEST_CUT = 12
_STOPS = ".?!:;—…▪·"
_OPENERS, _CLOSERS, _EITHER = "([{“‘«‹„`", ")]}”’»›", "\"'"
_PILCROWS, _VIRGULE = "¶§❧☞", "/"
_STRENGTH = {".": 5, "?": 5, "!": 5, ":": 4, ";": 4, "▪": 3, "·": 3, "—": 2, _VIRGULE: 2, ",": 1}

_NO_YES = np.zeros((3, max(Key) + 1), np.int32)
_NO_YES[2, Key.TAG] = 1


class Questions(NamedTuple):
    """Yes-or-no questions about some tokens, as a lattice, so that they are scored and trained as tags are."""

    lattice: Lattice
    sites: Array
    """Their places in the lattice."""

    def answers(self, weights: Weights) -> Flags:
        scores, no = score(self.lattice, weights), self.lattice.starts[self.sites]
        return np.asarray(scores[no + 1] > scores[no])


def _questions(attributes: Ints, blocks: Ints, sites: Array) -> Questions:
    counts = np.ones(len(attributes), np.int32)
    counts[sites] = 2
    firsts = np.ones(len(attributes), np.int32)
    return Questions(Lattice(blocks, firsts, offsets(counts), attributes, _NO_YES, np.zeros(3, np.float32)), sites)


@cache
def listed_abbreviations() -> frozenset[str]:
    return frozenset(word for _, words in table("abbreviations.tsv") for word in words.split())


def dot_questions(
    stretch: Stretch, attributes: Ints, sites: Array, vocabulary: Vocabulary, abbreviations: Container[str]
) -> tuple[Questions, Flags]:
    """Does each word at `sites` own the dot after it? Also gives those that do whatever the context."""
    words, which = np.unique(stretch.words[sites], return_inverse=True)
    spellings = vocabulary.spellings(words)
    dotted, bare = vocabulary.seen([f"{spelling}." for spelling in spellings]), vocabulary.seen(spellings)
    odds = np.searchsorted([0.01, 0.1, 0.5, 2, 10], dotted / (bare + 0.1)) + 1
    attributes[sites, Attribute.ABBREVIATED] = np.where(dotted > 0, odds, 0)[which]
    attributes[sites, Attribute.HABIT] = _in_full(stretch, attributes, sites, spellings, vocabulary)[which]
    listed = np.array([key_of(each) in abbreviations or each[1:2] == "." for each in spellings], np.bool_)
    if vocabulary.model.is_nupos:
        shape = vocabulary.attributes.all[words, Attribute.SHAPE]
        # `I.` and `di.` may well be words; `xi.` and `viij.` are not.
        unlike_word = np.array([len(each) > 1 for each in spellings], np.bool_) & (bare < 50 * dotted + 100)
        listed |= (shape & shapes.DIGIT > 0) | (shape & shapes.ROMAN > 0) & unlike_word
    return _questions(attributes, stretch.blocks, sites), listed[which]


def _in_full(stretch: Stretch, attributes: Ints, sites: Array, spellings: list[str], vocabulary: Vocabulary) -> Array:
    """`Ball.` is an abbreviation if the passage has a `Ballio`, and less likely one if it has `Ball` with no dot."""
    named = attributes[:, Attribute.SHAPE] & shapes.CAPITAL > 0
    undotted = named.copy()
    undotted[sites] = False
    names = [*sorted(set(map(str.lower, vocabulary.spellings(distinct(stretch.words[named]))))), ""]
    bare = set(map(str.lower, vocabulary.spellings(distinct(stretch.words[undotted]))))
    found = []
    for key in map(str.lower, spellings):
        place = bisect_right(names, key, hi=len(names) - 1)
        place += place + 1 < len(names) and names[place] in (f"{key}s", f"{key}'s")
        found.append(names[place].startswith(key) + 2 * (key in bare))
    return np.array(found, np.int32)


class Ends(NamedTuple):
    questions: Questions
    last_tokens: Array
    """For each question, the token that would end the sentence: the stop, or a bracket or quote that closes it."""
    marks: Array
    """Each token's first character if it is punctuation, else ""."""


def end_questions(stretch: Stretch, attributes: Ints, touching: Flags, vocabulary: Vocabulary) -> Ends:
    """`touching` says which tokens have no space before them, which tells a straight quote that closes."""
    shape = attributes[:, Attribute.SHAPE]
    at = np.flatnonzero(shape == shapes.PUNCTUATION)
    words, which = np.unique(stretch.words[at], return_inverse=True)
    marks = np.zeros(len(shape), "U1")
    marks[at] = np.array(vocabulary.spellings(words), "U1")[which]

    def among(characters: str) -> Flags:
        found = np.zeros(len(marks), np.bool_)
        found[at] = np.isin(marks[at], list(characters))
        return found

    closes = among(_CLOSERS) | among(_EITHER) & touching
    kept = ~(closes | among(_OPENERS + _EITHER))
    kept[stretch.blocks[:-1]], closes[stretch.blocks[:-1]] = True, False
    stops = np.flatnonzero(kept & (among(_STOPS) | (shape & shapes.DOT > 0)))
    open_places = np.append(np.flatnonzero(~closes), len(closes))
    last_tokens = open_places[np.searchsorted(open_places, stops, side="right")] - 1
    places, bare = offsets(kept), attributes[kept]
    bare[places[stops], Attribute.COMING] = last_tokens > stops
    return Ends(_questions(bare, places[stretch.blocks], places[stops]), last_tokens, marks)


def sentence_ends(stretch: Stretch, attributes: Ints, ends: Ends, vocabulary: Vocabulary) -> Flags:
    model, marks = vocabulary.model, ends.marks
    eos = np.zeros(len(marks), np.bool_)
    eos[ends.last_tokens[ends.questions.answers(model.ends)]] = True
    is_name = model.lexicon.tag_traits[attributes[:, Attribute.TAG]] & PROPER > 0
    capital_next = np.roll((attributes[:, Attribute.SHAPE] & shapes.CAPITAL > 0) & ~is_name, -1)
    capital_next &= np.roll(attributes[:, Attribute.LENGTH], -1) > 1
    is_pilcrow = np.isin(marks, list(_PILCROWS))
    eos |= (marks == _VIRGULE) & capital_next | np.roll(is_pilcrow, -1) & capital_next[np.roll(np.arange(len(eos)), -1)]
    eos &= ~is_pilcrow
    eos[stretch.blocks[1:] - 1] = True
    last = np.flatnonzero(eos)
    first = np.append(0, last[:-1] + 1)
    long = last - first >= LONGEST_SENTENCE
    for start, end in zip(first[long].tolist(), (last[long] + 1).tolist(), strict=True):
        strength = np.array([_STRENGTH.get(mark, 0) for mark in marks[start:end].tolist()])
        _cut(eos[start:end], strength * 2 + 3 * capital_next[start:end] * (strength > 0))
    return eos


def _cut(eos: Flags, strength: Array) -> None:
    """From the left, at the strongest mark within reach, and the last of those."""
    start = 0
    while len(eos) - start > LONGEST_SENTENCE:
        end = min(start + LONGEST_SENTENCE, len(eos) - _SHORTEST_CUT)
        start = end - int(np.argmax(strength[start + _SHORTEST_CUT : end][::-1]))
        eos[start - 1] = True
