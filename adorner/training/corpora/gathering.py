"""Many labelled files as one corpus, read on several cores."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adorner import tagsets
from adorner.batch.workers import in_workers
from adorner.errors import AdornerError
from adorner.tagging import nupos
from adorner.training.corpora.completing import OpenCorpus, with_lemmas
from adorner.training.corpora.corpus import Corpus, Label, Labelled, Text
from adorner.training.corpora.documents import CUSTOM, Document, open_document, with_contractions
from adorner.training.corpora.formats import Column

MOST_TAGS = 3000
_BYTES_A_WORKER = 1 << 20
"""Less than this is read sooner than a process starts."""
_SHARES_A_WORKER = 6
_TELLING_SIZE = 100
"""A text with fewer tokens may lack another's tags by chance."""


class Gathered(NamedTuple):
    corpus: Corpus
    tagset: str
    paths: list[Path]
    """Of each of the corpus's texts."""


class _Share(NamedTuple):
    """What some files that follow one another hold."""

    number: int
    labels: list[Label]
    texts: list[Text]
    paths: list[Path]
    error: AdornerError | None = None


class _Reading(NamedTuple):
    """An order for a worker."""

    number: int
    paths: Sequence[Path]
    column: Column
    is_nupos: bool

    def carry_out(self) -> _Share:
        corpus, paths = OpenCorpus(self.is_nupos), list[Path]()
        try:
            for path in self.paths:
                with open_document(path, self.column) as document:
                    _add(document, corpus, paths)
        except AdornerError as error:
            return self.failure(error)
        return _Share(self.number, corpus.labels, corpus.texts, paths)

    def failure(self, error: AdornerError) -> _Share:
        return _Share(self.number, [], [], [], error)


def _add(document: Document, corpus: OpenCorpus, paths: list[Path]) -> None:
    if corpus.is_nupos != (document.tagset in tagsets.NUPOS_FAMILY):
        cause = f"its tags are {'not ' * corpus.is_nupos}NUPOS, unlike those it is to be learnt with"
        raise AdornerError(cause, "Train on one tagset at a time", document.path)
    sentences = (with_lemmas if corpus.is_nupos else with_contractions)(document.sentences)
    corpus.is_by_hand = not document.has_paragraphs
    corpus.add(Labelled(str(document.path), document.tagset, sentences))
    paths += [document.path] * (len(corpus.texts) - len(paths))


def gather(paths: Sequence[Path], column: Column, jobs: int | None, is_nupos: bool | None = None) -> Gathered:
    """The result does not depend on `jobs`. Unless `is_nupos` says, the first file decides."""
    with open_document(paths[0], column) as first:
        corpus, read = OpenCorpus(first.tagset in tagsets.NUPOS_FAMILY if is_nupos is None else is_nupos), list[Path]()
        _add(first, corpus, read)
    for share in _shares(paths[1:], column, corpus.is_nupos, jobs or os.cpu_count() or 1):
        numbers = np.array([corpus.number(label) for label in share.labels], np.int32)
        corpus.texts += [replace(text, labels=numbers[text.labels]) for text in share.texts]
        read += share.paths
    return _checked(corpus, read)


def gather_documents(documents: Sequence[Document]) -> Gathered:
    corpus, paths = OpenCorpus(documents[0].tagset in tagsets.NUPOS_FAMILY), list[Path]()
    for document in documents:
        _add(document, corpus, paths)
    return _checked(corpus, paths)


def _shares(paths: Sequence[Path], column: Column, is_nupos: bool, jobs: int) -> list[_Share]:
    size = sum(path.stat().st_size for path in paths if path.exists())
    workers = min(jobs, len(paths), size // _BYTES_A_WORKER)
    shares: Iterable[_Share]
    if workers < 2:
        shares = [_Reading(0, paths, column, is_nupos).carry_out()]
    else:
        step = -(-len(paths) // (workers * _SHARES_A_WORKER))
        orders = [_Reading(at, paths[at : at + step], column, is_nupos) for at in range(0, len(paths), step)]
        shares = in_workers(orders, workers)
    found = []
    for share in shares:
        if share.error:
            raise share.error
        found.append(share)
    return sorted(found, key=lambda share: share.number)


def tag_counts(corpus: Corpus, text: Text) -> Counter[str]:
    found = Counter[str]()
    for number, count in zip(*(each.tolist() for each in np.unique(text.labels, return_counts=True)), strict=True):
        found[corpus.labels[number].tag] += count
    del found[""]
    return found


def refuse_other_tags(gathered: Gathered, tags: Iterable[str], whose: str) -> None:
    """Two tagsets in one model would make every tag a toss between them."""
    wanted = set(tags)
    for text, path in zip(gathered.corpus.texts, gathered.paths, strict=True):
        counts = tag_counts(gathered.corpus, text)
        strange = Counter({tag: count for tag, count in counts.items() if tag not in wanted})
        if 2 * strange.total() > counts.total() and (counts.total() >= _TELLING_SIZE or len(strange) == len(counts)):
            examples = ", ".join(tag for tag, _ in strange.most_common(3))
            cause = f"most of its tags ({examples}) are not those of {whose}"
            raise AdornerError(cause, "Train on one tagset at a time", path)


def _checked(corpus: Corpus, paths: list[Path]) -> Gathered:
    path = paths[0] if len(paths) == 1 else None
    if not any(label.tag and any(map(str.isalnum, label.spelling)) for label in corpus.labels):
        raise AdornerError("there are no tagged words to learn from", "Give a corpus whose words have tags", path)
    if (tags := len({label.tag for label in corpus.labels if label.tag})) > MOST_TAGS:
        cause = f"there are {tags:,} different tags, and a model can have {MOST_TAGS:,}"
        raise AdornerError(cause, "Check that the tags stand where the format has them", path)
    if corpus.is_nupos:
        return Gathered(corpus, nupos.NAME, paths)
    names = {text.tagset for text in corpus.texts}
    gathered = Gathered(corpus, names.pop() if len(names) == 1 else CUSTOM, paths)
    longest = int(np.argmax([len(text.labels) for text in corpus.texts]))
    refuse_other_tags(gathered, tag_counts(corpus, corpus.texts[longest]), str(paths[longest]))
    return gathered
