"""CoNLL-U, with Universal Dependencies' tags and features but no syntax."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple
from unicodedata import normalize

from adorner.corpus.members import by_work
from adorner.corpus.records import Sentence, Work
from adorner.export.formats import ExportOptions
from adorner.export.rendering import TYPES_KEPT
from adorner.passage import Kind
from adorner.tagsets import NUPOS_FAMILY, analyses, convert, universal

# UDPipe's escapes, which Universal Dependencies takes over for SpacesAfter.
_MISC_ESCAPES = str.maketrans({"\\": "\\\\", "|": "\\p", " ": "\\s"})


class _Entry(NamedTuple):
    """A token's share of the file, less its numbers and id."""

    form: str
    columns: str
    misc: str
    words: tuple[str, ...]
    """The lines of a contraction's parts."""


def _entry_maker(work: Work, target: str | None) -> Callable[[str, str, str, str, str], _Entry]:
    def columns(form: str, lemma: str, tag: str) -> str:
        upos, features = universal(tag, work.tagset, lemma)
        xpos = convert(tag, work.tagset, target, lemma) if target else tag
        return normalize("NFC", f"\t{form}\t{lemma or '_'}\t{upos}\t{xpos or '_'}\t{features}\t_\t_\t_\t")

    @lru_cache(maxsize=TYPES_KEPT)
    def entry(tok: str, spe: str, reg: str, lem: str, pos: str) -> _Entry:
        others = (
            f"|{name}={text.translate(_MISC_ESCAPES)}" for name, text in (("Reg", reg), ("Tok", tok)) if text != spe
        )
        form, misc = normalize("NFC", spe), normalize("NFC", "".join(others))
        parts = analyses(pos, lem) if work.tagset in NUPOS_FAMILY else [(pos, lem)]
        if len(parts) == 1:
            return _Entry(form, columns(form, lem, pos), misc, ())
        # The file does not say where a contraction divides, so each part goes by its lemma.
        words = tuple(columns(lemma or "_", lemma, tag) + "_\n" for tag, lemma in parts)
        return _Entry(form, f"\t{form}" + "\t_" * 7 + "\t", misc, words)

    return entry


def _comments(**values: str) -> str:
    return normalize("NFC", "".join(f"# {name} = {value}\n" for name, value in values.items() if value))


def _sentence_blocks(work: Work, sentences: Iterable[Sentence], target: str | None) -> Iterator[str]:
    entry = _entry_maker(work, target)
    block = None
    for number, sentence in enumerate(sentences, 1):
        lines, text, index = [], [], 1
        for token in sentence.tokens:
            form, columns, misc, words = entry(token.tok, token.spe, token.reg, token.lem, token.pos)
            misc = f"Id={token.id}{misc}" if token.id else misc[1:]
            if token.space_after:
                text.append(form + " ")
            else:
                text.append(form)
                misc = f"{misc}|SpaceAfter=No" if misc else "SpaceAfter=No"
            if words:
                lines.append(f"{index}-{index + len(words) - 1}{columns}{misc or '_'}\n")
                lines += (f"{place}{word}" for place, word in enumerate(words, index))
                index += len(words)
            else:
                lines.append(f"{index}{columns}{misc or '_'}\n")
                index += 1
        if sentence.stream == 0 and sentence.block != block:
            block = sentence.block
            yield "# newpar\n"
        kind = "" if sentence.kind is Kind.TEXT else sentence.kind.name.lower()
        page = sentence.tokens[0].page
        yield _comments(sent_id=f"{work.id}-s{number}", page=page, kind=kind, text="".join(text).rstrip())
        yield "".join(lines) + "\n"


def write(work: Work, sentences: Iterable[Sentence], out: BinaryIO, options: ExportOptions) -> None:
    for text, own in by_work(work, sentences):
        head = f"# newdoc id = {text.id}\n" + _comments(title=text.title, author=text.author, date=text.date)
        out.write(head.encode())
        out.writelines(map(str.encode, _sentence_blocks(text, own, options.tagset)))
