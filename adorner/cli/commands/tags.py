"""`adorner tags`."""

import click

from adorner.cli import options
from adorner.errors import UsageError
from adorner.tagsets import NUPOS_FAMILY, belongs, definitions, is_punctuation, matches, meaning_of, parts

_NAMES = {"nupos": "classic NUPOS", "nupos3": "NUPOS 3", "nupos2": "NUPOS 2"}


def _explain(tag: str, tagsets: tuple[str, ...]) -> None:
    if is_punctuation(tag):
        tagset, meaning = "nupos", "punctuation, which is its own tag"
    else:
        tag = tag.lower()
        tagset = next((name for name in tagsets if belongs(tag, name)), "")
        if not tagset:
            raise _unknown(tag, tagsets)
        meaning = f"{meaning_of(tag, tagset)} [{_NAMES[tagset]}]"
    found = matches(tag, tagset)
    click.echo(f"{tag}: {meaning}")
    click.echo(
        f"  NUPOS {found.nupos}; NUPOS 3 {found.nupos3}; Penn {found.penn}; CLAWS5 {found.claws5}; "
        f"UD {found.upos} {found.features}".removesuffix(" _")
        + f"; broad class {found.broad}"
    )


def _unknown(tag: str, tagsets: tuple[str, ...]) -> UsageError:
    from rapidfuzz import fuzz, process

    known = list(dict.fromkeys(name for tagset in tagsets for name in definitions(tagset)))
    near = ", ".join(name for name, *_ in process.extract(tag, known, scorer=fuzz.ratio, limit=3))
    return UsageError(f"{tag!r} is not a tag", f"The nearest are {near}; `adorner tags` lists them all")


@click.command("tags")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@options.tagset
def command(tags: tuple[str, ...], tagset: str | None) -> None:
    """Explain part-of-speech tags, or with none list them all.

    \b
    Examples:
      adorner tags p-acp "pns11|vmb"
      adorner tags --tagset nupos3
    """
    for tag in tags:
        for part in parts(tag.strip()):
            _explain(part, (tagset,) if tagset else NUPOS_FAMILY)
    if not tags:
        click.echo("\n".join(f"{tag:<10}{meaning}" for tag, meaning in definitions(tagset or "nupos").items()))
