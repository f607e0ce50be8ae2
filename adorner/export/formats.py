"""The formats and their options. Light enough for the command line to import."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from adorner.errors import UsageError
from adorner.tagsets import TARGETS

SUFFIXES = {
    "conllu": ".conllu",
    "vrt": ".vrt",
    "tsv": ".tsv",
    "parquet": ".parquet",
    "text": ".txt",
    "simple": ".xml",
    "xmi": ".xmi",
}
"""Each format is written by the `write` function of the module that bears its name."""
FIELDS = ("spe", "reg", "lem")
"""The ways in which a token can be given as text."""
CWB_DECLARATIONS = (
    "-xsB -c utf8 -P pos -P lemma -P reg -P tok -P id -P space_after "
    "-S text:0+id+title+author+date+year -S p:0 -S s:0+n+kind+page -0 g"
)
"""What `cwb-encode` must be told of the files that `vrt` writes."""
BLACKLAB_FORMAT = Path(__file__).with_name("adorner.blf.yaml")


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"there is no {what} called {value!r}", f"Choose from {', '.join(choices)}")


@dataclass(frozen=True, slots=True)
class ExportOptions:
    to: str
    tagset: str | None = None
    """The tagset to write; by default the file's own."""
    field: str = "spe"
    ascii: bool = False
    """This and `field` are for `text` alone."""
    as_printed: bool = False
    """Keep the book's spacing: in `text`, and in `vrt` by Sketch Engine's `<g/>`."""

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("format", self.to, SUFFIXES),
            ("tagset", self.tagset or TARGETS[0], TARGETS),
            ("field", self.field, FIELDS),
        ):
            check_choice(what, value, choices)
        if self.to != "text" and (self.field != "spe" or self.ascii):
            raise UsageError("--field and --ascii shape plain text only", "Drop them, or use --to text")
        if self.as_printed and self.to not in ("text", "vrt"):
            raise UsageError(f"{self.to} always records the book's spacing", "Drop --as-printed")
