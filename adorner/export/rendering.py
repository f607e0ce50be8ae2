"""What the writers share: tags in the tagset asked for, a cache of word types, and XML attributes."""

from collections.abc import Callable
from functools import lru_cache
from html import escape

from adorner.corpus.records import Work
from adorner.tagsets import convert

TYPES_KEPT = 1 << 16

Render = Callable[[str, str, str, str, str], str]
"""From `tok`, `spe`, `reg`, `lem` and `pos` to the text that a writer puts down for them."""


def retagger(work: Work, target: str | None) -> Callable[[str, str], str]:
    """From a token's `pos` and `lem` to its tag in `target`."""
    if target is None:
        return lambda pos, lem: pos
    return lambda pos, lem: convert(pos, work.tagset, target, lem)


def once_a_type(render: Render, work: Work, target: str | None) -> Render:
    """`render`, handed the tag in `target`, and run once for each set of labels rather than for each token."""
    retag = retagger(work, target)

    @lru_cache(maxsize=TYPES_KEPT)
    def cached(tok: str, spe: str, reg: str, lem: str, pos: str) -> str:
        return render(tok, spe, reg, lem, retag(pos, lem))

    return cached


def xml_attributes(**values: object) -> str:
    """The attributes of a start tag, each after a space."""
    return "".join(f' {name}="{xml_text(str(value))}"' for name, value in values.items())


def xml_text(text: str) -> str:
    """Escaped with the named entities alone, since the Corpus Workbench decodes no others."""
    return escape(text, quote=False).replace('"', "&quot;")
