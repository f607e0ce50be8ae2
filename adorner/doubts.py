"""The model's opinion of sentences that are already tokenised: its own labels, or its doubt of theirs."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from adorner.arrays import lengths, offsets
from adorner.corpus.records import Sentence, Token
from adorner.labeller import Labeller
from adorner.passage import Passage, Reading
from adorner.tagging.lexicon import PIECE

_TOKENS_AT_ONCE = 60_000
_LABELS = attrgetter("reg", "lem", "pos")


class Doubt(NamedTuple):
    confidence: float
    """The probability of the token's standard spelling, lemma and tag together."""
    runner_up: Reading | None
    is_known: bool


def batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch: list[Sentence] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(sentence.tokens)
        if size >= _TOKENS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _blocks(sentences: list[Sentence]) -> list[list[Sentence]]:
    blocks: dict[int, list[Sentence]] = {}
    for sentence in sentences:
        blocks.setdefault(sentence.block, []).append(sentence)
    return list(blocks.values())


def passage_of(sentences: list[Sentence]) -> tuple[Passage, list[Token]]:
    """Sentences as given tokens, and those tokens in the passage's order, in which each block is whole."""
    blocks = _blocks(sentences)
    tokens = [token for block in blocks for sentence in block for token in sentence.tokens]
    sizes = offsets(np.array([sum(len(each.tokens) for each in block) for block in blocks]))
    words = [token.spe if token.tok.isascii() else _unmarked(token) for token in tokens]
    gaps = [" " if token.space_after else "" for token in tokens]
    for place, token in enumerate(tokens):
        if token.starts_line:
            gaps[place - 1] = "\n"
    for last in sizes[1:].tolist():
        gaps[last - 1] = " "
    starts = offsets(lengths(words) + lengths(gaps))[:-1]
    kinds = np.array([block[0].kind for block in blocks], np.int32)
    text = "".join(map(str.__add__, words, gaps))
    return Passage(text, starts[sizes[:-1]], kinds, given_starts=starts, given_ends=starts + lengths(words)), tokens


def _unmarked(token: Token) -> str:
    """The token with its strokes, whose reading is itself in doubt, unless a person has settled it."""
    plain = token.tok.replace("|", "").replace("+", "")
    return plain if "\u0304" in plain and "^" not in plain and "spe" not in token.corrected else token.spe


def doubts(sentences: Iterable[Sentence], labeller: Labeller) -> Iterator[tuple[Sentence, list[Doubt]]]:
    """Each sentence with a `Doubt` for each of its tokens. A word that a person has corrected is beyond doubt."""
    for batch in batches(sentences):
        passage, tokens = passage_of(batch)
        found = iter(_doubts_in(passage, tokens, labeller))
        in_blocks = {id(each): list(islice(found, len(each.tokens))) for block in _blocks(batch) for each in block}
        yield from ((sentence, in_blocks[id(sentence)]) for sentence in batch)


def _doubts_in(passage: Passage, tokens: list[Token], labeller: Labeller) -> Iterable[Doubt]:
    analysis = labeller.analyse(passage)
    if analysis is None:
        return ()
    firsts = np.searchsorted(passage.given_starts, analysis.tokens.starts)
    labels = labeller.readings.labels(map(_LABELS, tokens))[firsts]
    parted = np.flatnonzero(analysis.cuts)
    pairs = (tokens[first : first + 2] for first in firsts[parted].tolist())
    labels[parted] = labeller.readings.labels(("", a.lem + PIECE + b.lem, a.pos + PIECE + b.pos) for a, b in pairs)
    confidence, runners_up = labeller.weigh(analysis, labels)
    runners_up[parted] = -1
    whole = np.searchsorted(analysis.tokens.starts, passage.given_starts, side="right") - 1
    settled = np.array([bool(token.corrected) or not token.is_word for token in tokens])
    others = map([*labeller.readings.table, None].__getitem__, runners_up[whole].tolist())
    columns = (np.where(settled, 1.0, confidence[whole]).tolist(), others, analysis.known[whole].tolist())
    return map(Doubt._make, zip(*columns, strict=True))


def relabelled(sentences: Iterable[Sentence], labeller: Labeller) -> Iterator[tuple[Token, Reading, bool]]:
    """Each token, a block at a time, with the model's own reading of it and whether it ends a sentence."""
    for batch in batches(sentences):
        passage, tokens = passage_of(batch)
        adornment = labeller.label(passage)
        readings = map(adornment.table.__getitem__, adornment.readings.tolist())
        yield from zip(tokens, readings, adornment.eos.tolist(), strict=True)
