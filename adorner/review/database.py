"""The SQLite file that holds a review: accounts, edits, and a copy of the words that can always be made again."""

import sqlite3
from pathlib import Path

from adorner.errors import AdornerError

FORMAT_VERSION = 1
DEFAULT_DATABASE = Path("review.sqlite")
_APPLICATION_ID = int.from_bytes(b"ADRN")
_SCHEMA = f"""
BEGIN;
CREATE TABLE accounts (name TEXT PRIMARY KEY COLLATE NOCASE, role TEXT NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, name TEXT NOT NULL, expires REAL NOT NULL);

CREATE TABLE works (n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, digest TEXT NOT NULL);
CREATE TABLE words (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ord, tok, spe, reg, lem, pos, eos, is_word, space_after,
    starts_line, page, element, corrected, block, stream, confidence, runner_up, is_known, is_damaged, before, after,
    by_spelling, by_left, by_right, by_ending
);
CREATE TABLE orders (name TEXT PRIMARY KEY, places BLOB NOT NULL);

-- Nothing below is ever deleted. A step is all that one person did at a stroke, and is undone as a whole.
CREATE TABLE steps (n INTEGER PRIMARY KEY, who TEXT NOT NULL, at TEXT NOT NULL, is_undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE edits (
    n INTEGER PRIMARY KEY, step INTEGER NOT NULL, word TEXT NOT NULL,
    new_values TEXT NOT NULL, split TEXT NOT NULL, joins INTEGER NOT NULL, comment TEXT NOT NULL
);
-- `shown` is the word as the file had it when the verdict was given.
CREATE TABLE verdicts (n INTEGER PRIMARY KEY, step INTEGER NOT NULL, edit INTEGER NOT NULL, state TEXT NOT NULL, shown);
CREATE INDEX edits_of_word ON edits (word);
CREATE INDEX edits_of_step ON edits (step);
CREATE INDEX joining_edits ON edits (joins) WHERE joins > 0;
CREATE INDEX verdicts_on_edit ON verdicts (edit);
CREATE INDEX verdicts_of_step ON verdicts (step);

CREATE VIEW standing AS
SELECT edits.*, made.who, made.at, coalesce(verdicts.state, 'suggested') AS state, verdicts.shown,
    verdicts.n AS verdict, verdicts.step AS verdict_step, judged.who AS judge
FROM edits
JOIN steps AS made ON made.n = edits.step AND NOT made.is_undone
LEFT JOIN verdicts ON verdicts.n = (
    SELECT max(each.n) FROM verdicts AS each JOIN steps ON steps.n = each.step
    WHERE each.edit = edits.n AND NOT steps.is_undone
)
LEFT JOIN steps AS judged ON judged.n = verdicts.step;

PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def connect(path: Path) -> sqlite3.Connection:
    """Open a review, or begin one. Each commit is on the disk before it returns."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It is to hold password hashes.
        database = sqlite3.connect(path, timeout=60, check_same_thread=False)
        database.row_factory = sqlite3.Row
        try:
            _prepare(database, path)
        except BaseException:
            database.close()
            raise
    except (sqlite3.Error, OSError) as error:
        raise AdornerError(f"cannot be opened as a review ({error})", "Name another file with --db", path) from None
    return database


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA synchronous = EXTRA")
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.executescript(_SCHEMA)
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise AdornerError("is some other program's database", "Name another file with --db", path)
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        cause = f"is a review in format {version}, and this release reads format {FORMAT_VERSION}"
        raise AdornerError(cause, "Upgrade adorner", path)
