"""A batch's report: a row a file."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

from adorner.batch.atomic import atomic_write, blaming
from adorner.batch.files import Task, refuse_overwriting
from adorner.batch.outcomes import Outcome, Summary
from adorner.errors import UsageError
from adorner.sources.names import SGML_SUFFIXES, XML_SUFFIXES, extension

COLUMNS = ("source", "output", "status", "work", "words", "unknown_rate", "gaps", "seconds", "warning", "error")


def _text(value: object) -> str:
    """A spreadsheet would take a file called =x.xml for a formula."""
    text = str(value or "")
    return f"./{text}" if text[1:] and text.startswith(("=", "+", "-", "@")) else text


def _row(outcome: Outcome, warning: str) -> dict[str, object]:
    row: dict[str, object] = {
        "source": _text(outcome.source),
        "output": "" if outcome.error else _text(outcome.target),
        "status": outcome.status,
        "seconds": f"{outcome.seconds:.2f}",
        "warning": warning,
        "error": _text(outcome.error),
    }
    if counts := outcome.counts:
        rate = f"{counts.unknown / counts.words:.4f}" if counts.words else ""
        row |= {"work": _text(counts.work), "words": counts.words, "unknown_rate": rate, "gaps": counts.gaps}
    return row


def check_report(path: Path, tasks: Collection[Task]) -> None:
    """Refuse before any work a report that could not be written, or only at the cost of another file."""
    refuse_overwriting([path], (task.source for task in tasks))
    if path.is_dir() or extension(path) in (*XML_SUFFIXES, *SGML_SUFFIXES, ".xlsx"):
        raise UsageError("a report is a .tsv or .csv file", "Give it such a name", path)
    if path.absolute() in {task.target.absolute() for task in tasks if task.target}:
        raise UsageError("the report would replace an output", "Give it another name", path)
    with blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)


def write_report(summary: Summary, path: Path) -> None:
    """Comma-separated if the name ends in .csv, and otherwise tab-separated."""
    is_csv = path.suffix.lower() == ".csv"
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS, delimiter="," if is_csv else "\t", lineterminator="\n")
    writer.writeheader()
    warnings = summary.warnings()
    writer.writerows(_row(outcome, warnings.get(outcome.source, "")) for outcome in summary.outcomes)
    with atomic_write(path) as file:
        # Excel reads a CSV file as UTF-8 only after a byte-order mark.
        file.write(table.getvalue().encode("utf-8-sig" if is_csv else "utf-8", "backslashreplace"))
