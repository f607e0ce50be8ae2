"""Mending verb tags that break the rules of English, which a trigram tagger's labels often do.

Such a tagger cannot see that `bring` in "will go home and bring it" hangs on `will`. Its labels for the plays make
that verb finite about as often as not, and a model that learnt from them alone would do the same.
"""

from adorner.tagging.lexicon import PIECE
from adorner.tagging.nupos import coarse

_CLAUSE_ENDS = set(".?!:;")
_SKIPPED = ("av", "xx")
_BE, _HAVE, _DO = ":vb", ":vh", ":vd"
_FINITE = ("vvb", "vvz", "vvd", "vv2", "vvm")


def concordant(tags: list[str]) -> dict[int, str]:
    """The places in a run of fine tags that should have another, and which. An empty tag means either may be right."""
    mended: dict[int, str] = {}
    last_verb = before = ""
    after_mark = governed = has_auxiliary = False
    for place, whole in enumerate(tags):
        tag = whole.rpartition(PIECE)[2]
        if tag in _CLAUSE_ENDS or not tag:
            last_verb, governed, has_auxiliary = "", False, False
        elif tag.startswith(("v", "prt")):
            following = tags[place + 1] if place + 1 < len(tags) else ""
            if PIECE not in whole and ":" not in tag:
                better = _better(tag, before, last_verb, following, after_mark, governed, has_auxiliary)
                if better != tag:
                    mended[place], tag = better, better or tag
            governed |= tag.startswith(("vm", "prt")) or _DO in tag
            has_auxiliary |= _BE in tag or _HAVE in tag
            last_verb, after_mark = tag, False
        after_mark |= tag in (",", "(", ")") or tag.startswith(("cs", "crq", "acp:c"))
        before = before if tag.startswith(_SKIPPED) else tag
    return mended


def _better(
    tag: str, before: str, last_verb: str, following: str, after_mark: bool, governed: bool, has_auxiliary: bool
) -> str:
    coordinated, last = before in ("cc", "ccx"), coarse(last_verb)
    if tag == "vvb" and ((coordinated and last == "vvi") or (last.startswith("vm") and not after_mark)):
        return "vvi"
    if tag == "vvi" and not governed and ((coordinated and last in ("vvb", "vvz")) or before.startswith("pns")):
        return "vvb"
    if tag == "vvd" and before == last_verb and (_HAVE in before or _BE in before):
        return "vvn"
    if tag == "vvd" and coordinated and last == "vvn":
        return ""
    if tag == "vvn" and not has_auxiliary and ((coordinated and last in _FINITE) or before.startswith("pns")):
        return "vvd"
    takes_nothing = following == "acp:pp-f" or following in (",", ".", ":", ";", "cc")
    if tag == "vvg" and takes_nothing and before.startswith(("d:dt", "po", "acp:p", "j", "ng", "ord")):
        return "n1-vg"
    return tag
