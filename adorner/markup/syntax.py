"""XML as lxml writes it, which is regular enough to take apart with patterns.

Entities are resolved and CDATA is plain text; attributes are double-quoted with one space before each; `<` and `>`
are escaped in text and attributes alike. Values stay escaped here.
"""

import re

ASIDE = r"<!--.*?-->|<\?.*?\?>"
TAG = re.compile(r"(<(?:[^!?][^>]*>|!--.*?-->|\?.*?\?>))", re.DOTALL)
_PREFIX = r"(?:[^\s<>/:!?]++:)?"
_TOKEN = rf"</?{_PREFIX}(?:[wW]|[pP][cC])(?:[\x00- ][^>]*|/)?>"
TOKEN_TAG = re.compile(f"({ASIDE})|({_TOKEN})", re.DOTALL)
"""A comment or processing instruction, to be passed over, or else a start or end tag of a token."""
TOKEN_ELEMENT = re.compile(f"({ASIDE})|{_TOKEN}", re.DOTALL)
BLANK_C = re.compile(rf"({ASIDE})|<{_PREFIX}c(?: [^>]*)?(?<!/)>(\s*)</{_PREFIX}c>", re.DOTALL)

_NAME = re.compile(r"</?([^\x00- />]+)")
_ATTRIBUTE = re.compile(r' ([^\s="]+)="([^"]*)"')


def token_start_tags(text: str) -> list[str]:
    return [tag for _, tag in TOKEN_TAG.findall(text) if tag and tag[1] != "/"]


def qualified_name(tag: str) -> str:
    return _NAME.findall(tag)[0]  # type: ignore[no-any-return]


def local_name(tag: str) -> str:
    return qualified_name(tag).rpartition(":")[2].lower()


def attributes_of(tag: str) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag))


def written(attributes: dict[str, str]) -> str:
    return "".join([f' {name}="{value}"' for name, value in attributes.items()])


def is_empty(tag: str) -> bool:
    return tag[-2] == "/"
