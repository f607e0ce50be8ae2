"""The `adorner` command."""

import importlib
import pkgutil

import click

from adorner import __version__
from adorner.cli import commands


@click.group()
@click.version_option(__version__)
def main() -> None:
    """Adorn early printed English with standard spellings, lemmas and parts of speech."""


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(importlib.import_module(f"{commands.__name__}.{_module.name}").command)
