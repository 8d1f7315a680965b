"""`gridwarden simulate`: plays a scenario file."""

import json
import sys
from pathlib import Path

import click

from gridwarden.bridge.cli.shared import FILE, language_option, show
from gridwarden.bridge.config.scenario import Scenario, load_scenario
from gridwarden.bridge.support.logs import start_logging
from gridwarden.bridge.support.phrases import system_language
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.text.sentences import text


@click.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each step.")
@language_option
def simulate(file: Path, as_json: bool, language: str | None) -> None:
    """Play a scenario file on the built-in table. Exits with 1 if a step is not as it expects.

    \b
    Examples:
      gridwarden simulate ambush.toml
      gridwarden simulate ambush.toml --json
    """
    play(load_scenario(file), language, as_json)


def play(scenario: Scenario, language: str | None, as_json: bool) -> None:

    start_logging(quiet=True)
    simulation = Simulation(scenario, language or system_language())
    render = simulation.table.catalogue.render
    for warning in (*map(render, scenario.warnings), *simulation.opening_words):
        show(warning, error=True)
    for played in simulation.play():
        step = played.step
        typed = step.do or render(text("simulate.drag", cells=" ".join(f"{x},{y}" for x, y in step.drag)))
        if as_json:
            click.echo(json.dumps(played.state))
        else:
            show(
                "\n    ".join(
                    (f"{played.number}. {step.by or render(text('roll.gm'))}: {typed}", *played.state["said"])
                )
            )
        for fault in played.faults:
            show(
                render(
                    text("simulate.fault", file=str(scenario.path), step=played.number, do=typed, fault=fault)
                ),
                error=True,
            )
        if played.faults:
            if played.state["refused"] and as_json:
                show(" ".join(played.state["said"]), error=True)
            sys.exit(1)
