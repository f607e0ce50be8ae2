"""Finding the known words that an unseen spelling may stand for, by a beam search of weighted rewrites."""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array
from adorner.compiled import compiled
from adorner.passage import Floats, Ints
from adorner.spelling.alphabet import LETTER_E, WILDCARD

LONGEST_REWRITE = 4
LONGEST_WORD = 30
_WIDTH, _BEAM = 8, 6.5
_EXACT_WIDTH, _EXACT_BEAM = 100, 10.0
ROOM = (LONGEST_WORD + 1, _EXACT_WIDTH + 1)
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
def _bits_in(bits: int) -> int:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF


@compiled
def search(speller: Speller, word: Array, ceiling: float, exact: bool, reached: Ints, spent: Floats) -> int:
    """Leave in row 0 of `reached` the words that cost less than `ceiling`, in `spent` their costs, and count them.

    Both are work space, of shape `ROOM`: row n holds the nodes that the word's first n letters may stand for, cheapest
    first. A node's cost is that of the rewrites that led to it plus its rarity. An `exact` search only fills in
    illegible letters, and so can afford to follow many more paths.
    """
    nodes, rarity, olds, old_starts, news, costs, keep_costs = speller
    length, size = len(word), 0
    width, beam, longest = (_EXACT_WIDTH, _EXACT_BEAM, 0) if exact else (_WIDTH, _BEAM, LONGEST_REWRITE)
    if length > LONGEST_WORD:
        return 0
    reached[0, 0], spent[0, 0], spent[0, 1] = 0, rarity[0] * RARITY_STEP, np.inf
    for end in range(1, length + 1):
        limit, size, old = np.float32(ceiling), 0, 0
        # Span 0 is the letter standing for itself. It goes first because it sets the tightest limit.
        for span in range(min(longest, end) + 1):
            place = end - max(span, 1)
            letter = np.int64(word[place])
            if span == 0:
                first, last = (np.int64(1), np.int64(27)) if letter == WILDCARD else (letter, letter + 1)
            else:
                old = old << 5 | (LETTER_E if letter == WILDCARD else letter)
                first, last = np.int64(0), np.int64(len(olds) if spent[place, 0] < limit else 0)
                while last - first > 1:
                    middle = (first + last) >> 1
                    first, last = (middle, last) if olds[middle] <= old else (first, middle)
                if first == last or olds[first] != old:
                    continue
                first, last = np.int64(old_starts[first]), np.int64(old_starts[first + 1])
            for path in range(width):
                so_far, start = spent[place, path], np.int64(reached[place, path])
                if so_far > limit:
                    break
                opening = np.int64(nodes[start, LETTER_SET]) | 1
                for rewrite in range(first, last):
                    cost = so_far + (costs[rewrite] if span else keep_costs[letter])
                    if cost > limit:
                        break
                    node, new, letters = start, np.int64(news[rewrite]) if span else rewrite, opening
                    if not opening >> (new & 31) & 1:
                        continue
                    while new and letters >> (new & 31) & 1:
                        node = nodes[node, FIRST_CHILD] + _bits_in(letters & (1 << (new & 31)) - 2)
                        new, letters = new >> 5, np.int64(nodes[node, LETTER_SET])
                    if new or (end == length) != (letters == 0):
                        continue
                    cost += np.float32((np.int64(rarity[node]) - np.int64(rarity[start])) * RARITY_STEP)
                    slot = 0
                    while slot < size and reached[end, slot] != node:
                        slot += 1
                    if cost > limit or (slot < size and spent[end, slot] <= cost):
                        continue
                    size = min(size + (slot == size), width)
                    while slot and spent[end, slot - 1] > cost:
                        reached[end, slot], spent[end, slot] = reached[end, slot - 1], spent[end, slot - 1]
                        slot -= 1
                    reached[end, slot], spent[end, slot] = node, cost
                    limit = min(limit, cost + np.float32(beam), spent[end, width - 1] if size == width else limit)
        while size and spent[end, size - 1] > limit:
            size -= 1
        spent[end, size] = np.inf
    size = min(size, 2 * _WIDTH)
    for found in range(size):
        reached[0, found], spent[0, found] = nodes[reached[length, found], FIRST_CHILD], spent[length, found]
    return size
