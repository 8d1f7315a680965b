"""`gridwarden init`: writes a configuration."""

from pathlib import Path

import click

from gridwarden.bridge.cli.shared import config_option, language_option
from gridwarden.bridge.config.adapters import ADAPTERS
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.setup.wizard import Wishes, set_up
from gridwarden.bridge.support.logs import start_logging


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[tuple[str, str]]:
    # The value is not repeated in the message, since it may be a password.
    if not all(each.find("=") > 0 for each in given):
        raise click.BadParameter("write KEY=VALUE, such as port=51234.")
    return [(key.strip(), value) for key, _, value in (each.partition("=") for each in given)]


def _rulesets(_: click.Context, __: click.Parameter, typed: str) -> list[str]:

    return [name for name in (*shipped(), *map(str, Path().glob("*.toml"))) if name.startswith(typed)]


@click.command()
@config_option
@language_option
@click.option("--adapter", type=click.Choice(list(ADAPTERS), case_sensitive=False), help="The kind of table.")
@click.option("--ruleset", metavar="NAME|FILE", shell_complete=_rulesets, help="Shipped rules, or your own.")
@click.option("--table", metavar="NAME", default="game", show_default=True, help="The table's name.")
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_pairs,
    help="Any other key of the table, stats.NAME, types.TYPE.NAME, states.NAME, rules.NAME, data_dir "
    "or web.port. Repeat it for each.",
)
@click.option("--no-input", is_flag=True, help="Ask nothing, and take the defaults.")
@click.option("--force", is_flag=True, help="Replace an existing file, and keep it as NAME.old.toml.")
def init(
    *,
    config: Path,
    language: str | None,
    adapter: str | None,
    ruleset: str | None,
    table: str,
    settings: list[tuple[str, str]],
    no_input: bool,
    force: bool,
) -> None:
    """Write a configuration, by asking and connecting.

    It starts in watch mode, which changes nothing on the table. What a flag answers is not asked.
    Exits with 0 if the file was written, also if the table was out of reach.

    \b
    Examples:
      gridwarden init
      gridwarden init --no-input --adapter foundry --ruleset chaos
      gridwarden init --no-input --adapter maptool --ruleset chaos --set version=1.18.6 --set password=secret
    """
    start_logging(quiet=True)
    set_up(
        Wishes(
            path=config,
            table=table,
            language=language,
            adapter=adapter,
            ruleset=ruleset,
            settings=settings,
            asking=not no_input,
            force=force,
        )
    )
