"""A sample table to play on, in a folder that goes when the demo ends."""

import shutil
from itertools import takewhile
from pathlib import Path

from gridwarden.bridge.config.configuration import Config, load_config
from gridwarden.bridge.config.scenario import MAP, Scenario
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.model.events import Command

TABLE = "demo"
FOLDER_PREFIX = "gridwarden-demo-"


def is_demo(config: Config) -> bool:
    """Whether all that is saved will be gone when the daemon stops."""
    return config.path is not None and config.path.parent.name.startswith(FOLDER_PREFIX)


def demo_config(folder: Path, ruleset: str, language: str, scene: Path | None = None) -> Config:
    """Writes and loads a configuration. It is a real file, so that the console's forms can save."""
    path = folder / "config.toml"
    if scene:
        shutil.copyfile(scene, folder / scene.name)
    path.write_text(
        f'data_dir = "data"\nlanguage = "{language}"\n\n[web]\nport = 0\n\n'
        f'[tables.{TABLE}]\nadapter = "builtin"\nruleset = "{ruleset}"\n'
        'rules = { player-numbers = "ask", skip-defeated = "auto" }\n'
        + (f'scenario = "{scene.name}"\n' if scene else ""),
        "utf-8",
    )
    return load_config(path)


def set_stage(table: Table, scenario: Scenario) -> None:
    """Places the hazards that the sample fight begins with."""
    for step in takewhile(lambda step: step.do and not step.by, scenario.steps):
        if table.pack.find("hazards", step.do.split()[0]):
            table.command(Command(step.do, map=MAP))
