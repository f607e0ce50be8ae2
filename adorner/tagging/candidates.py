"""A candidate reading as strings."""

from typing import NamedTuple

from adorner.model import Model
from adorner.spelling.inflections import POSSESSIVE_TAGS
from adorner.spelling.lemmatiser import lemma_of
from adorner.spelling.standardiser import possessive, respelt
from adorner.tagging import nupos
from adorner.tagging.lexicon import PIECE, PROPER, key_of


class Candidate(NamedTuple):
    """`reg` is in lower case. In a contraction, `PIECE` parts the pieces of the last three."""

    spe: str
    reg: str
    lem: str
    tag: str


class Speaker:
    """Puts a model's numbered proposals into words."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._label = model.tries.labels.restore_key
        lexicon = model.lexicon
        self._regs, self._lemmas, self._tags = map(
            memoryview, (lexicon.entry_regs.data, lexicon.entry_lemmas.data, lexicon.entry_tags.data)
        )

    def candidate(self, spelling: str, entry: int, tag_number: int) -> Candidate:
        model, tag = self._model, self._model.facts.tags[tag_number]
        reg = self._label(self._regs[entry]) if entry >= 0 else key_of(spelling)
        if entry >= 0 and self._tags[entry] == tag_number:
            same = self._lemmas[entry] == self._regs[entry]
            return Candidate(spelling, reg, reg if same else self._label(self._lemmas[entry]), tag)
        reg = reg.replace(PIECE, "") or reg
        if model.is_nupos and entry < 0 and (nupos.is_name(tag) or not nupos.is_verbatim(tag)):
            reg = respelt(reg, nupos.is_name(tag))
        lemma = lemma_of(reg, model.facts.lemma_rules.get(tag, {}))
        if model.is_nupos and tag.startswith(POSSESSIVE_TAGS):
            reg = possessive(reg, lemma, plural="2" in tag)
            lemma = lemma_of(reg, model.facts.lemma_rules.get(tag, {})) if lemma.endswith("'") else lemma
        if model.lexicon.tag_traits[tag_number] & PROPER and (model.is_nupos or not spelling.islower()):
            lemma = lemma[0].upper() + lemma[1:]
        return Candidate(spelling, reg, lemma, tag)
