"""The record of what people have suggested, approved, rejected and undone."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from adorner.corrections.columns import check_of
from adorner.corrections.log import timestamp
from adorner.corrections.records import Correction
from adorner.errors import AdornerError

SUGGESTED, APPROVED, REJECTED, WRITTEN = "suggested", "approved", "rejected", "written"
PROGRAM = ""
"""The author of the steps that nobody can undo: noting that an edit is in its file, or that the file has changed."""


class Entry(NamedTuple):
    """An edit that has not been undone."""

    n: int
    step: int
    state: str
    correction: Correction
    judge: str | None


class Edits:
    """The caller commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def begin_step(self, who: str) -> int:
        return self._database.execute("INSERT INTO steps (who, at) VALUES (?, ?)", (who, timestamp())).lastrowid or 0

    def add(self, step: int, correction: Correction) -> int:
        values, split = json.dumps(dict(correction.values)), " ".join(correction.split)
        edit = (step, correction.id, values, split, correction.join, correction.comment)
        return self._database.execute("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)", edit).lastrowid or 0

    def judge(self, step: int, edit: int, state: str, shown: Mapping[str, str]) -> None:
        self._database.execute("INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?)", (step, edit, state, json.dumps(shown)))

    def _where(self, condition: str, *arguments: object) -> list[Entry]:
        rows = self._database.execute(f"SELECT * FROM standing WHERE {condition} ORDER BY verdict, n", arguments)
        return list(map(_entry, rows))

    def of_word(self, name: str) -> list[Entry]:
        return self._where("word = ?", name)

    def of_step(self, step: int) -> list[Entry]:
        return self._where("step = ?", step)

    def approved_joins(self) -> list[Entry]:
        return self._where("joins > 0 AND state = ?", APPROVED)

    def words_with(self, *states: str) -> list[str]:
        query = f"SELECT DISTINCT word FROM standing WHERE state IN ({', '.join('?' * len(states))})"
        return [word for (word,) in self._database.execute(query, states)]

    def undo(self, who: str) -> list[str]:
        """Take back someone's last step, and name the words that it touched."""
        (step,) = self._database.execute("SELECT max(n) FROM steps WHERE who = ? AND NOT is_undone", (who,)).fetchone()
        if step is None:
            raise AdornerError("there is nothing of yours to undo", "Only your own edits can be undone")
        concerned = "n IN (SELECT n FROM edits WHERE step = ?1 UNION SELECT edit FROM verdicts WHERE step = ?1)"
        entries = self._where(concerned, step)
        if any(entry.state == WRITTEN for entry in entries):
            raise AdornerError("your last edit has been written to the XML", "Correct the word again instead")
        if judge := next((entry.judge for entry in entries if entry.judge not in (None, PROGRAM, who)), None):
            raise AdornerError(f"{judge} has since ruled on your last edit", "Correct the word again instead")
        self._database.execute("UPDATE steps SET is_undone = 1 WHERE n = ?", (step,))
        return list(dict.fromkeys(entry.correction.id for entry in entries))


def _entry(row: sqlite3.Row) -> Entry:
    shown = json.loads(row["shown"] or "{}")
    is_endorsed = row["state"] == APPROVED and row["judge"] != row["who"]
    correction = Correction(
        id=row["word"],
        values=json.loads(row["new_values"]),
        split=tuple(row["split"].split()),
        join=row["joins"],
        comment=row["comment"],
        who=f"{row['who']} (approved by {row['judge']})" if is_endorsed else row["who"],
        when=row["at"],
        shown=shown,
        check=check_of(*shown.values()) if shown else "",
    )
    return Entry(row["n"], row["step"], row["state"], correction, row["judge"])


def combined(corrections: Iterable[Correction]) -> Correction | None:
    """Successive corrections of one word as one. Dividing it anew, or relabelling it once split, starts afresh."""
    whole = None
    for later in corrections:
        if whole is None or later.split or later.join or (whole.split and set(later.values) != {"eos"}):
            whole = later
            continue
        who = ", ".join(dict.fromkeys([*whole.who.split(", "), later.who]))
        comment = "; ".join(filter(None, (whole.comment, later.comment)))
        values = {**whole.values, **later.values}
        whole = replace(later, values=values, split=whole.split, join=whole.join, who=who, comment=comment)
    return whole


def approved(entries: Iterable[Entry]) -> Correction | None:
    return combined(entry.correction for entry in entries if entry.state == APPROVED)


def disagree(corrections: Sequence[Correction]) -> bool:
    return any(
        (one.split, one.join) != (other.split, other.join)
        or any(other.values.get(name, value) != value for name, value in one.values.items())
        for one, other in combinations(corrections, 2)
    )
