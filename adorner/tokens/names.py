"""Names told by their titles. Caxton's `syr bors` is no spelling of `boars`, and `Mr. Long` no adjective."""

from functools import cache

import numpy as np

from adorner.arrays import Array
from adorner.passage import Ints
from adorner.resources import table
from adorner.tagging.features import Attribute
from adorner.tagging.vocabulary import LIKE, NAMED
from adorner.tokens import shapes
from adorner.tokens.types import Types

_UNKNOWN, _RARE, _COMMON = 3, 6, 8
"""Degrees of `Attribute.EVIDENCE`."""
_OPEN_CLASSES = ("j", "vv")


@cache
def _titles(kind: str) -> Ints:
    return shapes.affixes(dict(map(tuple, table("titles.tsv")))[kind].split())[:, shapes.WHOLE]


def with_names(tokens: Ints, blocks: Ints, types: Types) -> Ints:
    """The tokens' types, with those of titled names changed for ones that can only be names."""
    words, vocabulary = types.words(tokens), types.vocabulary
    places = np.union1d(_strange(words, blocks, types), _capitalised(words, blocks, types))
    if not len(places):
        return tokens
    strings, renamed = types.tokens.strings, tokens.copy()
    pairs = zip(tokens[places].tolist(), vocabulary.spellings(words[places]), strict=True)
    renamed[places] = types.tokens.of([strings[token].partition(LIKE)[0] + NAMED + each for token, each in pairs])
    return renamed


def _after(kind: str, words: Ints, blocks: Ints, types: Types) -> Array:
    """The places of the plain words that follow a title in its block."""
    attributes = types.vocabulary.attributes.all
    is_title = np.isin(attributes[:, Attribute.FORM], _titles(kind))
    places = np.setdiff1d(np.flatnonzero(is_title.take(words[:-1])) + 1, blocks)
    following = attributes[words[places]]
    return places[(following[:, Attribute.SHAPE] <= shapes.CAPITAL) & (following[:, Attribute.LENGTH] > 2)]


def _strange(words: Ints, blocks: Ints, types: Types) -> Array:
    found, times = np.unique(words[_after("strange", words, blocks, types)], return_counts=True)
    shape, evidence = types.vocabulary.attributes.all[found][:, [Attribute.SHAPE, Attribute.EVIDENCE]].T
    is_new = ~types.vocabulary.known.all[found] & ((shape == shapes.CAPITAL) | (evidence <= _UNKNOWN))
    is_strange = is_new | (times > 1) & (evidence <= _RARE)
    if not is_strange.any():
        return found[:0]
    return np.flatnonzero(np.isin(words, found[is_strange & (2 * times >= np.bincount(words)[found])]))


def _capitalised(words: Ints, blocks: Ints, types: Types) -> Array:
    places, tags = _after("capitalised", words, blocks, types), types.vocabulary.model.facts.tags
    columns = types.vocabulary.attributes.all[words[places]][:, [Attribute.SHAPE, Attribute.EVIDENCE, Attribute.TAG]]
    is_name = [
        shape == shapes.CAPITAL
        and not tags[tag].startswith("n")
        and (evidence < _COMMON or (tags[tag].startswith(_OPEN_CLASSES) and ":" not in tags[tag]))
        for shape, evidence, tag in columns.tolist()
    ]
    return places[np.array(is_name, np.bool_)]
