"""A token's labels, with those that its profile leaves out filled in."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from adorner.passage import ILLEGIBLE
from adorner.tokens.conventions import spelling_of

KEYERS_MARKS = re.compile("[|+^~_∣¦]")
_CORRECTED = "corrected:"


class Labels(NamedTuple):
    tok: str
    spe: str
    reg: str
    lem: str
    pos: str
    is_word: bool


def labels_of(attributes: Mapping[str, str], tok: str, in_w: bool, abbreviated: bool) -> Labels:
    get = attributes.get
    reg, lem = get("reg") or get("norm", ""), get("lem") or get("lemma", "")
    return _complete(tok, get("spe", ""), reg, lem, get("pos", ""), in_w, abbreviated)


@lru_cache(maxsize=1 << 16)
def _complete(tok: str, spe: str, reg: str, lem: str, pos: str, in_w: bool, abbreviated: bool) -> Labels:
    """White space in each is made single spaces, so that no writer meets a tab or a newline."""
    tok, spe, reg, lem, pos = (" ".join(value.replace("●", ILLEGIBLE).split()) for value in (tok, spe, reg, lem, pos))
    spe = spe or spelling_of(tok, reg) or tok
    # Where punctuation is a <w> too, it is told by being its own tag.
    is_word = in_w and (any(map(str.isalnum, tok + pos)) or not (pos or abbreviated))
    if not is_word:
        return Labels(tok, spe, reg or spe, lem or spe, pos or spe, False)
    return Labels(tok, spe, reg or spe, lem or (spe if abbreviated else ""), pos, True)


def corrected(resp: str) -> tuple[str, ...]:
    return tuple(mark.removeprefix(_CORRECTED) for mark in resp.split() if mark.startswith(_CORRECTED))


def certainty(cert: str) -> float | None:
    try:
        return float(cert)
    except ValueError:  # TEI also allows "high", "low" and the like.
        return None
