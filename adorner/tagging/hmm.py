"""A second-order hidden Markov model over a lattice of candidate readings: Viterbi and forward–backward."""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array, Whole
from adorner.compiled import compiled, inner
from adorner.passage import Floats, Ints

EDGE = 0
"""The state before a block's first token and after its last."""
# The first columns of `Lattice.candidates`. They differ only for a contraction: `I'll` begins as a pronoun and
# ends as a modal.
ENTER, LEAVE = 0, 1


class Transitions(NamedTuple):
    """The log weight of state c after a and b is `steps[b, c] + steps[contexts[a, b], c]`.

    Pairs with no row of their own share a row of zeros, which makes the model first-order there.
    """

    contexts: Ints
    steps: Floats


class Lattice(NamedTuple):
    """Tokens, each with a run of rows in a pool of candidates that its word type shares."""

    blocks: Ints
    """Where each block's tokens begin, and where the last ends."""
    firsts: Ints
    starts: Ints
    """Where each token's candidates begin in an array of scores, and so how many it has."""
    attributes: Ints
    """A row for each `Attribute`, and a column for each token."""
    candidates: Ints
    emissions: Floats


@inner
def _around(firsts: Ints, starts: Ints, token: int, first: Whole, last: Whole) -> tuple[int, int]:
    """A token's first candidate and how many it has. Outside the block there is one, the row of `EDGE`."""
    if first <= token < last:
        return int(firsts[token]), int(starts[token + 1] - starts[token])
    return 0, 1


@compiled
def _pair_starts(firsts: Ints, starts: Ints, first: Whole, last: Whole) -> Array:
    """Where the pairs of candidates that end at each token begin: the start, each token, then the closing edge."""
    pairs = np.zeros(last - first + 3, np.int64)
    pairs[1] = before = 1
    for token in range(first, last + 1):
        count = _around(firsts, starts, token, first, last)[1]
        pairs[token - first + 2] = pairs[token - first + 1] + before * count
        before = count
    return pairs


@compiled
def viterbi(lattice: Lattice, scores: Floats, transitions: Transitions) -> Ints:
    """Which of its candidates each token takes on the best path."""
    firsts, starts, pool = lattice.firsts, lattice.starts, lattice.candidates
    contexts, steps = transitions
    chosen = np.zeros(len(firsts), np.int32)
    for block in range(len(lattice.blocks) - 1):
        first, last = np.int64(lattice.blocks[block]), np.int64(lattice.blocks[block + 1])
        pairs = _pair_starts(firsts, starts, first, last)
        best, back = np.empty(pairs[-1]), np.empty(pairs[-1], np.int8)
        best[0] = 0
        a_row, a_count, b_row, b_count = 0, 1, 0, 1
        for token in range(first, last + 1):
            c_row, c_count = _around(firsts, starts, token, first, last)
            before, here = pairs[token - first], pairs[token - first + 1]
            for b in range(b_count):
                b_state = np.uintp(pool[b_row + b, LEAVE])
                for c in range(c_count):
                    state, top, whence = np.uintp(pool[c_row + c, ENTER]), -np.inf, 0
                    for a in range(a_count):
                        context = np.uintp(contexts[np.uintp(pool[np.uintp(a_row + a), LEAVE]), b_state])
                        score = best[np.uintp(before + a * b_count + b)] + steps[context, state]
                        top, whence = (score, a) if score > top else (top, whence)
                    own = scores[starts[token] + c] if token < last else 0
                    pair = np.uintp(here + b * c_count + c)
                    best[pair], back[pair] = top + own + steps[b_state, state], whence
            a_row, a_count, b_row, b_count = b_row, b_count, c_row, c_count
        b, c, c_count = int(np.argmax(best[pairs[-2] :])), 0, 1
        for token in range(last, first, -1):
            chosen[token - 1] = b
            b, c = int(back[pairs[token - first + 1] + b * c_count + c]), b
            c_count = _around(firsts, starts, token - 1, first, last)[1]
    return chosen


@compiled
def forward_backward(
    lattice: Lattice, first: Whole, last: Whole, scores: Floats, transitions: Transitions, shares: Floats
) -> tuple[Ints, Array]:
    """Fill `shares` with the probability of each candidate in one block; it and `scores` begin at the block.

    Returns every step that a path may take, as (state before, context, state), and its probability.
    """
    firsts, starts, pool = lattice.firsts, lattice.starts, lattice.candidates
    contexts, steps = transitions
    pairs, base = _pair_starts(firsts, starts, first, last), starts[first]
    arc_starts = np.zeros(last - first + 2, np.int64)
    for token in range(first, last + 1):
        place = token - first
        arriving = pairs[place + 1] - pairs[place]
        arc_starts[place + 1] = arc_starts[place] + arriving * _around(firsts, starts, token, first, last)[1]
    arcs, flows = np.empty((arc_starts[-1], 5), np.int32), np.empty(arc_starts[-1])
    forward, backward, scales = np.zeros(pairs[-1]), np.zeros(pairs[-1]), np.empty(last - first + 1)
    forward[0], arc = 1, 0
    a_row, a_count, b_row, b_count = 0, 1, 0, 1
    for token in range(first, last + 1):
        c_row, c_count = _around(firsts, starts, token, first, last)
        before, here, after = pairs[token - first], pairs[token - first + 1], pairs[token - first + 2]
        for a in range(a_count):
            for b in range(b_count):
                b_state = pool[b_row + b, LEAVE]
                context, source = contexts[pool[a_row + a, LEAVE], b_state], before + a * b_count + b
                for c in range(c_count):
                    state, target = pool[c_row + c, ENTER], here + b * c_count + c
                    own = scores[starts[token] - base + c] if token < last else 0
                    flows[arc] = np.exp(np.float64(own + steps[b_state, state] + steps[context, state]))
                    forward[target] += forward[source] * flows[arc]
                    arcs[arc, 0], arcs[arc, 1], arcs[arc, 2] = b_state, context, state
                    arcs[arc, 3], arcs[arc, 4] = source, target
                    arc += 1
        scales[token - first] = 1 / forward[here:after].sum()
        for pair in range(here, after):
            forward[pair] *= scales[token - first]
        a_row, a_count, b_row, b_count = b_row, b_count, c_row, c_count
    backward[pairs[-2] :] = 1
    shares[: starts[last] - base] = 0
    for place in range(last - first, -1, -1):
        for arc in range(arc_starts[place], arc_starts[place + 1]):
            onward = flows[arc] * backward[arcs[arc, 4]] * scales[place]
            backward[arcs[arc, 3]] += onward
            flows[arc] = forward[arcs[arc, 3]] * onward
        if first + place < last:
            start = starts[first + place]
            count = starts[first + place + 1] - start
            for pair in range(pairs[place + 1], pairs[place + 2]):
                shares[start - base + (pair - pairs[place + 1]) % count] += forward[pair] * backward[pair]
    return arcs, flows


@compiled
def probabilities(lattice: Lattice, scores: Floats, transitions: Transitions) -> Floats:
    """The probability of each candidate, given its whole block."""
    shares = np.empty(len(scores), np.float32)
    for block in range(len(lattice.blocks) - 1):
        first, last = np.int64(lattice.blocks[block]), np.int64(lattice.blocks[block + 1])
        start = lattice.starts[first]
        forward_backward(lattice, first, last, scores[start:], transitions, shares[start:])
    return shares
