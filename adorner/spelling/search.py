"""Finding the known words that an unseen spelling may stand for, by a beam search of weighted rewrites."""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array
from adorner.compiled import compiled
from adorner.passage import Floats, Ints
from adorner.spelling.alphabet import LETTER_E, SIZE, WILDCARD

LONGEST_REWRITE = 4
LONGEST_WORD = 30
MOST_FOUND = 8
WIDTH = 24
BEAM = 7.0
# Columns of `Speller.nodes`
LETTER_SET, FIRST_CHILD = 0, 1
RARITY_STEP = 0.125


class Speller(NamedTuple):
    """A letter tree of known words, and rewrites from old letters to theirs. Costs are negative log probabilities."""

    nodes: Ints
    """The bit set of a node's letters and the number of its first child; for a leaf, 0 and the word's number."""
    rarity: Array
    """The cost of the commonest word under each node, in `RARITY_STEP`s."""
    olds: Ints
    """Sorted runs of old letters, five bits a letter, the first lowest."""
    old_starts: Ints
    news: Ints
    """What each run may stand for, cheapest first."""
    costs: Floats
    keep_costs: Floats
    """The cost of a letter standing for itself."""


@compiled
def _child(nodes: Ints, node: int, letter: int) -> int:
    letters = np.int64(nodes[node, LETTER_SET])
    if not letters >> letter & 1:
        return -1
    before = letters & ((1 << letter) - 1)
    before -= before >> 1 & 0x55555555
    before = (before & 0x33333333) + (before >> 2 & 0x33333333)
    return int(nodes[node, FIRST_CHILD] + (((before + (before >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF))


@compiled
def search(speller: Speller, word: Array, ceiling: float, reached: Ints, spent: Floats) -> int:
    """Leave in row 0 of `reached` the words that cost less than `ceiling`, in `spent` their costs, and count them.

    Both are work space, `LONGEST_WORD + 1` by `WIDTH`. A word's cost is that of its rewrites plus its rarity.
    """
    nodes, rarity, news, costs = speller.nodes, speller.rarity, speller.news, speller.costs
    length = len(word)
    if length > LONGEST_WORD:
        return 0
    sizes = np.zeros(length + 1, np.int32)
    limits = np.full(length + 1, ceiling, np.float32)
    sizes[0], reached[0, 0], spent[0, 0] = 1, 0, rarity[0] * RARITY_STEP
    for place in range(length):
        old = 0
        # Span 0 is the letter standing for itself. It goes first because it sets the tightest limit.
        for span in range(min(LONGEST_REWRITE, length - place) + 1):
            end = place + max(span, 1)
            letter = word[end - 1]
            if span == 0:
                first, last = (1, SIZE - 5) if letter == WILDCARD else (letter, letter + 1)
            else:
                old |= (LETTER_E if letter == WILDCARD else letter) << 5 * (span - 1)
                run = np.searchsorted(speller.olds, old)
                if run == len(speller.olds) or speller.olds[run] != old:
                    continue
                first, last = speller.old_starts[run], speller.old_starts[run + 1]
            for path in range(sizes[place]):
                start, so_far = reached[place, path], spent[place, path]
                if so_far > limits[place]:
                    continue
                for rewrite in range(first, last):
                    cost = so_far + (costs[rewrite] if span else speller.keep_costs[letter])
                    if cost > limits[end]:
                        break
                    node, new = start, news[rewrite] if span else rewrite
                    while new and node >= 0:
                        node, new = _child(nodes, node, new & 31), new >> 5
                    if node < 0 or (end == length) != (nodes[node, LETTER_SET] == 0):
                        continue
                    cost += (np.int64(rarity[node]) - np.int64(rarity[start])) * RARITY_STEP
                    if cost > limits[end]:
                        continue
                    slot = 0
                    while slot < sizes[end] and reached[end, slot] != node:
                        slot += 1
                    if slot == WIDTH:
                        slot = int(np.argmax(spent[end]))
                    if slot == sizes[end]:
                        sizes[end] += 1
                    elif spent[end, slot] <= cost:
                        continue
                    reached[end, slot], spent[end, slot] = node, cost
                    limits[end] = min(limits[end], cost + BEAM)
    found = 0
    while found < min(MOST_FOUND, sizes[length]):
        best = np.argmin(spent[length, : sizes[length]])
        if spent[length, best] > limits[length]:
            break
        reached[0, found], spent[0, found] = nodes[reached[length, best], FIRST_CHILD], spent[length, best]
        spent[length, best] = np.inf
        found += 1
    return found
