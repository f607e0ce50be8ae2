"""A candidate reading as strings."""

from functools import partial
from typing import NamedTuple

from adorner.model import Model
from adorner.spelling.inflections import POSSESSIVE_TAGS
from adorner.spelling.lemmatiser import lemma_of
from adorner.spelling.standardiser import possessive, respelt
from adorner.tagging import nupos
from adorner.tagging.lexicon import PIECE, PROPER, VERBATIM, key_of


class Candidate(NamedTuple):
    """`reg` is in lower case. In a contraction, `PIECE` parts the pieces of the last three."""

    spe: str
    reg: str
    lem: str
    tag: str


_candidate = partial(tuple.__new__, Candidate)
"""The class's own constructor is written in Python, and this runs once for every reading."""


class Speaker:
    """Puts a model's numbered proposals into words."""

    def __init__(self, model: Model) -> None:
        self._is_nupos, self._tags, self._lemma_rules = model.is_nupos, model.facts.tags, model.facts.lemma_rules
        self._label = model.tries.labels.restore_key
        lexicon = model.lexicon
        self._entry_regs, self._entry_lemmas = lexicon.entry_regs.data, lexicon.entry_lemmas.data
        self._entry_tags, self._traits = lexicon.entry_tags.data, lexicon.tag_traits.tolist()
        self._entries: dict[int, tuple[str, str, str]] = {}

    def candidate(self, spelling: str, entry: int, tag: int) -> Candidate:
        if entry < 0:
            reg = key_of(spelling)
            if self._is_nupos and self._traits[tag] & (PROPER | VERBATIM) != VERBATIM:
                reg = respelt(reg, nupos.is_name(self._tags[tag]))
            return self._guessed(spelling, reg, tag)
        labels = self._entries.get(entry)
        if labels is None:
            reg = lemma = self._label(self._entry_regs[entry])
            if self._entry_lemmas[entry] != self._entry_regs[entry]:
                lemma = self._label(self._entry_lemmas[entry])
            labels = self._entries[entry] = (reg, lemma, self._tags[self._entry_tags[entry]])
        if self._entry_tags[entry] == tag:
            return _candidate((spelling, *labels))
        return self._guessed(spelling, labels[0].replace(PIECE, "") or labels[0], tag)

    def _guessed(self, spelling: str, reg: str, tag_number: int) -> Candidate:
        tag = self._tags[tag_number]
        rules = self._lemma_rules.get(tag)
        lemma = lemma_of(reg, rules) if rules else reg
        if self._is_nupos and tag.startswith(POSSESSIVE_TAGS):
            reg = possessive(reg, lemma, plural="2" in tag)
        if self._traits[tag_number] & PROPER and (self._is_nupos or not spelling.islower()):
            lemma = lemma[0].upper() + lemma[1:]
        return _candidate((spelling, reg, lemma, tag))
