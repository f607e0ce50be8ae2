"""The readings that tokens have been given, as strings, each worked out once."""

from collections.abc import Iterable

import numpy as np

from adorner.arrays import Array, Rows
from adorner.passage import Ints, Reading
from adorner.spelling.standardiser import with_capitals
from adorner.tagging import nupos
from adorner.tagging.candidates import Candidate
from adorner.tagging.features import Attribute
from adorner.tagging.lexicon import PIECE, key_of
from adorner.tagging.proposals import MOST_CANDIDATES
from adorner.tagging.vocabulary import LIKE
from adorner.tokens.contractions import parting
from adorner.tokens.conventions import as_written, spellings, written_out
from adorner.tokens.shapes import PUNCTUATION
from adorner.tokens.types import Types


class _LabelNumbers(dict[tuple[str, str, str], int]):
    def __missing__(self, values: tuple[str, str, str]) -> int:
        reg, lem, pos = values
        number = self[values] = self.setdefault(("" if PIECE in pos else reg.lower(), lem.lower(), pos), len(self))
        return number


class Readings:
    def __init__(self, types: Types, tagset: str) -> None:
        self.table: list[Reading] = []
        self._types, self._vocabulary, self._tagset = types, types.vocabulary, tagset
        self._model, self._is_nupos = types.vocabulary.model, types.vocabulary.model.is_nupos
        self._adjective_nouns = frozenset(self._model.facts.adjective_nouns)
        self._languages = len(self._model.facts.foreign_tags) + 1
        self._numbers = Rows(np.int32, MOST_CANDIDATES + self._languages)
        self._labels, self._label_numbers = Rows(np.int32), _LabelNumbers()
        self._pieces: dict[tuple[int, int, int], tuple[int, int, int]] = {}

    def numbers(self, types: Ints, rows: Array) -> Ints:
        """The place in `table` of each token type read as a row of the vocabulary's pool."""
        words, width = self._types.words(types), self._numbers.all.shape[1]
        self._numbers.extend(np.full((len(self._types.tokens) - len(self._numbers), width), -1, np.int32))
        own = rows - self._vocabulary.spans.all.take(words, axis=0)[:, 0] + self._languages
        slots = types * np.int64(width) + np.where(rows < self._languages, rows, own)
        numbers = self._numbers.all.reshape(-1)
        missing = np.flatnonzero(numbers.take(slots) < 0)
        new_slots, firsts = np.unique(slots[missing], return_index=True)
        numbers[new_slots] = len(self.table) + np.arange(len(new_slots))
        new, vocabulary = missing[firsts], self._vocabulary
        is_word = vocabulary.attributes.all[words[new], Attribute.SHAPE] != PUNCTUATION
        tokens = list(map(self._types.tokens.strings.__getitem__, types[new].tolist()))
        candidates, is_known = vocabulary.candidates(words[new], rows[new]), vocabulary.known.all[words[new]]
        likened = {place: token.partition(LIKE)[0] for place, token in enumerate(tokens) if LIKE in token}
        for (place, token), word in zip(likened.items(), written_out(list(likened.values())), strict=True):
            tokens[place], candidates[place] = token, candidates[place]._replace(spe=spellings(word)[0])
        self.table += map(self._reading, as_written(tokens), candidates, is_word.tolist(), is_known.tolist())
        return np.asarray(numbers.take(slots))

    def labels(self, values: Iterable[tuple[str, str, str]]) -> Ints:
        """A number for each (reg, lem, pos): the same for all that a corrector would call the same."""
        return np.fromiter(map(self._label_numbers.__getitem__, values), np.int32)

    def labels_of(self, readings: Ints) -> Ints:
        self._labels.extend(self.labels(each[2:5] for each in self.table[len(self._labels) :]))
        return self._labels.all[readings]

    def pieces(self, token: int, row: int, cut: int = 0) -> tuple[int, int, int]:
        """Where a contraction parts, unless `cut` says, and the places in `table` of its two pieces."""
        if (token, row, cut) not in self._pieces:
            text, word = self._types.tokens.strings[token], self._types.words(np.array([token], np.int32))
            text = text.partition(LIKE)[0]
            (whole,) = self._vocabulary.candidates(word, np.array([row]))
            if PIECE in whole.tag:
                labels = list(zip(*(each.split(PIECE, 1) for each in whole[1:]), strict=True))
            else:  # Inside a foreign passage
                labels = [(key_of(each), key_of(each), whole.tag) for each in written_out([text[:cut], text[cut:]])]
            place = cut or parting(text, labels[0][0], labels[1][0])
            for piece, label in zip((text[:place], text[place:]), labels, strict=True):
                spelling = written_out([piece])[0] or piece
                self.table.append(self._reading(as_written([piece])[0], Candidate(spelling, *label), True, True))
            self._pieces[token, row, cut] = (place, len(self.table) - 2, len(self.table) - 1)
        return self._pieces[token, row, cut]

    def _reading(self, tok: str, candidate: Candidate, is_word: bool, is_known: bool) -> Reading:
        spe, reg, lemma, tag = candidate
        if not self._is_nupos:
            reg = spe if reg == key_of(spe) else with_capitals(reg, spe)
            return Reading(tok, spe, reg, lemma, tag, is_word, is_known)
        if not is_word:
            return Reading(tok, spe, spe, spe, spe, False, True)
        if PIECE in tag:
            regs = reg.split(PIECE)
            pos = PIECE.join(map(self._pos, tag.split(PIECE), regs, lemma.split(PIECE)))
            reg = ("" if "'" in reg else " ").join(regs).replace("''", "'")
            return Reading(tok, spe, with_capitals(reg, spe), lemma, pos, True, is_known)
        if reg[0] == "i" or not spe.isalpha() or not spe.islower():
            reg = with_capitals(reg, spe)
        return tuple.__new__(Reading, (tok, spe, reg, lemma, self._pos(tag, reg, lemma), True, is_known))

    def _pos(self, tag: str, reg: str, lemma: str) -> str:
        return nupos.coarse(tag) if self._tagset == "nupos3" else nupos.classic(tag, reg, lemma, self._adjective_nouns)
