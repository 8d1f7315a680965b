"""`gridwarden do`: gives the running daemon a command."""

import sys
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import config_option, show
from gridwarden.bridge.support.control import Control


@click.command(context_settings={"ignore_unknown_options": True})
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
    answer = Control(config).call(
        "do", {"command": " ".join(command), "as": actor, "table": table, "map": map}
    )
    for line in answer["said"]:
        show(line, error=answer["refused"])
    sys.exit(int(answer["refused"]))
