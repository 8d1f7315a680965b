"""The command line. Each command imports what it needs, so that `do` and `--help` start quickly."""

import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwarden.bridge.adapters import ADAPTERS

if TYPE_CHECKING:
    from gridwarden.bridge.daemon import Daemon
    from gridwarden.bridge.scenario import Scenario

FILE = click.Path(path_type=Path)


def _default_config() -> Path:
    from gridwarden.bridge.folder import default_config

    return default_config()


def config_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "The configuration. [default: config.toml here, or in your user folder]"
    return click.option("--config", type=FILE, metavar="FILE", default=_default_config, help=help)(command)


def language_option(command: Callable[..., None]) -> Callable[..., None]:
    help = "[default: the system's]"
    return click.option("--language", type=click.Choice(["en", "de"], case_sensitive=False), help=help)(
        command
    )


def show(line: str, *, error: bool = False) -> None:
    """A token's name must not be able to steer the terminal."""
    plain = "".join(" " if (c < " " and c != "\n") or "\x7f" <= c <= "\x9f" else c for c in line)
    click.echo(plain, err=error)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from gridwarden.bridge.problem import Problem

        try:
            return super().invoke(ctx)
        except Problem as problem:
            from gridwarden.bridge.phrases import catalogue, system_language

            show(catalogue(problem.language or system_language()).render(problem.reason), error=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridwarden")
def main() -> None:
    """Referee a game on MapTool or Foundry VTT.

    \b
    Examples:
      gridwarden demo --auto
      gridwarden check
      gridwarden run
      gridwarden do "trap 3,0 damage=2d6 stop"
    """
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe defaults to a code page that has no arrows or minus signs.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)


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
    from gridwarden.bridge.control import Control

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
    """Show the running daemon's tables, tokens and open questions."""
    from gridwarden.bridge.control import Control

    control = Control(config)
    answer = control.call("status")
    if as_json:
        click.echo(json.dumps(answer))
        return
    from gridwarden.bridge.overview import overview
    from gridwarden.bridge.phrases import catalogue

    for name, table in answer["tables"].items():
        show("\n  ".join(map(catalogue(control.language).render, overview(name, table))))


@main.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each step.")
@language_option
def simulate(file: Path, as_json: bool, language: str | None) -> None:
    """Play a scenario file on the built-in table. Exits with 1 if a step is not as it expects."""
    from gridwarden.bridge.scenario import load_scenario

    _play(load_scenario(file), language, as_json)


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
    _play(load_scenario(PACKS / ruleset.lower() / DEMO), language, as_json=False)


def _play(scenario: "Scenario", language: str | None, as_json: bool) -> None:
    from gridwarden.bridge.logs import start_logging
    from gridwarden.bridge.phrases import system_language
    from gridwarden.bridge.simulate import Simulation
    from gridwarden.rules.text import text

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


@main.command()
@click.argument(
    "vtt", type=click.Choice([name for name in ADAPTERS if name != "builtin"], case_sensitive=False)
)
@click.option("--to", "folder", type=FILE, required=True, metavar="DIR")
def addon(vtt: str, folder: Path) -> None:
    """Write the part that installs into a VTT."""
    from gridwarden.bridge.adapters import adapter_class
    from gridwarden.bridge.problem import Problem
    from gridwarden.rules.text import text

    try:
        written = adapter_class(vtt).write_addon(folder)
    except OSError as error:
        raise Problem(text("folder.unusable", folder=str(folder), cause=error.strerror or "")) from None
    if written is None:
        raise Problem(text("addon.none", vtt=vtt))
    show(str(written))
