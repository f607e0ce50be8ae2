"""The candidate readings of a spelling, in order of fallback.

1. `SEEN`: readings the spelling has had.
2. `BORROWED`: readings of its standard forms, or of the known words that the search takes it for.
3. `GUESSED`: its likeliest standard form with a tag guessed from the ending.
4. `OWN`: a word new to the model, spelt as it stands, with a guessed tag.
"""

from typing import NamedTuple

import numpy as np

from adorner.arrays import Array
from adorner.compiled import compiled
from adorner.passage import Floats, Ints
from adorner.spelling.search import ROOM, Speller, search
from adorner.tagging.guesser import guess
from adorner.tagging.lexicon import PROPER, VERBATIM, Guesser, Lexicon
from adorner.tokens.shapes import ALL_CAPITALS, CAPITAL, DAMAGED

SEEN, BORROWED, GUESSED, OWN, COMPOSED = range(5)
# Columns of a proposal. An `OWN` one has the entry -1.
ENTRY, TAG, VARIANT, ORIGIN = range(4)
MOST_CANDIDATES = 10
COMMONEST = 12.0
"""The log weight of a word whose rarity is 0."""
FLATTENING = 0.75
"""A common word's spellings are mostly known already, so it draws unseen ones only by this power of its count."""

_FAINTEST = 0.0025
_ROOM = 256
_FORM_WEIGHT = 1.5
"""How many sightings of a spelling count as much as all that is known of its standard form."""
_SEARCH_BELOW = 2.5
_SEARCH_WEIGHT = 0.4


class Variants(NamedTuple):
    """The spellings that some words may stand for, a row each; most words have one."""

    starts: Ints
    """Where each word's rows begin."""
    numbers: Ints
    """In the lexicon, or -1."""
    shapes: Ints
    endings: Ints
    novelty: Floats
    """How often such a spelling would turn up as a word in its own right."""
    searchable: Array
    letters: Array
    letter_starts: Ints


@compiled
def _add(pool: Ints, weights: Floats, size: int, entry: int, tag: int, variant: int, origin: int, weight: float) -> int:
    for row in range(size):
        if pool[row, ENTRY] == entry and pool[row, TAG] == tag:
            if weight > weights[row]:
                pool[row, VARIANT] = variant
            weights[row] += weight
            return size
    if size == _ROOM or weight <= 0:
        return size
    pool[size, ENTRY], pool[size, TAG], pool[size, VARIANT], pool[size, ORIGIN] = entry, tag, variant, origin
    weights[size] = weight
    return size + 1


@compiled
def _add_spelling(
    lexicon: Lexicon,
    spelling: int,
    lower: float,
    upper: float,
    pool: Ints,
    weights: Floats,
    size: int,
    variant: int,
    origin: int,
    weight: float,
) -> int:
    """Share `weight` among the readings of a known spelling and those of its standard forms."""
    counts, totals = lexicon.use_counts, lexicon.entry_counts
    first, last = lexicon.use_starts[spelling], lexicon.use_starts[spelling + 1]
    seen = 0.0
    for use in range(first, last):
        seen += lower * counts[use, 0] + upper * counts[use, 1]
    unit = weight / (seen + _FORM_WEIGHT)
    for use in range(first, last):
        entry = lexicon.use_entries[use]
        count = lower * counts[use, 0] + upper * counts[use, 1]
        size = _add(pool, weights, size, entry, lexicon.entry_tags[entry], variant, origin, unit * count)
    # The row past the last is the spelling as a standard form itself.
    for use in range(first, last + 1):
        form = lexicon.entry_forms[lexicon.use_entries[use]] if use < last else spelling
        share = ((lower * counts[use, 0] + upper * counts[use, 1]) if use < last else 0.2) / (seen + 0.2)
        if share < 0.01:
            continue
        total = 1e-9
        for entry in range(lexicon.form_starts[form], lexicon.form_starts[form + 1]):
            total += lower * totals[entry, 0] + upper * totals[entry, 1]
        for entry in range(lexicon.form_starts[form], lexicon.form_starts[form + 1]):
            part = unit * _FORM_WEIGHT * share * (lower * totals[entry, 0] + upper * totals[entry, 1]) / total
            size = _add(pool, weights, size, entry, lexicon.entry_tags[entry], variant, BORROWED, part)
    return size


