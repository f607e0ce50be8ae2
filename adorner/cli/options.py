"""Options that mean the same in every command."""

from pathlib import Path

import click

# Nothing is checked here, so that a missing input fails alone and is in the report.
PATH = click.Path(path_type=Path, readable=False)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

inputs = click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="INPUT...")
output_folder = click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="DIR",
    help="Folder to write into.  [default: standard output]",
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Files to work on at once.  [default: all cores]"
)
report = click.option("--report", type=PATH, metavar="FILE", help="Write a row for each input to a .tsv or .csv file.")
model = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A model made by `adorner train`.  [default: early English]",
)
tagset = click.option(
    "--tagset", type=click.Choice(["nupos", "nupos3"], case_sensitive=False), help="Classic NUPOS or NUPOS 3."
)
lexicon = click.option(
    "--lexicon",
    "lexicons",
    type=_FILE,
    multiple=True,
    help="A table of your own spellings, names and abbreviations. May be repeated.",
)
config = click.option("--config", type=_FILE, help="A TOML file that sets element roles and the reading of a choice.")
