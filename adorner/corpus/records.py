"""What the reader of adorned files yields."""

from dataclasses import dataclass

from adorner.passage import Kind


@dataclass(frozen=True, slots=True)
class Work:
    """One adorned file. What the file does not say is an empty string."""

    id: str
    title: str
    author: str
    date: str
    profile: str
    tagset: str


@dataclass(slots=True)
class Token:
    """A word or a punctuation mark, whole even where markup cuts it into pieces."""

    id: str
    ord: int
    tok: str
    spe: str
    reg: str
    lem: str
    pos: str
    eos: bool
    is_word: bool
    space_after: bool = True
    """False where the next token of the sentence touches this one."""
    starts_line: bool = False
    """Whether a verse line opens with it."""
    page: str = ""
    element: str = ""
    """The nearest enclosing hard, line or jump element."""
    cert: float | None = None
    corrected: tuple[str, ...] = ()
    """The attributes that a person has corrected."""


@dataclass(slots=True)
class Sentence:
    """Sentences come in reading order: a note follows the sentence that it interrupts."""

    tokens: list[Token]
    block: int = 0
    """Shared by the sentences of one block, and by no others in the file."""
    stream: int = 0
    """0 for the main text; each note, stage direction or figure has a number of its own."""
    kind: Kind = Kind.TEXT
