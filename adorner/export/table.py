"""The table with a row a token, which TSV, Parquet and pandas all hold."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import Any

from adorner.corpus.records import Sentence, Token, Work
from adorner.export.rendering import retagger

WORK_COLUMNS = {"work": str, "title": str, "author": str, "date": str, "year": int}
"""The same in every row of a file."""
TOKEN_COLUMNS = {
    "sentence": int, "kind": str, "page": str, "element": str, "id": str, "ord": int,
    "tok": str, "spe": str, "reg": str, "lem": str, "pos": str, "eos": bool, "is_word": bool, "space_after": bool,
}  # fmt: skip
_BATCH_ROWS = 50_000


def work_values(work: Work) -> dict[str, str | int | None]:
    return dict(zip(WORK_COLUMNS, (work.id, work.title, work.author, work.date, work.year), strict=True))


def batches(work: Work, sentences: Iterable[Sentence], tagset: str | None) -> Iterator[dict[str, list[Any]]]:
    """The `TOKEN_COLUMNS`, some thousands of rows at a time."""
    tokens: list[Token] = []
    numbers: list[int] = []
    kinds: list[str] = []

    def batch() -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {"sentence": numbers, "kind": kinds}
        columns |= {name: list(map(attrgetter(name), tokens)) for name in TOKEN_COLUMNS if name not in columns}
        if tagset:
            columns["pos"] = list(map(retagger(work, tagset), columns["pos"], columns["lem"]))
        return columns

    for number, sentence in enumerate(sentences, 1):
        tokens += sentence.tokens
        numbers += repeat(number, len(sentence.tokens))
        kinds += repeat(sentence.kind.name.lower(), len(sentence.tokens))
        if len(tokens) >= _BATCH_ROWS:
            yield batch()
            tokens, numbers, kinds = [], [], []
    if tokens:
        yield batch()
