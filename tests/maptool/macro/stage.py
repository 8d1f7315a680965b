"""The contract suite's stage, on the stand-in for the add-on."""

import asyncio
from contextlib import suppress

import aiohttp

from gridwarden.rules.model.grid import Grid
from gridwarden.rules.text.sheet import read_stat, write_stat
from tests.contract.stage import Stage
from tests.maptool.macro.standin import Table

SIZES = {1: "Medium", 2: "Large", 3: "Huge"}


class MapToolMacroStage(Stage):
    def __init__(self, *, timer=True):
        self.table, self.tokens = Table(), {}
        self._timer, self._ticks, self._http = timer, None, None
        self._window = asyncio.Lock()
        """MapTool does one thing at a time."""

    async def open(self, pieces):
        for piece in pieces:
            self.tokens[piece.name] = self.table.add(
                piece.name,
                piece.at,
                {stat: write_stat(value) for stat, value in piece.stats.items()},
                map=piece.map,
                owners=[piece.owner] if piece.owner else [],
                size=SIZES[piece.size],
                visible=piece.visible,
            )
        return {"adapter": "maptool-macro", "timer": self._timer, "stats": {"hp": "HP"}}

    async def attach(self, adapter):
        self.link = f"{adapter.context.address}/{adapter.context.secret}"
        self._http = self._http or aiohttp.ClientSession()
        await self.call({"kind": "hello"})
        if self._timer:
            self._ticks = asyncio.create_task(self._tick())

    async def close(self):
        if self._ticks:
            self._ticks.cancel()
            with suppress(asyncio.CancelledError):
                await self._ticks
        if self._http:
            await self._http.close()

    async def _tick(self):
        # The daemon stops before the stage does.
        with suppress(aiohttp.ClientError):
            while True:
                await asyncio.sleep(0.02)
                await self.call({"kind": "tick"})

    async def post(self, request):
        async with self._http.post(self.link, json=request, raise_for_status=True) as response:
            return await response.json()

    async def call(self, event):
        async with self._window:
            await self._talk(event)

    async def _talk(self, event):
        request = self.table.opening(event)
        while request:
            request = self.table.obey(await self.post(request))

    def _select(self, *names):
        self.table.selected = [self.tokens[name]["id"] for name in names]
        return self.tokens[names[0]]

    async def _drop(self, names, path):
        async with self._window:
            self._select(*names)
            drops = []
            for token in map(self.tokens.get, names):
                dx, dy = token["cell"][0] - path[0][0], token["cell"][1] - path[0][1]
                drop = self.table.drop(token, [(x + dx, y + dy) for x, y in path])
                drops += [drop] if token["visible"] else []
            for drop in drops:
                await self._talk(drop)

    async def drag(self, name, *waypoints, along=()):
        await self._drop((name, *along), Grid().through([self.tokens[name]["cell"], *map(tuple, waypoints)]))

    async def drag_without_path(self, name, to):
        await self._drop((name,), [self.tokens[name]["cell"], to])

    async def teleport(self, name, to):
        async with self._window:
            self._select(name)["cell"] = to

    async def edit(self, name, *, rename=None, **stats):
        async with self._window:
            token = self._select(name)
            token["name"] = rename or token["name"]
            token["properties"] |= {stat: write_stat(value) for stat, value in stats.items()}

    async def toggle(self, name, condition, on):
        async with self._window:
            states = self._select(name)["states"]
            (states.add if on else states.discard)(condition.title())

    async def mark(self, name, at):
        async with self._window:
            self.table.add(name, at, layer="OBJECT")

    async def type(self, player, command, *, secret=False):
        await self.call({"kind": "command", "player": "=" + player, "line": "=" + command})

    def _listed(self):
        return self.table.maps[self.table.ids["A"]]["initiative"]

    async def next_turn(self, steps=1):
        async with self._window:
            listed = self._listed()
            old = [listed["round"], listed["current"]]
            wraps, listed["current"] = divmod(listed["current"] + steps, len(listed["tokens"]))
            listed["round"] = 1 if listed["round"] < 0 else listed["round"] + wraps
            await self._talk({"kind": "turn", "old": old, "new": [listed["round"], listed["current"]]})

    async def at(self, name):
        return self.tokens[name]["cell"]

    async def stat(self, name, stat):
        return read_stat(self.tokens[name]["properties"].get(stat, ""))

    async def conditions(self, name):
        return {state.lower() for state in self.tokens[name]["states"]}

    async def order(self):
        listed, names = self._listed(), {token["id"]: name for name, token in self.tokens.items()}
        seated = [names[seat["tokenId"]] for seat in listed["tokens"]]
        return seated, seated[listed["current"]] if seated and listed["current"] >= 0 else None

    async def drawings(self):
        return sum(len(map["drawings"]) for map in self.table.maps.values())

    async def chat(self, viewer):
        return self.table.shown_to(viewer)
