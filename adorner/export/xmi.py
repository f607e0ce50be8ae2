"""A UIMA CAS in DKPro Core's types, which INCEpTION knows. The whole work is held in memory."""

from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO

from adorner.corpus.batches import Batch
from adorner.corpus.records import Sentence, Token, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import retagger
from adorner.extras import require
from adorner.tagsets import universal

_TYPES = ("Sentence", "Token", "Lemma", "POS", "SofaChangeAnnotation")


@cache
def _type_system() -> Any:
    return require("cassis", "xmi").load_dkpro_core_typesystem()


class _Document:
    """The text grows as annotations are made on it."""

    def __init__(self, work: Work, target: str | None) -> None:
        self._work, self._retag = work, retagger(work, target)
        self._types = {name: _type_system().get_type(name) for name in _TYPES}
        self._pieces: list[str] = []
        self._length = 0
        self._annotations: list[Any] = []

    def _annotate(self, type_name: str, begin: int, **features: Any) -> Any:
        annotation = self._types[type_name](begin=begin, end=self._length, **features)
        self._annotations.append(annotation)
        return annotation

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _add_token(self, token: Token) -> None:
        begin, features = self._length, {}
        self._append(token.spe)
        if token.lem:
            features["lemma"] = self._annotate("Lemma", begin, value=token.lem)
        if token.pos:
            upos, _ = universal(token.pos, self._work.tagset, token.lem)
            tag = self._retag(token.pos, token.lem)
            features["pos"] = self._annotate("POS", begin, PosValue=tag, coarseValue=None if upos == "_" else upos)
        if token.reg != token.spe:
            self._annotate("SofaChangeAnnotation", begin, operation="replace", value=token.reg)
        self._annotate("Token", begin, id=token.id or None, order=0, **features)

    def add_sentence(self, sentence: Sentence, number: int) -> None:
        begin = self._length
        for token in sentence.tokens:
            self._add_token(token)
            if token.space_after and not token.eos:
                self._append(" ")
        self._annotate("Sentence", begin, id=f"{self._work.id}-s{number}")
        self._append("\n")

    def to_xmi(self) -> str:
        cas = require("cassis", "xmi").Cas(_type_system(), sofa_string="".join(self._pieces), sofa_mime="text/plain")
        cas.add_all(self._annotations)
        return str(cas.to_xmi())


def write(work: Work, batches: Iterable[Batch], out: BinaryIO, options: ExportOptions) -> None:
    document = _Document(work, options.tagset)
    for number, sentence in enumerate((each for batch in batches for each in batch.sentences()), 1):
        document.add_sentence(sentence, number)
    out.write(document.to_xmi().encode())
