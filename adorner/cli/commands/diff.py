"""`adorner diff`."""

from pathlib import Path

import click

from adorner.cli import options
from adorner.cli.progress import counted


@click.command("diff")
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--summary", is_flag=True, help="List each different change once, with its count, commonest first.")
def command(a: Path, b: Path, summary: bool) -> None:
    """List what differs between two adornments of a text.

    A and B are files, or folders whose files have the same names. They may have different profiles, tagsets and word
    divisions. The list is TSV on standard output.

    \b
    Examples:
      adorner diff adorned/sermon.xml corrected/sermon.xml
      adorner diff adorned corrected --summary
    """
    from itertools import chain

    from adorner.batch.atomic import atomic_stdout
    from adorner.corrections.comparing import SUMMARY_COLUMNS, Difference, diff, summarised
    from adorner.corrections.delimited import write_delimited

    rows = chain([SUMMARY_COLUMNS], summarised(diff(a, b))) if summary else chain([Difference._fields], diff(a, b))
    with atomic_stdout() as out:
        count = write_delimited(rows, out, "\t", marked=False) - 1
    click.echo(f"{counted(count, 'difference')}.", err=True)
