"""`adorner review`."""

from pathlib import Path

import click

from adorner.cli import options


@click.command("review")
@click.argument("inputs", nargs=-1, type=options.PATH, metavar="INPUT...")
@click.option(
    "-o", "--output", type=options.PATH, metavar="DIR", help="Review copies in this folder, and leave the inputs alone."
)
@click.option(
    "--db", type=options.PATH, default="review.sqlite", show_default=True, metavar="FILE", help="Where edits are kept."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. Others need accounts.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A name by which others reach the site.")
@options.model
@options.lexicon
@click.option("--add-user", metavar="NAME", help="Make an account, or reset its password, and stop.")
@click.option(
    "--role",
    type=click.Choice(["contributor", "editor"], case_sensitive=False),
    default="contributor",
    show_default=True,
    help="With --add-user. Contributors suggest; editors approve and write to the XML.",
)
@click.option("--remove-user", metavar="NAME", help="Close an account, keep its edits, and stop.")
def command(
    inputs: tuple[Path, ...],
    output: Path | None,
    db: Path,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    model: Path | None,
    lexicons: tuple[Path, ...],
    add_user: str | None,
    role: str,
    remove_user: str | None,
) -> None:
    """Review and correct adorned files in a browser.

    Each edit is saved at once in the review's database. The files change only when an editor writes to them.

    \b
    Examples:
      adorner review adorned
      adorner review --add-user NAME --role editor
      adorner review adorned --host 0.0.0.0
    """
    if add_user is not None or remove_user is not None:
        from adorner.review.accounts import add_account, remove_account

        if add_user is not None:
            add_account(
                db, add_user, click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True), role
            )
        if remove_user is not None:
            remove_account(db, remove_user)
        click.echo(f"The accounts in {db} are changed.", err=True)
        return
    if not inputs:
        raise click.UsageError("Name the adorned files to review.")
    from adorner.review.serving import serve_review

    def announce(address: str) -> None:
        click.echo(f"Reviewing at {address} (Ctrl-C stops; edits are kept in {db})")

    click.echo("Reading the files, which takes longest the first time.", err=True)
    serve_review(
        inputs,
        output,
        database=db,
        host=host,
        port=port,
        allowed_hosts=allow_host,
        model=model,
        lexicons=lexicons,
        on_ready=announce,
    )
