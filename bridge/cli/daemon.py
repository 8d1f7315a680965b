"""`run` and `check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gridwarden.bridge.cli.group import config_option, main, show

if TYPE_CHECKING:
    from gridwarden.bridge.daemon import Daemon


@main.command()
@config_option
def run(config: Path) -> None:
    """Join the configured tables and referee them, until Ctrl+C."""
    import asyncio

    from gridwarden.bridge.config import load_config
    from gridwarden.bridge.daemon import Daemon, serve
    from gridwarden.bridge.logs import start_logging
    from gridwarden.bridge.problem import Problem

    daemon = Daemon(load_config(config))
    start_logging()
    try:
        asyncio.run(serve(daemon, _started))
    except Problem as problem:
        problem.language = daemon.config.language
        raise


def _started(daemon: "Daemon") -> None:
    from gridwarden.bridge.logs import start_logging
    from gridwarden.bridge.phrases import catalogue
    from gridwarden.rules.text import text

    start_logging(daemon.folder.log)
    show(catalogue(daemon.config.language).render(text("daemon.started", folder=str(daemon.folder.path))))
    for table in daemon.tables.values():
        if instructions := table.adapter.instructions():
            show(table.catalogue.render(instructions))


@main.command()
@config_option
def check(config: Path) -> None:
    """Test the configuration, the rules and the connection.

    Exits with 1 for a bad file or no connection. Missing stats and states only warn.
    """
    import asyncio

    from gridwarden.bridge.check import probe
    from gridwarden.bridge.config import load_config
    from gridwarden.bridge.control import Control, NotRunning
    from gridwarden.bridge.logs import start_logging
    from gridwarden.bridge.overview import findings
    from gridwarden.bridge.phrases import catalogue
    from gridwarden.rules.text import text

    loaded = load_config(config)
    words = catalogue(loaded.language)
    show(words.render(text("check.files", file=str(config))))
    start_logging(quiet=True)
    try:
        # A running daemon holds our name at the table, so it is asked in our place.
        tables = Control(config).call("status")["tables"]
    except NotRunning:
        tables = asyncio.run(probe(loaded))
    for name, status in tables.items():
        show("\n  ".join(map(words.render, findings(name, status))))
    sys.exit(0 if all(status["connected"] for status in tables.values()) else 1)
