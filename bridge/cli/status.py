"""`gridwarden status`: shows what the running daemon knows."""

import json
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import config_option, show
from gridwarden.bridge.support.control import Control
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.overview import overview


@click.command()
@config_option
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
def status(config: Path, as_json: bool) -> None:
    """Show the running daemon's tables, tokens and open questions.

    \b
    Examples:
      gridwarden status
      gridwarden status --json
    """
    control = Control(config)
    answer = control.call("status")
    if as_json:
        click.echo(json.dumps(answer))
        return

    for name, table in answer["tables"].items():
        show("\n  ".join(map(catalogue(control.language).render, overview(name, table))))
