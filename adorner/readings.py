"""The readings that tokens have been given, as strings, each worked out once."""

import numpy as np

from adorner.arrays import Array, Numbering, Rows
from adorner.passage import RAISED, Ints, Reading
from adorner.spelling.standardiser import with_capitals
from adorner.tagging import nupos
from adorner.tagging.candidates import Candidate
from adorner.tagging.features import Attribute
from adorner.tagging.lexicon import PIECE, key_of
from adorner.tagging.proposals import MOST_CANDIDATES
from adorner.tokens.conventions import as_written, written_out
from adorner.tokens.shapes import PUNCTUATION
from adorner.tokens.types import Types


class Readings:
    def __init__(self, types: Types, tagset: str) -> None:
        self.table: list[Reading] = []
        self._types, self._vocabulary, self._tagset = types, types.vocabulary, tagset
        self._model = types.vocabulary.model
        self._adjective_nouns = frozenset(self._model.facts.adjective_nouns)
        self._languages = len(self._model.facts.foreign_tags) + 1
        self._numbers = Rows(np.int32, MOST_CANDIDATES + self._languages)
        self._labels, self._label_numbers = Rows(np.int32), Numbering()
        self._pieces: dict[tuple[int, int, int], tuple[int, int, int]] = {}

    def numbers(self, types: Ints, rows: Array) -> Ints:
        """The place in `table` of each token type read as a row of the vocabulary's pool."""
        words, width = self._types.words(types), self._numbers.all.shape[1]
        self._numbers.extend(np.full((len(self._types.tokens) - len(self._numbers), width), -1, np.int32))
        own = rows - self._vocabulary.spans.all[words, 0] + self._languages
        slots = types * np.int64(width) + np.where(rows < self._languages, rows, own)
        numbers = self._numbers.all.reshape(-1)
        missing = np.flatnonzero(numbers[slots] < 0)
        new_slots, firsts = np.unique(slots[missing], return_index=True)
        numbers[new_slots] = len(self.table) + np.arange(len(new_slots))
        new, vocabulary = missing[firsts], self._vocabulary
        is_word = vocabulary.attributes.all[words[new], Attribute.SHAPE] != PUNCTUATION
        columns = (types[new], words[new], rows[new], is_word, vocabulary.known.all[words[new]])
        tokens = self._types.tokens.strings
        self.table += [
            self._reading(tokens[token], self._candidate(word, row), is_word, is_known)
            for token, word, row, is_word, is_known in zip(*(column.tolist() for column in columns), strict=True)
        ]
        return np.asarray(numbers[slots])

    def label(self, reg: str, lem: str, pos: str) -> int:
        """One number for all readings that a corrector would call the same."""
        return self._label_numbers[f"{'' if PIECE in pos else reg.lower()}\t{lem.lower()}\t{pos}"]

    def labels_of(self, readings: Ints) -> Ints:
        new = [self.label(each.reg, each.lem, each.pos) for each in self.table[len(self._labels) :]]
        self._labels.extend(np.array(new, np.int32))
        return self._labels.all[readings]

    def pieces(self, token: int, row: int, cut: int = 0) -> tuple[int, int, int]:
        """Where a contraction parts, unless `cut` says, and the places in `table` of its two pieces."""
        if (token, row, cut) not in self._pieces:
            text, word = self._types.tokens.strings[token], int(self._types.words(np.array([token], np.int32))[0])
            whole = self._candidate(word, row)
            if PIECE in whole.tag:
                labels = list(zip(*(each.split(PIECE, 1) for each in whole[1:]), strict=True))
            else:  # Inside a foreign passage
                labels = [(key_of(each), key_of(each), whole.tag) for each in written_out([text[:cut], text[cut:]])]
            place = cut or _cut(text, labels[0][0], labels[1][0])
            for piece, label in zip((text[:place], text[place:]), labels, strict=True):
                spelling = written_out([piece])[0] or piece
                self.table.append(self._reading(piece, Candidate(spelling, *label), True, True))
            self._pieces[token, row, cut] = (place, len(self.table) - 2, len(self.table) - 1)
        return self._pieces[token, row, cut]

    def _candidate(self, word: int, row: int) -> Candidate:
        if row >= self._languages:
            return self._vocabulary.candidate(word, row)
        spelling = self._vocabulary.foreign_spelling(word, row)
        return Candidate(spelling, key_of(spelling), key_of(spelling), self._model.facts.foreign_tags[row - 1])

    def _reading(self, token: str, candidate: Candidate, is_word: bool, is_known: bool) -> Reading:
        spe, reg, lemma, tag = candidate
        tok = as_written(token)
        if not self._model.is_nupos:
            return Reading(
                tok, spe, spe if reg == key_of(spe) else with_capitals(reg, spe), lemma, tag, is_word, is_known
            )
        if not is_word:
            return Reading(tok, spe, spe, spe, spe, False, True)
        if PIECE in tag:
            regs = reg.split(PIECE)
            pos = PIECE.join(map(self._pos, tag.split(PIECE), regs, lemma.split(PIECE)))
            reg = ("" if "'" in reg else " ").join(regs).replace("''", "'")
            return Reading(tok, spe, with_capitals(reg, spe), lemma, pos, True, is_known)
        reg = spe if spe == reg and reg != "i" else with_capitals(reg, spe)
        return Reading(tok, spe, reg, lemma, self._pos(tag, reg, lemma), True, is_known)

    def _pos(self, tag: str, reg: str, lemma: str) -> str:
        return nupos.coarse(tag) if self._tagset == "nupos3" else nupos.classic(tag, reg, lemma, self._adjective_nouns)


def _cut(token: str, first: str, second: str) -> int:
    """Where the two halves of a token are most like the standard spellings of its pieces."""
    from rapidfuzz.distance import Indel

    def misfit(place: int) -> tuple[int, bool, int]:
        left, right = (key_of(half) for half in written_out([token[:place], token[place:]]))
        distance = Indel.distance(left, first) + Indel.distance(right, second)
        # The apostrophe goes with the word that has lost letters (`y'|are`, `he|'s`), a doubtful letter with the first.
        clipped = len(left) < len(first) and len(right) > 3 and right[0] == "'" or right[0:1] == "'" != second[0]
        return distance + 3 * clipped + 99 * (not left.strip("'") or not right.strip("'")), right[:1] != "'", -place

    return min((place for place in range(1, len(token)) if token[place - 1] != RAISED), key=misfit, default=1)
