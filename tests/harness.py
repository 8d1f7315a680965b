"""Running the real daemon, and the engine on the built-in table, from a test."""

import asyncio
import inspect
import json
import socket
import subprocess
import sys
import sysconfig
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

from attrs import evolve
from click.testing import CliRunner

from gridwarden.adapters.writes import Channel
from gridwarden.bridge.cli import main
from gridwarden.bridge.config.configuration import ChatForm, load_config
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.table.dice import ScriptedDice
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.bridge.table.status import shown_conditions, words_of
from gridwarden.rules.model.events import Command

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
GRIDWARDEN = str(
    Path(sysconfig.get_path("scripts")) / ("gridwarden.exe" if sys.platform == "win32" else "gridwarden")
)
DEADLINE = 30
USER_FOLDERS = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


def toml(value) -> str:
    """A TOML value; `document` writes a whole file."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml(key)} = {toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def document(data: dict) -> str:
    return "".join(f"{toml(key)} = {toml(value)}\n" for key, value in data.items())


def write_config(folder: Path, tables: dict, **keys) -> Path:
    path = folder / "config.toml"
    path.write_text(document({"data_dir": "data", "web": {"port": 0}, **keys, "tables": tables}), "utf-8")
    return path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def gridwarden(*args, **options) -> subprocess.CompletedProcess:
    """The installed command."""
    command = [GRIDWARDEN, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False, **options)


def invoke(*args) -> subprocess.CompletedProcess:
    """The same in this process, which saves a second or two. The log stays the tests' own."""
    with patch("logging.basicConfig"):
        done = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    return subprocess.CompletedProcess(args, done.exit_code, done.stdout, done.stderr)


async def until(probe, expected=...):
    """Polls until `probe` gives `expected`, or anything true."""
    deadline = asyncio.get_running_loop().time() + DEADLINE
    while True:
        found = probe()
        found = await found if inspect.isawaitable(found) else found
        if found if expected is ... else found == expected:
            return found
        assert asyncio.get_running_loop().time() < deadline, f"waited for {expected}, last saw {found!r}"
        await asyncio.sleep(0.01)


class Desk:
    """The GM's command line to one table."""

    def __init__(self, table, dice, daemon=None):
        self.table, self.dice, self.daemon = table, dice, daemon

    def do(self, line, *, actor="", map="", dice=None, refused=False) -> str:
        if dice is not None:
            self.dice.script(dice)
        ruling = self.table.command(Command(line, actor=actor, map=map))
        said = "\n".join(words_of(self.table, ruling))
        assert ruling.refused == refused, said
        return said

    def token(self, name):
        game = self.table.game
        return game.tokens.get(name) or next(
            each for each in game.tokens.values() if game.label(each) == name
        )

    def hp(self, name):
        return self.token(name).stats["hp"]

    def conditions(self, name):
        return shown_conditions(self.table, self.token(name))

    def rulings(self):
        return [entry.ruling for entry in self.table.journal.entries()]


@asynccontextmanager
async def daemon_with(folder: Path, table: dict, **keys):
    """The real daemon in this process, with one table called "t" and scripted dice."""
    dice = ScriptedDice()
    config = load_config(write_config(folder, {"t": {"ruleset": "chaos", "chat": "long", **table}}, **keys))
    async with Daemon(config, dice=dice) as daemon:
        yield Desk(daemon.tables["t"], dice, daemon)


class Scene(Desk):
    """The engine and the bridge on the built-in table, with no loop. Takes a scenario's keys."""

    def __init__(self, folder: Path, *, house_rules: str = "", language="en", chat="long", **keys):
        if house_rules:
            (folder / "house.toml").write_text(house_rules, "utf-8")
        path = folder / "scene.toml"
        path.write_text(document({"ruleset": "house.toml" if house_rules else "chaos", **keys}), "utf-8")
        simulation = Simulation(load_scenario(path), language)
        simulation.table.reconfigure(evolve(simulation.table.config, chat=ChatForm(chat)))
        super().__init__(simulation.table, simulation.dice)
        self.board = simulation.board

    def types(self, player, line, *, dice=None, overheard=False) -> str:
        """Returns what this player's chat gained."""
        if dice is not None:
            self.dice.script(dice)
        before = len(self.chat(player))
        self.table.report(Command(line, player, gm=player == "GM", overheard=overheard))
        return "\n".join(self.chat(player)[before:])

    def chat(self, viewer) -> list[str]:
        return [
            say.text
            for say in self.board.chat
            if say.channel is Channel.PUBLIC
            or say.player == viewer
            or (say.channel is Channel.GM and viewer == "GM")
        ]
