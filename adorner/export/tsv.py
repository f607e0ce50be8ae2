"""Tab-separated values, a row a token, quoted as pandas and R expect."""

from collections.abc import Iterable
from functools import lru_cache
from typing import BinaryIO

from adorner.corpus.members import by_work
from adorner.corpus.records import Sentence, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import once_a_type
from adorner.export.table import TOKEN_COLUMNS, WORK_COLUMNS, work_values

_FLAGS = ("false", "true")


def _cells(*values: object) -> str:
    """The reader leaves no tab or newline in a value, so only a quotation mark calls for quoting.

    The `csv` module would scan the title again for every token, which takes most of the time.
    """
    texts = ("" if value is None else str(value) for value in values)
    return "\t".join('"' + text.replace('"', '""') + '"' if '"' in text else text for text in texts)


def write(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    out.write(f"{_cells(*WORK_COLUMNS, *TOKEN_COLUMNS)}\n".encode())
    for text, own in by_work(work, sentences):
        _write_rows(text, own, out, options)


def _write_rows(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    labels = once_a_type(_cells, work, options.tagset)
    place = lru_cache(_cells)
    about = _cells(*work_values(work).values())
    for number, sentence in enumerate(sentences, 1):
        opening = f"{about}\t{number}\t{sentence.kind.name.lower()}\t".encode()
        rows = [
            f"{place(t.page, t.element)}\t{t.id}\t{t.ord}\t{labels(t.tok, t.spe, t.reg, t.lem, t.pos)}\t"
            f"{_FLAGS[t.eos]}\t{_FLAGS[t.is_word]}\t{_FLAGS[t.space_after]}\n".encode()
            for t in sentence.tokens
        ]
        out.write(opening + opening.join(rows))
