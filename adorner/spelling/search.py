"""Finding the known words that an unseen spelling may stand for, by a beam search of weighted rewrites."""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, Whole
from adorner.compiled import inner
from adorner.passage import Floats, Ints
from adorner.spelling.alphabet import LETTER_E, WILDCARD

LONGEST_REWRITE = 4
LONGEST_WORD = 30
_WIDTH, _BEAM = 7, 6.0
_ALLOWANCE, _ALLOWANCE_A_LETTER = 6.0, 1.0
"""The most that rewrites may cost on the way. Without it the search is slowest where there is nothing to find."""
_EXACT_WIDTH, _EXACT_BEAM = 100, 10.0
ROOM = (LONGEST_WORD + 1, _EXACT_WIDTH + 1)
# Columns of `Speller.nodes`
LETTER_SET, ONWARD = 0, 1
RARITY_STEP = 0.125


class Speller(NamedTuple):
    """A letter tree of known words, and rewrites from old letters to theirs. Costs are negative log probabilities."""

    nodes: Ints
    """The bit set of a node's letters; then, times 256, the number of its first child (for a leaf, of its word) plus
    its rarity: the cost of the commonest word under it, in `RARITY_STEP`s. So a step reads one cache line."""
    olds: Ints
    """Sorted runs of old letters, five bits a letter, the first lowest."""
    old_starts: Ints
    news: Ints
    """What each run may stand for, cheapest first."""
    costs: Floats
    keep_costs: Floats
    """The cost of a letter standing for itself."""


@inner
def _bits_in(bits: Whole) -> Whole:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF


@inner
def _rewrites_of(olds: Ints, old_starts: Ints, old: Whole) -> tuple[Whole, Whole]:
    first, last = 0, len(olds)
    while last - first > 1:
        middle = (first + last) >> 1
        first, last = (middle, last) if olds[np.uintp(middle)] <= old else (first, middle)
    if first == last or olds[first] != old:
        return 0, 0
    return np.int64(old_starts[first]), np.int64(old_starts[first + 1])


@inner
def _walk(nodes: Ints, node: Whole, new: Whole) -> Whole:
    """The node that some letters lead to, or -1."""
    while new:
        letters = np.int64(nodes[np.uintp(node), LETTER_SET])
        if not letters >> (new & 31) & 1:
            return -1
        node, new = (nodes[np.uintp(node), ONWARD] >> 8) + _bits_in(letters & (1 << (new & 31)) - 2), new >> 5
    return node


@inner
def _offer(reached: Ints, spent: Floats, row: int, size: int, node: Whole, cost: float) -> int:
    """Put a node in its place in a row, unless it is there already at less cost. Returns the row's new size."""
    slot = 0
    while slot < size and reached[row, slot] != node:
        slot += 1
    if slot < size and spent[row, slot] <= cost:
        return size
    size += slot == size
    while slot and spent[row, slot - 1] > cost:
        reached[row, slot], spent[row, slot] = reached[row, slot - 1], spent[row, slot - 1]
        slot -= 1
    reached[row, slot], spent[row, slot] = node, cost
    return size


@inner
def search(speller: Speller, word: Array, ceiling: float, exact: bool, reached: Ints, spent: Floats) -> int:
    """Leave in row 0 of `reached` the words that cost less than `ceiling`, in `spent` their costs, and count them.

    Both are work space, of shape `ROOM`: row n holds the nodes that the word's first n letters may stand for, cheapest
    first. A node's cost is that of the rewrites that led to it plus its rarity. An `exact` search only fills in
    illegible letters, and so can afford to follow many more paths.
    """
    nodes, olds, old_starts, news, costs, keep_costs = speller
    length, size = len(word), 0
    width, beam, longest = (_EXACT_WIDTH, _EXACT_BEAM, 0) if exact else (_WIDTH, _BEAM, LONGEST_REWRITE)
    if length > LONGEST_WORD:
        return 0
    reached[0, 0], spent[0, 0], spent[0, 1] = 0, (nodes[0, ONWARD] & 255) * RARITY_STEP, np.inf
    for end in range(1, length + 1):
        limit, size, old = ceiling, 0, np.int64(0)
        allowance = _ALLOWANCE + _ALLOWANCE_A_LETTER * end
        # Span 0 is the letter standing for itself. It goes first because it sets the tightest limit.
        for span in range(min(longest, end) + 1):
            place = end - max(span, 1)
            letter = np.int64(word[place])
            if span:
                old = old << 5 | (LETTER_E if letter == WILDCARD else letter)
                first, last = _rewrites_of(olds, old_starts, old) if spent[place, 0] < limit else (0, 0)
            else:
                first, last = (1, 27) if letter == WILDCARD else (letter, letter + 1)
            for path in range(width if first < last else 0):
                if spent[place, path] > limit:
                    break
                start = np.int64(reached[place, path])
                rarity, opening = (nodes[start, ONWARD] & 255) * RARITY_STEP, np.int64(nodes[start, LETTER_SET]) | 1
                so_far = spent[place, path] - rarity
                for rewrite in range(np.uintp(first), np.uintp(last)):
                    cost = so_far + (costs[rewrite] if span else keep_costs[letter])
                    if cost > min(limit - rarity, allowance):
                        break
                    new = np.int64(news[rewrite]) if span else np.int64(rewrite)
                    node = _walk(nodes, start, new) if opening >> (new & 31) & 1 else -1
                    if node < 0 or (end == length) != (nodes[np.uintp(node), LETTER_SET] == 0):
                        continue
                    cost += (nodes[np.uintp(node), ONWARD] & 255) * RARITY_STEP
                    if cost <= limit:
                        size = min(_offer(reached, spent, end, size, node, cost), width)
                        limit = min(limit, cost + beam, spent[end, width - 1] if size == width else limit)
        while size and spent[end, size - 1] > limit + 1e-4:
            size -= 1
        spent[end, size] = np.inf
    size = min(size, 2 * _WIDTH)
    for found in range(size):
        reached[0, found], spent[0, found] = nodes[reached[length, found], ONWARD] >> 8, spent[length, found]
    return size
