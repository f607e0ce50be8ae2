"""The parser target that turns an adorned file's tags into sentences. It builds no tree, so memory stays flat."""

from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from adorner.corpus.interim import KINDS, role, spelling_of, transcription
from adorner.corpus.records import Token
from adorner.corpus.streams import Streams
from adorner.corpus.survey import XML_ID, Habits, local_name
from adorner.passage import ILLEGIBLE, Kind

Attributes = Mapping[str, str]

_CLOSING = frozenset(",.;:?!)]}’”»…")
_OPENING = frozenset("([{‘“«")
_BREAKS = frozenset({"pb", "lb", "cb"})
# Stands for a tag in the text between two tokens. XML cannot hold it.
_TAG = "\x00"

_spelling_of = lru_cache(maxsize=1 << 16)(spelling_of)


def _touch(before: Token, after: Token, between: str, habits: Habits) -> bool:
    """Whether two tokens were printed with no space between them, where no `join` says so."""
    text = between.replace(_TAG, "")
    if "\n" in text or not (text or habits.keeps_spaces):
        # Indentation says nothing of the print, so the usual setting of punctuation decides.
        return (not after.is_word and after.tok[:1] in _CLOSING) or before.tok in _OPENING
    # Two words with only a tag between them lost their space in transcription.
    return not text and not (between and before.is_word and after.is_word)


def _corrected(resp: str) -> tuple[str, ...]:
    return tuple(mark.removeprefix("corrected:") for mark in resp.split() if mark.startswith("corrected:"))


def _certainty(cert: str) -> float | None:
    try:
        return float(cert)
    except ValueError:  # TEI also allows "high", "low" and the like.
        return None


class SentenceTarget:
    """Collects sentences in `streams.finished`, for the caller to take away as the parser is fed."""

    def __init__(self, habits: Habits) -> None:
        self.streams = Streams()
        self.count = 0
        self._habits = habits
        self._text: list[str] = []
        self.data = self._text.append
        self._names: dict[str, str] = {}
        self._open: list[tuple[str, str, Kind]] = []
        self._element, self._kind, self._page = "", Kind.TEXT, ""
        self._token: Attributes | None = None
        self._between = ""
        self._depth = 0
        self._inside: etree.TreeBuilder | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._token is not None:
            self._start_inside(tag, attributes)
            return
        name = self._names.get(tag) or self._names.setdefault(tag, local_name(tag))
        if name == "w" or name == "pc":
            self._token = attributes
            self._between = "".join(self._text)
            self._text.clear()
        else:
            self._start_element(name, attributes)

    def end(self, tag: str) -> None:
        attributes = self._token
        if attributes is None:
            self._end_element()
        elif self._depth:
            self._depth -= 1
            if self._inside:
                self._flush(self._inside).end(tag)
        else:
            self._token = None
            self._end_token(self._names[tag] == "w", attributes)

    def close(self) -> None:
        self.streams.end_block()

    def _start_element(self, name: str, attributes: Attributes) -> None:
        what = role(name)
        self._open.append((what, self._element, self._kind))
        if name == "pb":
            self._turn_page(attributes)
        if what == "soft":
            self._text.append("\n" if name in _BREAKS and attributes.get("break") != "no" else _TAG)
            if name == "c" and self._habits.marks_spaces:
                self._text.append("\x01")
            return
        self._element, self._kind = name, KINDS.get(name, self._kind)
        if what == "line":
            self.streams.current.line_opens = True
            self._text.append("\n")
        elif what == "jump":
            self.streams.interrupt("".join(self._text))
            self._text.clear()
        else:
            self.streams.end_block()
            self._text.clear()

    def _end_element(self) -> None:
        what, self._element, self._kind = self._open.pop()
        if what == "soft":
            self._text.append(_TAG)
        elif what == "line":
            self._text.append("\n")
        elif what == "jump":
            self._text[:] = self.streams.resume(), _TAG
        else:
            self.streams.end_block()
            self._text.clear()

    def _turn_page(self, attributes: Attributes) -> None:
        given = {local_name(name): value for name, value in attributes.items()}
        self._page = given.get("n") or given.get("facs") or given.get("ref") or given.get("id", "")

    def _start_inside(self, tag: str, attributes: Attributes) -> None:
        """Markup inside a token is built into a small tree, unless `tok` already says how it reads."""
        self._depth += 1
        if local_name(tag) == "pb":
            self._turn_page(attributes)
        if self._inside is None and "tok" not in (self._token or ()):
            self._inside = etree.TreeBuilder()
            self._inside.start("w", {})
        if self._inside:
            self._flush(self._inside).start(tag, dict(attributes))

    def _flush(self, builder: etree.TreeBuilder) -> etree.TreeBuilder:
        builder.data("".join(self._text))
        self._text.clear()
        return builder

    def _content(self) -> str:
        if self._inside:
            content = transcription(self._flush(self._inside).end("w"))
            self._inside = None
            return content
        return "".join(self._text)

    def _end_token(self, is_word: bool, attributes: Attributes) -> None:
        get = attributes.get
        tok = get("tok") or self._content()
        self._text.clear()
        stream = self.streams.current
        tokens = stream.tokens
        part = get("part")
        if part in ("M", "F") and tokens:
            token = tokens[-1]
            if "tok" not in attributes:
                token.tok += tok
        elif tok.strip():
            self.count += 1
            token = Token(get("id") or get(XML_ID, ""), self.count, tok, "", "", "", "", False, is_word)
            token.page, token.element = self._page, self._element
            if stream.line_opens:
                token.starts_line, stream.line_opens = True, False
            if part == "I":
                token.id = token.id.removesuffix(".1")
        else:
            self._text.append(self._between + tok)
            if get("unit") == "sentence":
                self.streams.end_sentence()
            return
        self._label(token, attributes)
        join = get("join", "")
        if not tokens:
            self.streams.open_sentence(self._kind)
            tokens.append(token)
        elif token is not tokens[-1]:
            between = self._between
            if self._habits.marks_spaces:
                between = " " if "\x01" in between or token.starts_line else ""
            if stream.join in ("right", "both") or join in ("left", "both"):
                tokens[-1].space_after = False
            elif between != " ":
                tokens[-1].space_after = not _touch(tokens[-1], token, between, self._habits)
            tokens.append(token)
        stream.join = join
        if (get("eos") == "1" or get("unit") == "sentence") and part not in ("I", "M"):
            self.streams.end_sentence()

    def _label(self, token: Token, attributes: Attributes) -> None:
        get = attributes.get
        tok = token.tok = " ".join(token.tok.replace("●", ILLEGIBLE).split())
        reg = get("reg") or get("norm", "")
        token.spe = spe = get("spe") or _spelling_of(tok, reg)
        token.reg = reg or spe
        token.lem = get("lem") or get("lemma", "")
        token.pos = pos = get("pos", "")
        if token.is_word and not pos[:1].isalnum() and (pos or self._habits.abbreviates):
            token.is_word = any(map(str.isalnum, tok + pos))
        if not token.is_word:
            token.pos, token.lem = pos or spe, token.lem or spe
        elif self._habits.abbreviates and not token.lem:
            token.lem = spe
        if "resp" in attributes:
            token.corrected = _corrected(attributes["resp"])
        if "cert" in attributes:
            token.cert = _certainty(attributes["cert"])
