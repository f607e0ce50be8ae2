"""Print lexicons/entities.tsv from charmap.xml, which is in github.com/textcreationpartnership/TCPTools."""

import sys
import unicodedata

from lxml import etree

HEADER = """\
# The character entities of TCP's SGML: name, then the text it stands for.
# Computed by scripts/tabulate_entities.py from the Text Creation Partnership's character map.
# An entity gives its own Unicode character, else the look-alike that TCP displays, else a description in braces.
# Spaces and combining marks are written as character references, so that they can be seen."""
PREDEFINED = {"amp": "&", "apos": "'", "gt": ">", "lt": "<", "quot": '"'}
# TCP's P5 files depart from the map here, and all formats of a book should read alike.
AS_IN_P5 = {"dtristar": "*⁎*", "z": "ʐ"}


def text_of(character: etree._Element) -> str:
    exact = character.xpath("p5/mapping[@type='unicode_exact']/text()")
    shown = character.xpath("repl[@sup='Arial Unicode MS']/@txt")
    described = character.xpath("repl[@sup='default']/@txt")
    is_exact = character.xpath("equiv[@compat='exact']")
    choices = [*exact, *shown, *described] if is_exact else [*shown, *described]
    public = next(str(text) for text in choices if not any(unicodedata.category(letter) == "Co" for letter in text))
    # A few mappings begin with a stray ">".
    return public.removeprefix(">") or public


def visible(text: str) -> str:
    return "".join(f"&#x{ord(letter):X};" if unicodedata.category(letter)[0] in "CMZ" else letter for letter in text)


def main(charmap: str) -> None:
    texts = {char.xpath("string(ent/@tcp)"): text_of(char) for char in etree.parse(charmap).iter("char")}
    rows = [f"{name}\t{visible(text)}" for name, text in sorted((PREDEFINED | texts | AS_IN_P5).items())]
    sys.stdout.buffer.write("\n".join([HEADER, *rows, ""]).encode())


if __name__ == "__main__":
    main(sys.argv[1])
