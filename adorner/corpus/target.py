"""The parser target that turns an adorned file's tags into sentences. It builds no tree, so memory stays flat."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from adorner.corpus.labels import KEYERS_MARKS, certainty, corrected, labels_of
from adorner.corpus.records import Sentence, Token
from adorner.corpus.spacing import SPACE_ELEMENT, TAG, touch
from adorner.corpus.streams import Streams
from adorner.corpus.survey import XML_ID, Habits, folded, local_name
from adorner.markup.roles import Role, Roles, Trait, Traits
from adorner.markup.transcription import transcriptions
from adorner.passage import ILLEGIBLE, Kind

Attributes = Mapping[str, str]

_BREAKS = frozenset({"pb", "lb", "cb"})
_STRUCTURAL = frozenset({Role.HARD, Role.LINE, Role.JUMP})


class _Opened(NamedTuple):
    """An element's role, and what to go back to when it ends."""

    role: Role
    element: str
    kind: Kind
    word: tuple[Attributes, str, list[str], int] | None = None
    """The token that a note stands inside."""


class SentenceTarget:
    """Feed the parser a chunk, then `take` the sentences that it completed."""

    def __init__(self, habits: Habits) -> None:
        self._habits, self._roles, self._streams = habits, Roles(habits.config), Streams()
        self._known: dict[str, tuple[str, Traits]] = {}
        self._is_w: dict[str, bool] = {}
        self._opened: list[_Opened] = []
        self._element, self._kind, self._page = "", Kind.TEXT, ""
        self.count = self._gaps = 0
        self._text: list[str] = []
        self.data = self._text.append
        # The open token's attributes, the text before it, and its content as XML once that holds any markup.
        self._token: Attributes | None = None
        self._between = ""
        self._markup: list[str] = []
        self._depth = 0
        """How many elements are open inside a token, or inside and including a skipped element."""
        self._untranscribed: dict[int, tuple[Token, Attributes, bool, list[str]]] = {}

    def take(self) -> list[Sentence]:
        if waiting := self._untranscribed.values():
            fragments = ["".join(pieces) for *_, pieces in waiting]
            toks = transcriptions(fragments, self._habits.keyed, self._habits.config)
            for (token, attributes, in_w, _), tok in zip(waiting, toks, strict=True):
                labels = labels_of(attributes, tok or token.tok or ILLEGIBLE, in_w, self._habits.abbreviates)
                token.tok, token.spe, token.reg, token.lem, token.pos, token.is_word = labels
            self._untranscribed.clear()
        finished = self._streams.finished.copy()
        self._streams.finished.clear()
        return finished

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._token is not None:
            self._start_inside_token(tag, attributes)
        elif self._depth:
            self._depth += 1
        elif tag in self._is_w or self._start_element(tag, attributes):
            self._token = attributes
            self._between = "".join(self._text)
            self._text.clear()

    def end(self, tag: str) -> None:
        attributes = self._token
        if self._depth:
            self._depth -= 1
            if attributes is not None:
                self._keep_markup(f"</{local_name(tag)}>")
            else:
                self._text[:] = self._between, TAG
        elif attributes is None:
            self._end_element()
        else:
            self._token = None
            self._end_token(attributes, self._is_w[tag])

    def pi(self, target: str, text: str | None) -> None:
        if self._token is not None:
            self._keep_markup(f"<?{target} {text or ''}?>")

    def close(self) -> None:
        self._streams.end_block()

    def _look_up(self, tag: str, attributes: Attributes) -> tuple[str, Traits]:
        found = self._known.get(tag)
        if found is None:
            name = local_name(tag)
            found = name.lower() if name.isupper() else name, self._roles.of(name, attributes)
            if not self._roles.tests_attributes(name):
                self._known[tag] = found
        if Trait.PAGE in found[1].flags:
            given = folded(attributes)
            self._page = " ".join(next(filter(None, map(given.get, ("n", "facs", "ref", "id"))), "").split())
        return found

    def _start_element(self, tag: str, attributes: Attributes) -> bool:
        """Whether the element turns out to be a token."""
        name, traits = self._look_up(tag, attributes)
        role = traits.role
        if role is Role.TOKEN:
            self._is_w[tag] = name == "w"
            return True
        # MorphAdorner puts the token for a gap inside the gap's description.
        if role is Role.SKIPPED and not self._gaps:
            self._depth, self._between = 1, "".join(self._text)
            return False
        self._opened.append(_Opened(role, self._element, self._kind))
        if role in _STRUCTURAL:
            self._enter(name, traits)
        elif name == "c":
            self._text.append(SPACE_ELEMENT if self._habits.marks_spaces else TAG)
        else:
            self._gaps += role is Role.GAP
            self._text.append("\n" if name in _BREAKS and Trait.JOINS not in traits.flags else TAG)
        return False

    def _enter(self, name: str, traits: Traits) -> None:
        self._element, self._kind = name, traits.kind or self._kind
        if traits.role is Role.LINE:
            self._streams.current.line_opens = True
            self._text.append("\n")
            return
        if traits.role is Role.JUMP:
            self._streams.interrupt("".join(self._text))
        else:
            self._streams.end_block()
        self._text.clear()

    def _end_element(self) -> None:
        role, self._element, self._kind, word = self._opened.pop()
        if role is Role.HARD:
            self._streams.end_block()
            self._text.clear()
        elif role is Role.JUMP:
            self._text[:] = [self._streams.resume()] if word else [self._streams.resume(), TAG]
            if word:
                self._token, self._between, self._markup, self._depth = word
        else:
            self._gaps -= role is Role.GAP
            self._text.append("\n" if role is Role.LINE else TAG)

    def _start_inside_token(self, tag: str, attributes: Attributes) -> None:
        name, traits = self._look_up(tag, attributes)
        if traits.role is Role.JUMP and self._token is not None:
            word = self._token, self._between, self._markup, self._depth
            self._opened.append(_Opened(Role.JUMP, self._element, self._kind, word))
            self._token, self._markup, self._depth = None, [], 0
            self._enter(name, traits)
        else:
            self._depth += 1
            written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if key[0] != "{")
            self._keep_markup(f"<{local_name(tag)}{written}>")

    def _keep_markup(self, markup: str) -> None:
        self._markup += escape("".join(self._text), quote=False), markup
        self._text.clear()

    def _end_token(self, attributes: Attributes, in_w: bool) -> None:
        get = attributes.get
        stream = self._streams.current
        part = get("part")
        content = "".join(self._text)
        self._text.clear()
        tok = get("tok")
        if part in ("M", "F") and stream.tokens:
            if not tok and stream.in_pieces is stream.tokens[-1]:
                # A space parts the halves of "my selfe"; a newline between pieces is indentation.
                stream.pieces.append(" " if self._between.replace(TAG, "") == " " else "")
                self._defer(stream.tokens[-1], content, in_w)
        elif tok or self._markup or content.strip():
            token = self._add(attributes, tok or content, in_w)
            if part == "I":
                token.id = token.id.removesuffix(".1")
            if not tok and (part == "I" or self._markup or KEYERS_MARKS.search(content)):
                stream.in_pieces, stream.pieces, stream.attributes = token, [], attributes
                self._defer(token, content, in_w)
        else:
            self._text.append(self._between + content)
        if self._markup:
            self._markup = []
        if (get("eos") == "1" or get("unit") == "sentence") and part not in ("I", "M"):
            self._streams.end_sentence()

    def _add(self, attributes: Attributes, tok: str, in_w: bool) -> Token:
        get = attributes.get
        tok, spe, reg, lem, pos, is_word = labels_of(attributes, tok, in_w, self._habits.abbreviates)
        self.count = count = self.count + 1
        stream = self._streams.current
        name = get("id") or get(XML_ID, "")
        token = Token(
            name, count, tok, spe, reg, lem, pos, False, is_word, True, stream.line_opens, self._page, self._element
        )
        stream.line_opens = False
        if "resp" in attributes:
            token.corrected = corrected(attributes["resp"])
        if "cert" in attributes:
            token.cert = certainty(attributes["cert"])
        join = get("join")
        if not stream.tokens:
            self._streams.open_sentence(self._kind)
        elif stream.joins_next or join in ("left", "both"):
            stream.tokens[-1].space_after = False
        elif self._between != " " or self._habits.marks_spaces:
            stream.tokens[-1].space_after = not touch(stream.tokens[-1], token, self._between, self._habits)
        stream.tokens.append(token)
        stream.joins_next = join in ("right", "both")
        return token

    def _defer(self, token: Token, content: str, in_w: bool) -> None:
        """Put a token by until the chunk is read, since markup is transcribed far faster for many at once."""
        stream = self._streams.current
        stream.pieces += *self._markup, escape(content, quote=False)
        self._untranscribed[token.ord] = token, stream.attributes, in_w, stream.pieces
