"""Vertical text, a token a line, for the Corpus Workbench and Sketch Engine."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from adorner.corpus.members import by_work
from adorner.corpus.records import Sentence, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import once_a_type, xml_attributes, xml_text


def _columns(tok: str, spe: str, reg: str, lem: str, pos: str) -> str:
    return xml_text(f"{spe}\t{pos or '_'}\t{lem or '_'}\t{reg}\t{tok}\t")


def _lines(work: Work, sentences: Iterable[Sentence], options: ExportOptions) -> Iterator[str]:
    columns = once_a_type(_columns, work, options.tagset)
    # Sketch Engine's mark for "no space", which the Corpus Workbench's helpers misread.
    glued = "\tFalse\n<g/>\n" if options.as_printed else "\tFalse\n"
    # CQPweb takes only ASCII letters, digits and the underscore in a text's id.
    handle = re.sub(r"\W", "_", work.id, flags=re.ASCII)
    about = xml_attributes(id=handle, title=work.title, author=work.author, date=work.date, year=work.year or "")
    yield f"<text{about}>\n<p>\n"
    block = None
    for number, sentence in enumerate(sentences, 1):
        if sentence.stream == 0:
            if block not in (None, sentence.block):
                yield "</p>\n<p>\n"
            block = sentence.block
        yield f"<s{xml_attributes(n=number, kind=sentence.kind.name.lower(), page=sentence.tokens[0].page)}>\n"
        yield "".join(
            [
                columns(t.tok, t.spe, t.reg, t.lem, t.pos) + (t.id or "_") + ("\tTrue\n" if t.space_after else glued)
                for t in sentence.tokens
            ]
        )
        yield "</s>\n"
    yield "</p>\n</text>\n"


def write(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    for text, own in by_work(work, sentences):
        out.writelines(map(str.encode, _lines(text, own, options)))
