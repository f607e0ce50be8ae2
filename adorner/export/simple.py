"""XML with nothing but sentences and tokens, in reading order. `adorner.blf.yaml` describes it to BlackLab."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from adorner.corpus.records import Sentence, Token, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import Render, once_a_type, xml_attributes, xml_text


def _rest_of_word(tok: str, spe: str, reg: str, lem: str, pos: str) -> str:
    return f"{xml_attributes(tok=tok, reg=reg, lem=lem, pos=pos)}>{xml_text(spe)}</w>"


def _element(token: Token, rest_of_word: Render) -> str:
    name = f' id="{token.id}"' if token.id else ""
    space = " " if token.space_after else ""
    if token.is_word:
        return f"<w{name}{rest_of_word(token.tok, token.spe, token.reg, token.lem, token.pos)}{space}"
    end = ' type="sentence"' if token.eos else ""
    return f"<c{name}{end}>{xml_text(token.spe)}</c>{space}"


def _lines(work: Work, sentences: Iterable[Sentence], target: str | None) -> Iterator[str]:
    rest_of_word = once_a_type(_rest_of_word, work, target)
    about = xml_attributes(id=work.id, title=work.title, author=work.author, date=work.date, year=work.year or "")
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<work{about}>\n<text>\n'
    for number, sentence in enumerate(sentences, 1):
        place = xml_attributes(n=number, kind=sentence.kind.name.lower(), page=sentence.tokens[0].page)
        elements = "".join([_element(token, rest_of_word) for token in sentence.tokens])
        yield f"<s{place}>{elements.rstrip()}</s>\n"
    yield "</text>\n</work>\n"


def write(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    out.writelines(map(str.encode, _lines(work, sentences, options.tagset)))
