"""Stands in for markup.roles, sources and tokens.conventions until they exist."""

import bz2
from lxml import etree
from adorner.passage import Kind

SOFT = set(
    "hi g pb lb cb seg milestone foreign q abbr ref gap desc expan am ex unclear choice sup name date c add del corr sic orig reg emph persname placename bibl".split()
)
KINDS = {"speaker": Kind.SPEAKER, "stage": Kind.STAGE, "note": Kind.NOTE, "head": Kind.HEAD}


def role(name):
    return (
        "soft" if name in SOFT else "line" if name == "l" else "jump" if name in ("note", "stage", "figure") else "hard"
    )


def chunks(path):
    with (bz2.open if str(path).endswith(".bz2") else open)(path, "rb") as f:
        while b := f.read(1 << 16):
            yield b


def parser(target):
    return etree.XMLParser(target=target, no_network=True)


def spelling_of(tok, reg=""):
    return tok.replace("ſ", "s")


def transcription(e):
    return "".join(e.itertext())
