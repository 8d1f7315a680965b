"""`log list` and `log export`, which read the journals with the daemon running or stopped."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import FILE, config_option, progress, show
from gridwarden.bridge.config.languages import table_languages
from gridwarden.bridge.review.formats import Wording
from gridwarden.bridge.review.library import Library
from gridwarden.bridge.review.record import FORMAT
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.control import Control
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.text.sentences import text

FORMATS = ("html", "md", "csv", "json")
MAX_NAMED = 8

_BY_SUFFIX = {f".{name}": name for name in FORMATS} | {".htm": "html"}
_table_option = click.option("--table", metavar="NAME", default="", help="[default: all]")
_language_option = click.option(
    "--language", type=click.Choice(["en", "de"], case_sensitive=False), help="[default: the table's]"
)


@click.group()
def log() -> None:
    """List and export the combat log.

    \b
    Examples:
      gridwarden log list --search ogre
      gridwarden log export --audience players --output friday.html
      gridwarden log export --fight 3 --format csv
    """


@contextmanager
def _library(config: Path, table: str, language: str | None) -> Iterator[Library]:
    control = Control(config)
    journals = {name: control.folder.journal(name) for name in control.folder.tables()}
    own_languages = {} if language else table_languages(config)
    language = language or control.language
    try:
        with progress(catalogue(language).render(text("review.reading"))) as show_share:
            library = Library(journals, language, table, own_languages)
            library.on_reading = show_share
            yield library
    except Problem as problem:
        problem.language = language
        raise


@log.command("list")
@config_option
@_table_option
@click.option("--search", metavar="WORDS", default="", help="Only where all these words occur.")
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@_language_option
def list_(config: Path, table: str, search: str, as_json: bool, language: str | None) -> None:
    """Show the evenings and their fights, the latest last.

    \b
    Examples:
      gridwarden log list
      gridwarden log list --search ogre
    """
    with _library(config, table, language) as library:
        evenings, say = library.listing(search), Wording(catalogue(library.language))
    if as_json:
        click.echo(json.dumps({"format": FORMAT, "evenings": evenings}))
        return
    for each in evenings:
        when = f"{say.day(each['started'])} {each['started'][11:16]}–{each['ended'][11:16]}"
        facts = {"number": each["number"], "table": each["table"], "when": when, "count": each["rulings"]}
        show(say("list.evening", **facts) + _titled(each))
        for fight in each["fights"]:
            names = ", ".join(fight["fighters"][:MAX_NAMED]) + (" …" if fight["fighters"][MAX_NAMED:] else "")
            facts = {"number": fight["number"], "map": fight["map"], "rounds": fight["rounds"]}
            show(
                "  "
                + say("list.fight", time=fight["started"][11:16], fighters=names, **facts)
                + _titled(fight)
            )
    if not evenings:
        show(say("no-match" if search else "empty"))


def _titled(span: Json) -> str:
    return f" · {span['title']}" if span["title"] else ""


@log.command()
@config_option
@click.option(
    "--format", type=click.Choice(FORMATS, case_sensitive=False), help="[default: by --output, or else md]"
)
@click.option(
    "--audience",
    type=click.Choice(["gm", "players"], case_sensitive=False),
    default="gm",
    show_default=True,
    help="The players' copy holds no secrets.",
)
@click.option("--evening", metavar="NUMBER|DAY", default="", help="From `log list`. [default: the latest]")
@click.option("--fight", metavar="NUMBER", type=int, help="One fight, from `log list`.")
@click.option("--campaign", is_flag=True, help="Each character's totals and records over all evenings.")
@click.option(
    "--pictures/--no-pictures",
    default=None,
    help="The map's picture in the replay. It shows all rooms. [default: only in the GM's copy]",
)
@_table_option
@click.option("--output", "-o", type=FILE, metavar="FILE", help="[default: standard output]")
@_language_option
def export(
    *,
    config: Path,
    format: str | None,
    audience: str,
    evening: str,
    fight: int | None,
    campaign: bool,
    pictures: bool | None,
    table: str,
    output: Path | None,
    language: str | None,
) -> None:
    """Write an evening, a fight or the campaign as HTML, Markdown, CSV or JSON.

    \b
    Examples:
      gridwarden log export --audience players --output friday.html
      gridwarden log export --fight 3 --format csv
      gridwarden log export --campaign --output campaign.html
    """
    if bool(evening) + (fight is not None) + campaign > 1:
        raise click.UsageError("Give only one of --evening, --fight and --campaign.")
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "md")
    with _library(config, table, language) as library:
        chosen = library.campaign() if campaign else library.excerpt(evening, fight, pictures=pictures)
        content = chosen.exported(audience, format, library.on_reading)
        if output:
            try:
                output.write_bytes(content)
            except OSError as error:
                cause = error.strerror or ""
                raise Problem(text("file.unwritable", file=str(output), cause=cause)) from None
    if output is None:  # only now has the progress bar ended
        click.echo(content, nl=False)
