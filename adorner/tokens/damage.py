"""Mending a damaged name from the passage itself: `D•mitilla` is in no word list, but `Domitilla` is on the page."""

import numpy as np

from adorner.arrays import Array, code_points, lengths
from adorner.passage import ILLEGIBLE, Ints
from adorner.tagging.features import Attribute
from adorner.tagging.lexicon import VERBATIM
from adorner.tagging.vocabulary import LIKE
from adorner.tokens import shapes
from adorner.tokens.types import Types

_WELL_KNOWN = 6
"""The `Attribute.EVIDENCE` from which the lexicon can find a word without help."""
_FEWEST_LETTERS = 2


def with_likenesses(tokens: Ints, types: Types) -> Ints:
    """The tokens' types, with each damaged one whose commonest fit in the passage is a rare word tied to that word."""
    vocabulary, words = types.vocabulary, types.words(tokens)
    counts = np.bincount(words)
    present = np.flatnonzero(counts)
    shape, evidence, tag = vocabulary.attributes.all[present][:, [Attribute.SHAPE, Attribute.EVIDENCE, Attribute.TAG]].T
    is_damaged = shape & (shapes.DAMAGED | shapes.SYMBOL) == shapes.DAMAGED
    if not is_damaged.any():
        return tokens
    is_rare = (evidence < _WELL_KNOWN) | (vocabulary.model.lexicon.tag_traits[tag] & VERBATIM > 0)
    order = np.flatnonzero(shape & (shapes.DAMAGED | shapes.APOSTROPHE | shapes.PUNCTUATION) == 0)
    order = order[np.argsort(-counts[present[order]], kind="stable")]
    whole, damaged = vocabulary.spellings(present[order]), vocabulary.spellings(present[is_damaged])
    fits = _first_fits(damaged, whole)
    likenesses = {
        word: whole[fit]
        for word, spelling, fit in zip(present[is_damaged].tolist(), damaged, fits.tolist(), strict=True)
        if fit >= 0 and is_rare[order[fit]] and sum(map(str.isalpha, spelling)) >= _FEWEST_LETTERS
    }
    places, strings, mended = np.flatnonzero(np.isin(words, list(likenesses))), types.tokens.strings, tokens.copy()
    pairs = zip(tokens[places].tolist(), words[places].tolist(), strict=True)
    mended[places] = types.tokens.of([strings[token] + LIKE + likenesses[word] for token, word in pairs])
    return mended


def _first_fits(damaged: list[str], whole: list[str]) -> Array:
    """For each damaged spelling, the place of the first whole one that has its legible letters, or -1."""
    fits, damaged_sizes, whole_sizes = np.full(len(damaged), -1), lengths(damaged), lengths(whole)
    damaged_points, whole_points = code_points("".join(damaged)), code_points("".join(whole))
    for size in np.intersect1d(damaged_sizes, whole_sizes).tolist():
        patterns = damaged_points[np.repeat(damaged_sizes == size, damaged_sizes)].reshape(-1, size)
        words = whole_points[np.repeat(whole_sizes == size, whole_sizes)].reshape(-1, size).T.copy()
        places = np.flatnonzero(whole_sizes == size)
        for number, pattern in zip(np.flatnonzero(damaged_sizes == size).tolist(), patterns, strict=True):
            legible = pattern != ord(ILLEGIBLE)
            fitting = (words[legible] == pattern[legible, None]).all(axis=0)
            fits[number] = places[fitting.argmax()] if fitting.any() else -1
    return fits
