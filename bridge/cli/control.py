"""`do` and `status`, which talk to the running daemon."""

import json
import sys
from pathlib import Path

import click

from gridwarden.bridge.cli.group import config_option, main, show


@main.command(context_settings={"ignore_unknown_options": True})
@config_option
@click.argument("command", nargs=-1, required=True)
@click.option("--as", "actor", metavar="TOKEN", help="Act as this token.")
@click.option("--table", metavar="NAME", help="Needed if several are configured.")
@click.option("--map", metavar="NAME", help="[default: the one the GM looks at]")
def do(config: Path, command: tuple[str, ...], actor: str | None, table: str | None, map: str | None) -> None:
    """Give a GM command to the running daemon. Exits with 1 if it is refused.

    \b
    Examples:
      gridwarden do "fire 2,0 3,0"
      gridwarden do --as Mara "attack Orc"
      gridwarden do help
    """
    from gridwarden.bridge.support.control import Control

    answer = Control(config).call(
        "do", {"command": " ".join(command), "as": actor, "table": table, "map": map}
    )
    for line in answer["said"]:
        show(line, error=answer["refused"])
    sys.exit(int(answer["refused"]))


@main.command()
@config_option
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
def status(config: Path, as_json: bool) -> None:
    """Show the running daemon's tables, tokens and open questions.

    \b
    Examples:
      gridwarden status
      gridwarden status --json
    """
    from gridwarden.bridge.support.control import Control

    control = Control(config)
    answer = control.call("status")
    if as_json:
        click.echo(json.dumps(answer))
        return
    from gridwarden.bridge.support.phrases import catalogue
    from gridwarden.bridge.table.overview import overview

    for name, table in answer["tables"].items():
        show("\n  ".join(map(catalogue(control.language).render, overview(name, table))))
