"""The installed daemon as a process, on the stand-in MapTool server."""

import asyncio
from contextlib import asynccontextmanager

from gridwarden.bridge.support.control import Control
from gridwarden.bridge.support.errors import Problem
from tests.contract.stage import Piece
from tests.harness import GRIDWARDEN, until, write_config
from tests.maptool.stage import MapToolStage

SHEET = {"hp": 1_000_000, "ac": 10, "str": 0, "ref": 0, "int": 0}


@asynccontextmanager
async def maptool_with(*pieces):
    """Yields the stage, and the keys of its table."""
    stage = MapToolStage()
    keys = await stage.open(list(pieces) or [Piece("Orc", (0, 0), SHEET)])
    try:
        yield stage, {"ruleset": "chaos", **keys}
    finally:
        await stage.close()


class Process:
    def __init__(self, folder, tables):
        self.config, self.output = write_config(folder, tables), folder / "output.txt"
        self.control, self.child = Control(self.config), None

    async def start(self, **options):
        with self.output.open("ab") as output:
            command = GRIDWARDEN, "run", "--config", self.config
            self.child = await asyncio.create_subprocess_exec(
                *command, stdout=output, stderr=output, **options
            )

    async def kill(self):
        if self.child and self.child.returncode is None:
            self.child.kill()
            await self.child.wait()

    async def call(self, route, body=None):
        """None if no daemon answers."""
        try:
            return await asyncio.to_thread(self.control.call, route, body)
        except Problem:
            return None

    async def do(self, line):
        return await self.call("do", {"command": line})

    async def joined(self):
        async def table():
            assert self.child.returncode is None, self.output.read_text("utf-8")
            tables = (await self.call("status") or {"tables": {}})["tables"]
            return next((each for each in tables.values() if each["connected"]), None)

        return await until(table)
