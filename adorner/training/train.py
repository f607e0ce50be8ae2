"""From labelled files to a model in a folder."""

from dataclasses import replace
from pathlib import Path

import regex

from adorner.corpus.reader import AnyPath, Paths
from adorner.errors import UsageError
from adorner.model import Model, load_model
from adorner.training.abbreviations import abbreviations_in
from adorner.training.documents import labelled_files
from adorner.training.fitting import Recipe, Report, fit
from adorner.training.formats import Column
from adorner.training.gathering import Gathered, gather
from adorner.training.storing import check_target, store
from adorner.training.transitions import Order
from adorner.training.wordlists import WordLists, read_wordlists


def quiet(step: str) -> None:
    """The `Report` that says nothing."""


def train(
    corpus: Paths,
    output: AnyPath,
    *,
    column: Column = "upos",
    order: Order = "2",
    counted: bool = False,
    wordlists: AnyPath | None = None,
    jobs: int | None = 1,
    report: Report = quiet,
) -> Model:
    """Make a model, named after the folder `output`, and store it there. With `jobs` of None, read on all cores."""
    folder = Path(output)
    check_target(folder)
    recipe = Recipe(regex.sub(r"[^\w.-]+", "-", folder.resolve().name), order, counted)
    lists = read_wordlists(Path(wordlists)) if wordlists else None
    paths = labelled_files(corpus)
    report(f"Reading {len(paths):,} file{'s' * (len(paths) > 1)}")
    store(trained(gather(paths, column, jobs), recipe, lists, report), folder)
    return load_model(folder)


def trained(gathered: Gathered, recipe: Recipe, lists: WordLists | None, report: Report) -> Model:
    """The word lists name the abbreviations of English; without them, they are found in the corpus."""
    if lists is None:
        recipe = replace(recipe, abbreviations=abbreviations_in(gathered.corpus))
    elif not gathered.corpus.is_nupos:
        raise UsageError("the word lists are for English in NUPOS, and this corpus is not", "Leave out --wordlists")
    return fit(gathered.corpus, gathered.tagset, recipe, lists or WordLists(), report)
