"""The one reader of adorned files: ours in any profile, EarlyPrint's and MorphAdorner's."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, cast

from adorner.batch.files import XML_SUFFIXES, find_inputs
from adorner.corpus.members import Members
from adorner.corpus.records import Sentence, Token, Work
from adorner.corpus.runs import Runs
from adorner.corpus.survey import Habits, Survey
from adorner.corpus.target import SentenceTarget
from adorner.errors import AdornerError
from adorner.paths import AnyPath, Paths
from adorner.sources import open_source, pull_parser
from adorner.sources.names import stem

_NO_TOKENS = ("holds no <w> or <pc> tokens", "Run `adorner adorn` on it first")
# Ids are written into every export as they stand.
_NOT_IN_A_NAME = re.compile(r"""[\s<>&"|]""")


def adorned_files(paths: Paths) -> list[Path]:
    """The files named, and the XML files in the folders named."""
    return [found.path for found in find_inputs(paths, XML_SUFFIXES)]


@contextmanager
def open_work(path: AnyPath) -> Iterator[tuple[Work, Iterator[Sentence]]]:
    """What a file says of itself, and its sentences. The file is read once, so it may be a pipe."""
    # Opened inside a generator, so that a failure in the caller's block is not blamed on this file.
    with closing(_read(Path(path))) as items:
        yield cast(Work, next(items)), cast("Iterator[Sentence]", items)


def _read(path: Path) -> Generator[Work | Sentence, None, None]:
    """The work first, then its sentences."""
    with open_source(path) as source:
        survey, opening = Survey(), []
        parser = pull_parser((), target=survey)
        for chunk in source:
            opening.append(chunk)
            parser.feed(chunk)
            if survey.is_done:
                break
        else:
            parser.close()
        if not survey.tokens:
            raise AdornerError(*_NO_TOKENS)
        yield (work := survey.work(stem(path)))
        if survey.is_corpus:
            members = Members(work)
            parser = pull_parser((), target=members)
            opening = list(_fed(parser, opening))
            yield from map(members.assign, _sentences(opening, _fed(parser, source), survey.habits()))
        else:
            yield from _sentences(opening, source, survey.habits())


def _fed(parser: Any, chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        parser.feed(chunk)
        yield chunk


def _sentences(opening: list[bytes], rest: Iterable[bytes], habits: Habits) -> Iterator[Sentence]:
    runs = Runs(b"".join(opening), habits.abbreviates)
    target = SentenceTarget(habits, runs)
    parser = pull_parser((), target=target)
    for chunk in chain(opening, rest):
        parser.feed(runs.lift(chunk))
        yield from _checked(target.assembly.take())
    parser.close()
    yield from _checked(target.assembly.take())
    if not target.assembly.count:
        raise AdornerError(*_NO_TOKENS)


def _checked(sentences: list[Sentence]) -> list[Sentence]:
    ids = [token.id for sentence in sentences for token in sentence.tokens]
    if _NOT_IN_A_NAME.search("".join(ids)):
        bad = next(filter(_NOT_IN_A_NAME.search, ids))
        raise AdornerError(f"the token id {bad!r} is not an XML name", "Give the token a legal id")
    return sentences


def read_work(path: AnyPath) -> Work:
    """What an adorned file says of itself. Only its opening is read."""
    with open_work(path) as (work, _):
        return work


def read_sentences(paths: Paths) -> Iterator[Sentence]:
    """The sentences of adorned files, in reading order."""
    for path in adorned_files(paths):
        with open_work(path) as (_, sentences):
            yield from sentences


def read_tokens(paths: Paths) -> Iterator[Token]:
    """The tokens of adorned files, in reading order."""
    return chain.from_iterable(sentence.tokens for sentence in read_sentences(paths))
