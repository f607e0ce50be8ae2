"""The source back from an adorned file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from adorner.markup import syntax
from adorner.markup.document import open_document
from adorner.markup.ledger import ADDED_ATTRIBUTES, ADDED_ELEMENT
from adorner.markup.profiles import CORRECTED, FIELDS


def unadorn_file(source: Path, out: BinaryIO) -> None:
    """Take away what adorning added. From a file that another tool adorned, take away the token markup."""
    with open_document(source) as document:
        out.write(document.prolog())
        if document.is_mixed:
            chunks = _without_additions(document.chunks())
        else:
            chunks = (_without(syntax.TOKEN_ELEMENT, chunk) for chunk in document.chunks())
        for chunk in chunks:
            out.write((chunk if document.instruction else _without(syntax.BLANK_C, chunk)).encode())


def _without(pattern: re.Pattern[str], chunk: str) -> str:
    """What the pattern's groups hold stays."""
    return "".join(filter(None, pattern.split(chunk)))


def _without_additions(chunks: Iterable[str]) -> Iterator[str]:
    open_elements: list[bool] = []

    def original(found: re.Match[str]) -> str:
        tag = found[0]
        if found[1]:
            return tag
        if tag[1] == "/":
            return "" if open_elements.pop() else tag
        if not syntax.is_empty(tag):
            open_elements.append(ADDED_ELEMENT in tag)
        return "" if ADDED_ELEMENT in tag else _as_it_came(tag)

    return (syntax.TOKEN_TAG.sub(original, chunk) for chunk in chunks)


def _as_it_came(tag: str) -> str:
    theirs, marked, _ = tag.partition(ADDED_ATTRIBUTES)
    if not marked:
        return tag
    if CORRECTED in theirs:
        # A correction to what adorning added goes with it.
        shape, attributes = syntax.parse(theirs)
        gone = {CORRECTED + FIELDS.get(name, "eos") for name in syntax.attributes_of(tag).keys() - attributes.keys()}
        if resp := " ".join(word for word in attributes.pop("resp", "").split() if word not in gone):
            attributes["resp"] = resp
        theirs = f"<{shape.name}{syntax.written(attributes)}"
    return theirs + ("/>" if syntax.is_empty(tag) else ">")
