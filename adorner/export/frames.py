"""Adorned files as a pandas DataFrame."""

from typing import TYPE_CHECKING

from adorner.corpus.members import by_work
from adorner.corpus.reader import adorned_files, open_work
from adorner.export.table import TOKEN_COLUMNS, WORK_COLUMNS, batches, work_values
from adorner.extras import require
from adorner.paths import Paths

if TYPE_CHECKING:
    import pandas


def read_dataframe(paths: Paths, tagset: str | None = None) -> "pandas.DataFrame":
    """A row for each token of the files or folders, with the columns of `export --to tsv`.

    Words such as "null" and "None" stay words. `year` is a nullable integer, so `year // 10 * 10` is the decade.
    """
    library = require("pandas", "pandas")
    works, frames = [], []
    for path in adorned_files(paths):
        with open_work(path) as (work, sentences):
            for text, own in by_work(work, sentences):
                for columns in batches(text, own, tagset):
                    works.append(work_values(text))
                    frames.append(library.DataFrame(columns, columns=list(TOKEN_COLUMNS)))
    types = {name: "Int64" if kind is int else "category" for name, kind in WORK_COLUMNS.items()}
    about = library.DataFrame(works).astype(types)
    about = about.take(about.index.repeat([len(frame) for frame in frames])).reset_index(drop=True)
    frame: pandas.DataFrame = library.concat([about, library.concat(frames, ignore_index=True)], axis="columns")
    return frame
