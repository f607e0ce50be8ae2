"""Citations as the cells under a sheet's `COLUMNS`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array
from adorner.columns import Column, column_of, picked
from adorner.corpus.batches import Form, forms_of
from adorner.corrections.columns import CHECK, COLUMNS, ORIGINALS, check_of
from adorner.corrections.concordance import Citation, Citations
from adorner.passage import Reading

_ROWS_AT_ONCE = 20_000
_THOUSANDTHS = np.array([f"{share / 1000:.3f}" for share in range(1001)], object)


class _Facts(NamedTuple):
    """An item for each row."""

    texts: dict[str, Iterable[str]]
    """The columns that need no more work."""
    forms: Column[Form]
    eos: Array
    confidence: Array
    runners_up: Column[Reading | None]


def rows(citations: Iterable[Citation]) -> Iterator[Sequence[str]]:
    remaining = iter(citations)
    while some := list(islice(remaining, _ROWS_AT_ONCE)):
        works, _, tokens, doubts, lefts, rights = zip(*some, strict=True)
        confidence, runners_up, _ = zip(*doubts, strict=True)
        texts: dict[str, Iterable[str]] = {name: map(attrgetter(name), tokens) for name in ("id", "page", "element")}
        texts |= {"ord": [str(token.ord) for token in tokens], "work": [work.id for work in works]}
        texts |= {"left": lefts, "right": rights}
        eos = np.array([token.eos for token in tokens])
        yield from _rows(_Facts(texts, forms_of(tokens), eos, np.array(confidence), column_of(runners_up)))


def rows_in_order(citations: Iterable[Citations]) -> Iterator[Sequence[str]]:
    """The same rows, for citations that are still columns."""
    return chain.from_iterable(_rows(_facts(each)) for each in citations)


def _facts(citations: Citations) -> _Facts:
    batch, doubts, tokens = citations.batch, citations.doubts, citations.tokens
    lefts, rights = citations.context.sides(tokens)
    texts: dict[str, Iterable[str]] = {
        "id": picked(batch.ids, tokens),
        "ord": map(str, picked(batch.ords, tokens)),
        "work": repeat(citations.work.id),
        "page": picked(batch.pages, tokens),
        "element": picked(batch.elements, tokens),
        "left": lefts,
        "right": rights,
    }
    return _Facts(
        texts, batch.forms.of(tokens), batch.eos[tokens], doubts.confidence[tokens], doubts.runners_up.of(tokens)
    )


def _rows(facts: _Facts) -> Iterator[Sequence[str]]:
    kinds, codes = np.unique(2 * facts.forms.codes + facts.eos, return_inverse=True)
    forms = list(Column(facts.forms.values, kinds // 2))
    by_kind = {name: list(map(attrgetter(name), forms)) for name in ORIGINALS if name != "eos"}
    by_kind["eos"] = list(Column("01", kinds % 2))
    by_kind[CHECK] = list(map(check_of, *(by_kind[name] for name in ORIGINALS)))
    columns = facts.texts | {name: np.array(values, object)[codes].tolist() for name, values in by_kind.items()}
    columns["confidence"] = _THOUSANDTHS[(facts.confidence.astype(float) * 1000 + 0.5).astype(np.intp)].tolist()
    columns["runner_up"] = facts.runners_up.map(lambda other: " / ".join(other[2:5]) if other else "").tolist()
    return zip(*(columns.get(name, repeat("")) for name in COLUMNS), strict=False)
