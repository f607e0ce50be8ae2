"""What can be counted, and the table that comes of it. Light enough for the command line to import."""

from collections.abc import Sequence
from typing import NamedTuple, Self

Cell = str | int | float


class Subject(NamedTuple):
    title: str
    columns: tuple[str, ...]


SUBJECTS = {
    "lemmas": Subject("Lemmas", ("lemma",)),
    "spellings": Subject("Spellings", ("spelling",)),
    "standard": Subject("Standard spellings", ("standard",)),
    "tags": Subject("Tags", ("tag",)),
    "names": Subject("Names", ("name",)),
    "changes": Subject("Standardisations", ("spelling", "standard")),
}


class Table(NamedTuple):
    """Each row holds the words counted, then the figures."""

    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]

    def top(self, count: int | None) -> Self:
        return self._replace(rows=self.rows[:count])
