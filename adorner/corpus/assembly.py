"""Making tokens of token elements, and sentences of tokens."""

from collections.abc import Iterable

from adorner.corpus.records import Sentence, Token
from adorner.corpus.shapes import Content, Shape, labels_of
from adorner.corpus.spacing import TAG, touch
from adorner.corpus.streams import Streams
from adorner.corpus.survey import Habits
from adorner.markup.transcription import transcriptions
from adorner.passage import Kind


class Assembly:
    def __init__(self, habits: Habits) -> None:
        self.streams = Streams()
        self.count = 0
        self.element, self.kind, self.page = "", Kind.TEXT, ""
        self._habits = habits
        # Markup is transcribed far faster for many tokens at once, so they wait here for `take`.
        self._untranscribed: dict[int, tuple[Token, list[Content]]] = {}

    def add(self, shapes: Iterable[Shape], ids: Iterable[str], texts_before: Iterable[str]) -> None:
        """Take in token elements that follow one another."""
        streams, stream, habits = self.streams, self.streams.current, self._habits
        page, element = self.page, self.element
        plain_space = None if habits.marks_spaces else " "
        for shape, name, between in zip(shapes, ids, texts_before, strict=True):
            tok, spe, reg, lem, pos, is_word = shape.labels
            tokens, part = stream.tokens, shape.part
            if part and part != "I" and tokens:
                self._add_piece(shape.content, between)
            elif tok:
                self.count = count = self.count + 1
                name = name.removesuffix(".1") if part else name
                opens, stream.line_opens = stream.line_opens, False
                token = Token(
                    name, count, tok, spe, reg, lem, pos, False, is_word, True, opens, page, element,
                    shape.cert, shape.corrected,
                )  # fmt: skip
                if not tokens:
                    streams.open_sentence(self.kind)
                elif shape.joins_left or stream.joins_next:
                    tokens[-1].space_after = False
                elif between != plain_space:
                    tokens[-1].space_after = not touch(tokens[-1], token, between, habits)
                tokens.append(token)
                if shape.is_provisional and shape.content:
                    stream.in_pieces = self._untranscribed[count] = token, [shape.content]
            stream.joins_next = shape.joins_right
            if shape.ends_sentence:
                streams.end_sentence()

    def _add_piece(self, content: Content | None, between: str) -> None:
        stream = self.streams.current
        if content and stream.in_pieces and stream.in_pieces[0] is stream.tokens[-1]:
            # A space parts the halves of "my selfe"; a newline between pieces is indentation.
            space = " " if between.replace(TAG, "") == " " else ""
            stream.in_pieces[1].append(content._replace(xml=space + content.xml))
            self._untranscribed[stream.tokens[-1].ord] = stream.in_pieces

    def take(self) -> list[Sentence]:
        """The sentences finished since the last call."""
        habits, waiting = self._habits, self._untranscribed.values()
        fragments = ["".join(piece.xml for piece in pieces) for _, pieces in waiting]
        for (token, pieces), tok in zip(waiting, transcriptions(fragments, habits.keyed, habits.config), strict=True):
            labels = labels_of(pieces[0].attributes, tok or token.tok, pieces[0].in_w, habits.abbreviates)
            token.tok, token.spe, token.reg, token.lem, token.pos, token.is_word = labels
        self._untranscribed.clear()
        finished = self.streams.finished.copy()
        self.streams.finished.clear()
        return finished
