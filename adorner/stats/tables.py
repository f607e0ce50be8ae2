"""Frequency lists and keywords."""

import math
from collections import Counter
from collections.abc import Callable

from adorner.corrections.keys import fold, matcher
from adorner.errors import AdornerError, UsageError
from adorner.stats.counting import Word
from adorner.stats.records import SUBJECTS, Cell, Table
from adorner.tagsets import NUPOS_FAMILY, broad_class, convert

Key = tuple[str, ...]


def _tags(word: Word, tagset: str | None) -> list[Key]:
    return [(convert(tag, word.tagset, tagset, lemma) if tagset else tag,) for tag, lemma in word.parts() if tag]


def _names(word: Word, _: str | None) -> list[Key]:
    return [(lemma,) for tag, lemma in word.parts() if broad_class(tag, word.tagset) in ("proper noun", "PROPN")]


def _changes(word: Word, _: str | None) -> list[Key]:
    spe, reg = word.spe.lower(), word.reg.lower()
    return [(spe, reg)] if spe != reg else []


_KEYS: dict[str, Callable[[Word, str | None], list[Key]]] = {
    "lemmas": lambda word, _: [(lemma,) for _, lemma in word.parts()],
    "spellings": lambda word, _: [(word.spe.lower(),)],
    "standard": lambda word, _: [(word.reg.lower(),)],
    "tags": _tags,
    "names": _names,
    "changes": _changes,
}


def _common_tagset(*samples: Counter[Word]) -> str | None:
    """Files in different members of the NUPOS family are counted in NUPOS 3, which all of them map into."""
    return "nupos3" if len({word.tagset for words in samples for word in words} & {*NUPOS_FAMILY}) > 1 else None


def _has_lemma(word: Word, lemma: str) -> bool:
    fits = matcher((lemma,))
    return any(fits(fold(own)) for _, own in word.parts())


def _check_lemma(lemma: str | None, *samples: Counter[Word]) -> None:
    words = [word for sample in samples for word in sample] if lemma is not None else []
    if lemma is not None and not any(_has_lemma(word, lemma) for word in words):
        likely = sorted({word.lem for word in words if lemma.casefold() in (word.spe.casefold(), word.reg.casefold())})
        remedy = f"Try {' or '.join(likely)}" if any(likely) else "Give the modern dictionary form"
        raise AdornerError(f"no word has the lemma {lemma!r}", remedy)


def _tally(words: Counter[Word], of: str, lemma: str | None, tagset: str | None) -> Counter[Key]:
    if of not in SUBJECTS:
        raise UsageError(f"{of!r} cannot be counted", f"Choose from {', '.join(SUBJECTS)}")
    tally: Counter[Key] = Counter()
    for word, count in words.items():
        if lemma is None or _has_lemma(word, lemma):
            for key in _KEYS[of](word, tagset):
                tally[key] += count
    return tally


def _subject(of: str, lemma: str | None) -> str:
    return SUBJECTS[of].title + (f" of “{lemma}”" if lemma else "")


def frequencies(words: Counter[Word], of: str = "lemmas", lemma: str | None = None, tagset: str | None = None) -> Table:
    """Every one of the `SUBJECTS`, commonest first; with `lemma`, among the words that have it."""
    _check_lemma(lemma, words)
    tally, size = _tally(words, of, lemma, tagset or _common_tagset(words)), words.total()
    ranked = sorted(tally.items(), key=lambda item: (-item[1], item[0]))
    rows: list[tuple[Cell, ...]] = [(*key, count, 1e6 * count / size) for key, count in ranked]
    return Table(f"{_subject(of, lemma)} in {size:,} words", (*SUBJECTS[of].columns, "count", "per_million"), rows)


def log_likelihood(count: int, size: int, other_count: int, other_size: int) -> float:
    """Dunning's G² in Rayson and Garside's form; negative where the first sample has fewer than its share."""
    rate = (count + other_count) / (size + other_size)
    g2 = 2 * sum(seen * math.log(seen / (rate * of)) for seen, of in ((count, size), (other_count, other_size)) if seen)
    return abs(g2) if count * other_size >= other_count * size else -abs(g2)


def keywords(
    words: Counter[Word], others: Counter[Word], of: str = "lemmas", lemma: str | None = None, tagset: str | None = None
) -> Table:
    """What most sets `words` apart from `others`, in either direction, most telling first."""
    size, other_size = words.total(), others.total()
    if not (size and other_size):
        raise AdornerError("one set of texts has no words", "Compare two sets that have")
    _check_lemma(lemma, words, others)
    tagset = tagset or _common_tagset(words, others)
    ours, theirs = _tally(words, of, lemma, tagset), _tally(others, of, lemma, tagset)
    scores = {key: log_likelihood(ours[key], size, theirs[key], other_size) for key in ours | theirs}
    rows: list[tuple[Cell, ...]] = [
        (*key, ours[key], theirs[key], 1e6 * ours[key] / size, 1e6 * theirs[key] / other_size, scores[key])
        for key in sorted(scores, key=lambda key: (-abs(scores[key]), key))
    ]
    columns = "count", "count_against", "per_million", "per_million_against", "log_likelihood"
    return Table(
        f"{_subject(of, lemma)} in {size:,} words against {other_size:,}", (*SUBJECTS[of].columns, *columns), rows
    )
