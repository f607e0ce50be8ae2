"""A batch on the terminal: a progress bar, errors as they come, and a closing summary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from adorner.batch.outcomes import Outcome, Summary, Watcher


class _Progress(Watcher):
    bar: Any = None

    def begin(self, files: int) -> None:
        if files > 1 and sys.stderr.isatty():
            from tqdm import tqdm

            self.bar = tqdm(total=files, unit="file", leave=False, dynamic_ncols=True)

    def note(self, outcome: Outcome) -> None:
        if outcome.error:
            if self.bar:
                self.bar.clear()
            click.echo(outcome.error, err=True)
        if self.bar:
            self.bar.update()


@contextmanager
def watching() -> Iterator[Watcher]:
    """A watcher for `run_batch`."""
    progress = _Progress()
    try:
        yield progress
    finally:
        if progress.bar:
            progress.bar.close()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _closing_line(summary: Summary, verb: str) -> str:
    words = f" ({counted(summary.words, 'word')})" if summary.words else ""
    parts = [f"{verb} {counted(len(summary.having('done')), 'file')}{words} in {summary.seconds:.1f} s"]
    if skipped := summary.having("skipped"):
        parts.append(f"{len(skipped):,} already up to date")
    if summary.failed:
        parts.append(f"{len(summary.failed):,} failed")
    return "; ".join(parts) + "."


def finish(summary: Summary, verb: str) -> None:
    """Print the warnings and the summary, and exit with 1 if any file failed."""
    for source, warning in summary.warnings().items():
        click.echo(f"Warning: {source}: {warning}", err=True)
    # A lone file that failed has had its line, and one on standard output speaks for itself.
    if len(summary.outcomes) > 1 or any(outcome.target and not outcome.error for outcome in summary.outcomes):
        click.echo(_closing_line(summary, verb), err=True)
    if summary.failed:
        raise click.exceptions.Exit(1)
