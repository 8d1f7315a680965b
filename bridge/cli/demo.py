"""`demo`."""

from typing import TYPE_CHECKING

import click

from gridwarden.bridge.cli.group import language_option, main
from gridwarden.bridge.cli.simulate import play

if TYPE_CHECKING:
    pass


@main.command()
@click.option("--auto", is_flag=True, help="Play the fight through, print the rulings and exit.")
@click.option("--ruleset", default="chaos", show_default=True, metavar="NAME")
@language_option
def demo(auto: bool, ruleset: str, language: str | None) -> None:
    """A sample fight on the built-in table."""
    from gridwarden.bridge.rulesets import DEMO, PACKS, shipped
    from gridwarden.bridge.scenario import load_scenario

    if ruleset.lower() not in shipped():
        raise click.BadParameter(f"one of: {', '.join(shipped())}", param_hint="--ruleset")
    play(load_scenario(PACKS / ruleset.lower() / DEMO), language, as_json=False)
