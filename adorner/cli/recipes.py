"""The options that `train` and `evaluate` share."""

from pathlib import Path

import click

from adorner.cli.options import PATH

corpus = click.argument("corpus", nargs=-1, required=True, type=PATH, metavar="CORPUS...")
column = click.option(
    "--column",
    type=click.Choice(["upos", "xpos"], case_sensitive=False),
    default="upos",
    show_default=True,
    help="Which of a CoNLL-U file's tags to take.",
)
order = click.option(
    "--order",
    type=click.Choice(["1", "2", "variable"], case_sensitive=False),
    default="2",
    show_default=True,
    help="How many tags back the HMM looks; `variable` looks two back only where that pays.",
)
counted = click.option("--counted", is_flag=True, help="Take the HMM from counts alone: quicker, and less accurate.")
wordlists = click.option(
    "--wordlists",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The English word lists that the shipped model's card names.",
)
