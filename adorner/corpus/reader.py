"""The one reader of adorned files: ours in any profile, EarlyPrint's and MorphAdorner's."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from adorner.corpus.interim import chunks, parser
from adorner.corpus.records import Sentence, Token, Work
from adorner.corpus.survey import Survey
from adorner.corpus.target import SentenceTarget
from adorner.errors import AdornerError


def _survey(path: Path) -> Survey:
    survey = Survey()
    feeder = parser(survey)
    for chunk in chunks(path):
        feeder.feed(chunk)
        if survey.is_done:
            break
    return survey


def read_work(path: str | PathLike[str]) -> Work:
    """What a file says of itself. Only its opening is read."""
    return _survey(Path(path)).work(Path(path).name.split(".")[0])


def read_sentences(path: str | PathLike[str]) -> Iterator[Sentence]:
    """The sentences of an adorned file in reading order."""
    target = SentenceTarget(_survey(Path(path)).habits())
    feeder = parser(target)
    finished = target.streams.finished
    for chunk in chunks(path):
        feeder.feed(chunk)
        yield from finished
        finished.clear()
    feeder.close()
    yield from finished
    if not target.count:
        raise AdornerError("it holds no <w> or <pc> tokens", "Run `adorner adorn` on it first", path)


def read_tokens(path: str | PathLike[str]) -> Iterator[Token]:
    """The tokens of an adorned file in reading order."""
    for sentence in read_sentences(path):
        yield from sentence.tokens
