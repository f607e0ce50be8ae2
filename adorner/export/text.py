"""Plain text, a sentence a line."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import BinaryIO

from unidecode import unidecode

from adorner.corpus.records import Sentence, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import TYPES_KEPT


def write(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    value = attrgetter(options.field)

    @lru_cache(maxsize=TYPES_KEPT)
    def written(text: str) -> str:
        if options.ascii:
            text = unidecode(text).strip() or "?"
        return text if options.as_printed else "_".join(text.split())

    for sentence in sentences:
        pieces = [
            written(value(token) or token.reg) + (" " if token.space_after or not options.as_printed else "")
            for token in sentence.tokens
        ]
        out.write("".join(pieces).rstrip().encode() + b"\n")
