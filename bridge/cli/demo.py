"""`gridwarden demo`: plays a sample fight."""

import asyncio
import tempfile
import threading
import webbrowser
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import language_option, show
from gridwarden.bridge.cli.simulate import play
from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped
from gridwarden.bridge.config.scenario import Scenario, load_scenario
from gridwarden.bridge.console.access import login_link
from gridwarden.bridge.console.demo import FOLDER_PREFIX, TABLE, demo_config, set_stage
from gridwarden.bridge.server.daemon import Daemon, serve
from gridwarden.bridge.support.logs import start_logging
from gridwarden.bridge.support.phrases import system_language
from gridwarden.rules.text.sentences import text

DUNGEON = PACKS / "dungeon-demo.toml"


@click.command()
@click.option("--auto", is_flag=True, help="Play the fight through, print the rulings and exit.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--dungeon", is_flag=True, help="A small dungeon with a lever, an ambush, stairs and more.")
@click.option("--ruleset", metavar="NAME", help="[default: chaos]")
@language_option
def demo(auto: bool, no_browser: bool, dungeon: bool, ruleset: str | None, language: str | None) -> None:
    """A sample fight on the built-in table, in the browser. Nothing of it is kept.

    \b
    Examples:
      gridwarden demo
      gridwarden demo --dungeon
      gridwarden demo --auto --language de
    """
    ruleset = (ruleset or ("dnd5e" if dungeon else "chaos")).lower()
    if dungeon and ruleset != "dnd5e":
        raise click.BadParameter("the sample dungeon is played with dnd5e", param_hint="--ruleset")
    if ruleset not in shipped():
        raise click.BadParameter(f"one of: {', '.join(shipped())}", param_hint="--ruleset")
    scenario = load_scenario(DUNGEON if dungeon else PACKS / ruleset / DEMO)
    if auto:
        play(scenario, language, as_json=False)
    else:
        _serve(scenario, ruleset, language or system_language(), browser=not no_browser)


def _serve(scenario: Scenario, ruleset: str, language: str, *, browser: bool) -> None:

    def invite(daemon: Daemon) -> None:
        table, link = daemon.tables[TABLE], login_link(daemon.address, daemon.folder.secret())
        set_stage(table, scenario)
        show(table.catalogue.render(text("console.demo", link=link)))
        if scenario.path == DUNGEON:
            show(table.catalogue.render(text("dungeon.tour")))
        if browser:
            # Opening may wait until the browser is closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    def started(daemon: Daemon) -> None:
        # The table's own task is waiting to open the board, and goes first.
        asyncio.get_running_loop().call_soon(invite, daemon)

    start_logging(quiet=True)
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX, ignore_cleanup_errors=True) as folder:
        config = demo_config(Path(folder), ruleset, language, scenario.path)
        asyncio.run(serve(Daemon(config), started))
