"""The start tags of a token's pieces, in whichever profile the file has."""

from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from adorner.corpus.records import Token
from adorner.corrections.columns import originals
from adorner.markup import syntax
from adorner.markup.ledger import ADDED_ATTRIBUTES, ADDED_ELEMENT
from adorner.markup.profiles import CORRECTED, FIELDS, Profile
from adorner.tokens.conventions import spelling_of

_JOINS = {(True, True): "both", (True, False): "left", (False, True): "right"}


@dataclass(frozen=True, slots=True)
class Form:
    """How one file writes its tokens."""

    profile: Profile
    from_source: tuple[str, ...] | None
    """Where adorning found tokens already there, the attributes that they came with."""
    counts_tokens: bool
    """Whether `ord`, if there is one, is ours to renumber."""


@dataclass(slots=True)
class StartTag:
    """A `<w>` or `<pc>`, with what the ledger says that adorning added. Values stay escaped."""

    name: str
    attributes: dict[str, str]
    form: Form
    is_added: bool = False
    added: set[str] = field(default_factory=set)

    @classmethod
    def parse(cls, tag: str, form: Form) -> "StartTag":
        added = set(syntax.attributes_of(tag.partition(ADDED_ATTRIBUTES)[2]))
        return cls(syntax.qualified_name(tag), syntax.attributes_of(tag), form, ADDED_ELEMENT in tag, added)

    def around(self, content: str) -> str:
        theirs = syntax.written({name: value for name, value in self.attributes.items() if name not in self.added})
        ours = syntax.written({name: value for name, value in self.attributes.items() if name in self.added})
        if self.is_added:
            opening = f"<{self.name}{syntax.written(self.attributes)}{ADDED_ELEMENT}"
        else:
            opening = f"<{self.name}{theirs}{ADDED_ATTRIBUTES if ours else ''}{ours}"
        return f"{opening}>{content}</{self.name}>" if content else f"{opening}/>"

    @property
    def is_pc(self) -> bool:
        return self.name.rpartition(":")[2].lower() == "pc"

    def name_of(self, wanted: str) -> str | None:
        """The attribute that holds a field here, or else would in the file's profile."""
        present = (name for name in self.attributes if FIELDS.get(name) == wanted)
        return next(present, self.form.profile.attributes.get(wanted))

    def put(self, name: str | None, value: str | None) -> None:
        """Set or, with no value, take away an attribute, if it has a name in this profile."""
        if name and value is None:
            self.attributes.pop(name, None)
        elif name and value is not None:
            if name not in self.attributes and self._is_adornment(name):
                self.added.add(name)
            self.attributes[name] = escape(value, {'"': "&quot;"})

    def _is_adornment(self, name: str) -> bool:
        """Whether `unadorn` should take away an attribute that a correction adds to a token of the source."""
        return self.form.from_source is not None and name not in (*self.form.from_source, "resp", "part", "join")

    def _rename(self, local_name: str) -> None:
        self.name = "".join(self.name.rpartition(":")[:2]) + local_name

    def label(self, token: Token, fields: set[str]) -> None:
        """Write these of the token's values, and say which values are a person's."""
        values, profile = originals(token), self.form.profile
        if "pos" in fields and self.is_pc == token.is_word and (self.is_pc or profile.punctuation == "pc"):
            self._rename("w" if token.is_word else "pc")
            self.put("unit", None)
            fields = fields | {"lem"}
        for name in (name for name in ("tok", "spe", "reg", "lem", "pos") if name in fields):
            is_implied = name == "reg" and profile.sparse_reg and token.reg == spelling_of(token.tok)
            self.put(self.name_of(name), None if is_implied else values[name])
        others = [mark for mark in self.attributes.get("resp", "").split() if not mark.startswith(CORRECTED)]
        self.attributes["resp"] = " ".join([*others, *(CORRECTED + name for name in token.corrected)])
        self.put("cert", None)

    def place(self, token: Token, number: int, count: int, order: str | None, touches: tuple[bool, bool]) -> None:
        """Make this the `number`th of the `count` pieces of a token that has been divided anew."""
        name = self.name_of("id")
        self.put(name, f"{token.id}.{number}" if count > 1 and name == "xml:id" else token.id)
        self.put("part", None if count == 1 else "I" if number == 1 else "F" if number == count else "M")
        self.put(self.name_of("join"), _JOINS.get(touches))
        # What EarlyPrint keeps in `orig` is the printed form of the token as it was divided before.
        self.put("orig", None)
        self.put("ord", order)

    def end_sentence(self, ends: bool, is_last_piece: bool) -> bool:
        """Say whether a sentence ends with this token. False if that needs an empty element after it."""
        if name := self.name_of("eos"):
            self.put(name, "01"[ends])
            return True
        is_said = ends and is_last_piece and self.is_pc
        if is_said or self.attributes.get("unit") == "sentence":
            self.put("unit", "sentence" if is_said else None)
        return is_said or not ends

    def sentence_mark(self) -> str:
        """The empty element that ends a sentence after this token."""
        mark = StartTag(self.name, {"unit": "sentence"}, self.form, self.is_added or self._is_adornment("unit"))
        mark._rename("pc")
        return mark.around("")
