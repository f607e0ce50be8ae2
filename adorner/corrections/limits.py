"""What an adorned file can be corrected to."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from adorner.corpus.reader import read_tokens, read_work
from adorner.markup.profiles import PROFILES
from adorner.tagsets import definitions, is_punctuation, parts


@dataclass(frozen=True, slots=True)
class Limits:
    profile: str
    tagset: str
    tags: Mapping[str, str]
    """Each simple tag with its meaning."""

    @property
    def has_spe(self) -> bool:
        return "spe" in PROFILES[self.profile].attributes


def limits_of(path: Path, model: Path | None = None) -> Limits:
    """A tagset that has no table here is taken to be the tags in the file and those of `model`."""
    work = read_work(path)
    tags = definitions(work.tagset)
    if not tags:
        used = {part for tag in {token.pos for token in read_tokens(path)} for part in parts(tag)}
        if model:
            from adorner.model import load_model

            used.update(load_model(model).facts.tags)
        tags = {tag: "" for tag in sorted(used) if tag and not is_punctuation(tag)}
    return Limits(work.profile, work.tagset or "this file", tags)