@compiled
def propose(
    lexicon: Lexicon, guesser: Guesser, speller: Speller, variants: Variants
) -> tuple[Ints, Floats, Ints, Floats]:
    """Proposals, likeliest first; their probabilities; where each word's begin; and how often each word is expected."""
    words = len(variants.starts) - 1
    proposals = np.empty((words * MOST_CANDIDATES, ORIGIN + 1), np.int32)
    shares = np.empty(words * MOST_CANDIDATES, np.float32)
    starts, expected = np.zeros(words + 1, np.int32), np.zeros(words, np.float32)
    pool, weights = np.empty((_ROOM, ORIGIN + 1), np.int32), np.empty(_ROOM, np.float32)
    reached, spent = np.empty(ROOM, np.int32), np.empty(ROOM, np.float32)
    guesses = np.empty(len(lexicon.tag_traits), np.float32)
    for word in range(words):
        size = np.int64(0)
        for row in range(variants.starts[word], variants.starts[word + 1]):
            variant, spelling, shape = row - variants.starts[word], variants.numbers[row], variants.shapes[row]
            lower = 0.3 if shape & (CAPITAL | ALL_CAPITALS) == CAPITAL else 1.0
            upper = 1.0 if shape & CAPITAL else 0.1
            seen = as_word = as_form = 0.0
            if spelling >= 0:
                for use in range(lexicon.use_starts[spelling], lexicon.use_starts[spelling + 1]):
                    count = lower * lexicon.use_counts[use, 0] + upper * lexicon.use_counts[use, 1]
                    traits = lexicon.tag_traits[lexicon.entry_tags[lexicon.use_entries[use]]]
                    seen += count
                    as_word += 0 if traits & VERBATIM and not (traits & PROPER and shape & CAPITAL) else count
                for entry in range(lexicon.form_starts[spelling], lexicon.form_starts[spelling + 1]):
                    as_form += lower * lexicon.entry_counts[entry, 0] + upper * lexicon.entry_counts[entry, 1]
            known = seen if seen > 0 else min(as_form, 1.0)
            new = rest = np.float64(variants.novelty[row])
            found, power = 0, 1.0
            if variants.searchable[row] and as_word < _SEARCH_BELOW:
                letters = variants.letters[variants.letter_starts[row] : variants.letter_starts[row + 1]]
                ceiling = COMMONEST + 2.5 - np.log(max(new, known * 0.1))
                for exact in (True, False):
                    if not found and (shape & DAMAGED or not exact):
                        found, power = (
                            search(speller, letters, ceiling, exact, reached, spent),
                            1 / FLATTENING if exact else 1.0,
                        )
            for each in range(found):
                spent[0, each] = np.exp(power * (COMMONEST - spent[0, each])) if reached[0, each] != spelling else 0
                rest += spent[0, each]
            scale = max(1.0, min(_SEARCH_WEIGHT, known) * 0.1 / rest) if found else 1.0
            before = size
            if known > 0:
                size = _add_spelling(lexicon, spelling, lower, upper, pool, weights, size, variant, SEEN, known)
            for each in range(found):
                weight = spent[0, each] * scale
                size = _add_spelling(
                    lexicon, reached[0, each], lower, upper, pool, weights, size, variant, BORROWED, weight
                )
            expected[word] += known + rest
            best, unsure = -1, 0.0
            if size > before:
                best = pool[before + np.argmax(weights[before:size]), ENTRY]
                form = lexicon.entry_forms[best]
                sightings = lexicon.entry_counts[lexicon.form_starts[form] : lexicon.form_starts[form + 1]].sum()
                unsure = (known + (rest - new) * scale) * 0.5 / (sightings + 2)
            as_name = (known + (rest - new) * scale) * 0.3 / (seen + 2) if shape & CAPITAL else 0.0
            floor = 0.5 * _FAINTEST * (weights[:size].max() if size else 0.0)
            if new * scale + unsure + as_name < floor:
                continue
            guess(guesser, variants.endings[row], guesses)
            for tag in range(len(guesses)):
                if guesses[tag] < 0.003:
                    continue
                traits = lexicon.tag_traits[tag]
                own = new * scale + (unsure if traits & VERBATIM else 0) + (as_name if traits & PROPER else 0)
                same = -1
                if best >= 0:
                    form = lexicon.entry_forms[best]
                    for entry in range(lexicon.form_starts[form], lexicon.form_starts[form + 1]):
                        if lexicon.entry_tags[entry] == tag and lexicon.entry_counts[entry].sum() > 0:
                            same = entry
                    borrowed = 0.0 if traits & VERBATIM else unsure
                    if form == spelling and (same >= 0 or not traits & VERBATIM):
                        borrowed, own = max(borrowed, own), 0.0
                    entry = best if same < 0 else same
                    size = _add(pool, weights, size, entry, tag, variant, GUESSED, borrowed * guesses[tag])
                size = _add(pool, weights, size, -1, tag, variant, OWN, own * guesses[tag])
        total, kept = weights[:size].sum(), starts[word]
        while kept - starts[word] < min(size, MOST_CANDIDATES):
            best = np.argmax(weights[:size])
            if kept > starts[word] and weights[best] < _FAINTEST * total:
                break
            for column in range(ORIGIN + 1):
                proposals[kept, column] = pool[best, column]
            shares[kept], weights[best] = weights[best] / total, -1
            kept += 1
        starts[word + 1] = kept
    return proposals[: starts[words]], shares[: starts[words]], starts, expected
