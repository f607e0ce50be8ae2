"""`adorner unadorn`."""

from pathlib import Path

import click

from adorner.cli import options, progress


@click.command("unadorn")
@options.inputs
@options.output_folder
@options.jobs
@options.report
def command(inputs: tuple[Path, ...], output: Path | None, jobs: int | None, report: Path | None) -> None:
    """Take the token markup out, and give the source back.

    An INPUT is an adorned file, a folder of them, or - for standard input. SGML and plain text come back as XML.

    \b
    Example:
      adorner unadorn adorned -o restored
    """
    from adorner.batch.unadorning import unadorn_files

    with progress.watching() as watcher:
        summary = unadorn_files(inputs, output, jobs=jobs, report=report, watcher=watcher)
    progress.finish(summary, "Unadorned")
