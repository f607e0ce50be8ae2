"""`adorner stats`."""

from pathlib import Path

import click

from adorner.cli import options
from adorner.cli.progress import counted
from adorner.stats.records import SUBJECTS
from adorner.tagsets import TARGETS

_SHOWN = 25


@click.command("stats")
@options.inputs
@click.option(
    "--of",
    type=click.Choice(list(SUBJECTS), case_sensitive=False),
    help="What to count: `standard` is standard spellings, `changes` is each spelling with its standard one.  "
    "[default: lemmas; with --lemma, spellings]",
)
@click.option("--lemma", metavar="PATTERN", help="Count only the words with this lemma, and show every row.")
@click.option(
    "--reference",
    type=options.PATH,
    multiple=True,
    metavar="INPUT",
    help="Rank keywords by log-likelihood against this file or folder. May be repeated.",
)
@click.option(
    "--tagset", type=click.Choice(TARGETS, case_sensitive=False), help="Tagset to count.  [default: the files' own]"
)
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help=f"Rows to give.  [default: {_SHOWN}; in a file, all]"
)
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Write the table to a .tsv or .csv file.")
@click.option("--plot", type=options.PATH, metavar="FILE", help="Also draw it in a .png, .svg or .pdf file.")
def command(
    inputs: tuple[Path, ...],
    of: str | None,
    lemma: str | None,
    reference: tuple[Path, ...],
    tagset: str | None,
    top: int | None,
    output: Path | None,
    plot: Path | None,
) -> None:
    """Count lemmas, spellings, tags or names, or find keywords.

    An INPUT is an adorned file, a folder of them, or - for standard input. A PATTERN ignores case and accents, and may
    hold * ? and [uv].

    \b
    Examples:
      adorner stats adorned --lemma virtue
      adorner stats adorned --of changes -o changes.tsv
      adorner stats plays --reference sermons --plot keywords.png
    """
    from adorner.stats.counting import count_words
    from adorner.stats.output import aligned, check_targets, save_plot, save_table
    from adorner.stats.tables import frequencies, keywords

    check_targets(output, plot)
    of = of or ("lemmas" if lemma is None else "spellings")
    words = count_words(inputs)
    table = (
        keywords(words, count_words(reference), of, lemma, tagset)
        if reference
        else frequencies(words, of, lemma, tagset)
    )
    shown = table.top(top or (None if lemma else _SHOWN))
    if output:
        save_table(table := table.top(top), output)
        click.echo(f"Wrote {counted(len(table.rows), 'row')} to {output}.", err=True)
    else:
        click.echo(aligned(shown))
        if more := len(table.rows) - len(shown.rows):
            click.echo(f"{more:,} more; see --top and -o.", err=True)
    if plot:
        save_plot(shown, plot)
