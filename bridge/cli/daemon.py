"""`gridwarden run` and `gridwarden check`: join the configured tables."""

import asyncio
import sys
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import config_option, show
from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.console.access import invitation
from gridwarden.bridge.server.daemon import Daemon, serve
from gridwarden.bridge.setup.check import check_tables
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.logs import start_logging
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.text.sentences import text


@click.command()
@config_option
def run(config: Path) -> None:
    """Join the configured tables and referee them, until Ctrl+C.

    \b
    Examples:
      gridwarden run
      gridwarden run --config friday.toml
    """
    daemon = Daemon(load_config(config, sparing=True))
    start_logging()
    try:
        asyncio.run(serve(daemon, _started))
    except Problem as problem:
        problem.language = daemon.config.language
        raise


def _started(daemon: Daemon) -> None:

    start_logging(daemon.folder.log)
    render = catalogue(daemon.config.language).render
    show(render(text("daemon.started", folder=str(daemon.folder.path))))
    show(render(invitation(daemon.address, daemon.folder.secret())))
    for table in daemon.tables.values():
        if table.config.policy.watch:
            show(
                table.catalogue.render(text("setup.watching", table=table.name, file=str(daemon.config.path)))
            )
        if instructions := table.adapter.instructions():
            show(table.catalogue.render(instructions))


@click.command()
@config_option
@click.option("--add-missing", is_flag=True, help="Add missing states and properties without asking.")
def check(config: Path, add_missing: bool) -> None:
    """Test the configuration, the rules and the connection.

    Exits with 1 for a bad file or no connection. Slips in a rule, and missing stats and states, only
    warn. At a terminal, it offers to add what is missing to the campaign, where the VTT allows that.

    \b
    Examples:
      gridwarden check
      gridwarden check --config friday.toml --add-missing
    """
    loaded = load_config(config)
    start_logging(quiet=True)
    try:
        sys.exit(0 if check_tables(loaded, add_missing=add_missing) else 1)
    except Problem as problem:
        problem.language = loaded.language
        raise
