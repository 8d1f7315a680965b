"""The table's end of both protocols, as small as will do, so that it adds little to what is measured."""

import asyncio
import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import aiohttp
import msgpack

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.maptool.network.frames import Splitter, pack, unpack
from gridwarden.adapters.maptool.network.login import key_for, seal

SIZE = 50
PASSWORD = "benchmark"
SHEET = {"hp": 10**9, "ac": 10, "str": 1, "ref": 1, "int": 0}
LENGTH = 10


class Peer(ABC):
    """Token n stands at the start of row n, and is dragged along it and back."""

    def __init__(self, tokens: int, walls: int) -> None:
        self.columns, self.walls = [0] * tokens, walls
        self.health = [SHEET["hp"]] * tokens
        self._awaited = 0
        self._arrived: asyncio.Future[float] | None = None

    @abstractmethod
    async def keys(self) -> dict[str, Any]:
        """Its part of `[tables.NAME]`."""

    @abstractmethod
    async def join(self, address: str, secret: str) -> None: ...

    @abstractmethod
    def _drag(self, paths: dict[int, list[int]]) -> bytes: ...

    @abstractmethod
    async def _send(self, data: bytes) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def drag(self, rows: Sequence[int]) -> float:
        """Seconds from the drop to the last of their hit-point writes."""
        way = list(range(LENGTH + 1))
        paths = {row: way[::-1] if self.columns[row] else way for row in rows}
        for row, path in paths.items():
            self.columns[row] = path[-1]
        data = self._drag(paths)
        self._awaited, self._arrived = len(rows), asyncio.get_running_loop().create_future()
        start = perf_counter()
        await self._send(data)
        async with asyncio.timeout(60):
            return await self._arrived - start

    def _hurt(self, row: int, health: int, when: float) -> None:
        if health >= self.health[row]:
            raise AssertionError("a write that took no hit points")
        self.health[row] = health
        self._awaited -= 1
        if self._awaited == 0 and self._arrived:
            self._arrived.set_result(when)


class MapToolPeer(Peer):
    ZONE = "A" * 32

    async def keys(self) -> dict[str, Any]:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._open, self._joined = asyncio.Event(), asyncio.Event()
        self._zone = self._whole_zone()
        port = self._server.sockets[0].getsockname()[1]
        return {"adapter": "maptool", "port": port, "password": PASSWORD, "version": "1.18.6"}

    async def join(self, address: str, secret: str) -> None:
        self._open.set()
        await self._joined.wait()

    def _token(self, row: int, path: Sequence[int] = ()) -> dict[str, Any]:
        sheet = SHEET | {"hp": self.health[row]}
        return {
            **{"id": f"{row:032X}", "name": f"Orc {row}", "kind": "NPC", "layer": "TOKEN", "visible": True},
            **{"x": self.columns[row] * SIZE, "y": row * SIZE, "snapped": True, "sized": True},
            **{"width": 100, "height": 100, "scale_x": 1, "scale_y": 1, "property_type": "Basic"},
            "properties": [{"key": key, "value": str(value)} for key, value in sheet.items()],
            "path": {"points": [{"x": column, "y": row} for column in path]},
        }

    def _whole_zone(self) -> Any:
        ends = [(f"{n:032X}", {"x": 5000 + n % 2 * SIZE, "y": n // 2 * SIZE}) for n in range(2 * self.walls)]
        walls = wire.Walls(
            corners=[{"id": id, "at": at} for id, at in ends],
            walls=[{"start": a, "end": b} for (a, _), (b, _) in zip(ends[::2], ends[1::2], strict=True)],
        )
        return wire.Zone(
            id=self.ZONE,
            name="Map",
            grid={"size": SIZE, "square": {}},
            units=5,
            visible=True,
            tokens=[self._token(row) for row in range(len(self.columns))],
            walls=walls.SerializeToString(),
            initiative={"current": -1, "round": -1, "zone": self.ZONE},
        )

    def _drag(self, paths: dict[int, list[int]]) -> bytes:
        tokens = [self._token(row, path) for row, path in paths.items()]
        ids = [token["id"] for token in tokens]
        # The start goes out when the mouse is pressed, long before the drop.
        self._post(
            wire.Message(start_drag={"player": "GM", "zone": self.ZONE, "leader": ids[0], "tokens": ids})
        )
        puts = [wire.Message(put_token={"zone": self.ZONE, "token": token}) for token in tokens]
        for row, put in zip(paths, puts, strict=True):
            self._zone.tokens[row].CopyFrom(put.put_token.token)
        messages = [wire.Message(stop_drag={"zone": self.ZONE, "leader": ids[0]}), *puts]
        return b"".join(pack(each.SerializeToString()) for each in messages)

    async def _send(self, data: bytes) -> None:
        self._writer.write(data)

    def _post(self, message: Any) -> None:
        self._writer.write(pack(message.SerializeToString()))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer, splitter = writer, Splitter()
        login = deque([self._challenge, self._welcome])
        await self._open.wait()
        try:
            while data := await reader.read(1 << 16):
                when = perf_counter()
                for body in map(unpack, splitter.feed(data)):
                    if login:
                        login.popleft()(wire.Handshake.FromString(body))
                    else:
                        self._take(wire.Message.FromString(body), when)
        except ConnectionError:
            pass
        writer.close()

    def _challenge(self, handshake: Any) -> None:
        salt, iv = os.urandom(128), os.urandom(16)
        riddle = seal(key_for(PASSWORD, salt), iv, handshake.hello.name.encode() + b"nonce", gcm=True)
        self._post(wire.Handshake(challenge={"salt": salt, "iv": iv, "riddles": [riddle]}))

    def _welcome(self, _: Any) -> None:
        self._post(wire.Handshake(welcome={"gm": True}))
        self._post(wire.Message(set_campaign={"campaign": {"id": "C" * 32, "zones": [self._zone]}}))
        self._joined.set()

    def _take(self, message: Any, when: float) -> None:
        if message.HasField("get_zone"):
            self._post(wire.Message(put_zone={"zone": self._zone}))
        elif message.HasField("update_token") and message.update_token.update == Update.PROPERTY:
            row, health = int(message.update_token.token, 16), message.update_token.values[1].text
            self._zone.tokens[row].properties[0].value = health
            self._hurt(row, int(health), when)

    async def close(self) -> None:
        self._server.close()


class FoundryPeer(Peer):
    PATH = "system.health.value"

    async def keys(self) -> dict[str, Any]:
        return {"adapter": "foundry"}

    async def join(self, address: str, secret: str) -> None:
        self._session = aiohttp.ClientSession()
        self._socket = await self._session.ws_connect(address, origin="http://localhost:30000")
        await self._say(
            "hello", protocol=1, secret=secret, foundry="13.351", system="worldbuilding", user="GM"
        )
        await self._socket.receive()
        rows = range(len(self.columns))
        others = {f"system.attributes.{key}.value": value for key, value in SHEET.items() if key != "hp"}
        await self._say("world", id="world")
        await self._say(
            "changes",
            scenes=[{"id": "s", "name": "Map", "grid": 1, "size": SIZE}],
            sheets=[{"id": f"a{row}", "values": {self.PATH: self.health[row], **others}} for row in rows],
            tokens=[self._token(row) for row in rows],
            walls=[
                {"id": f"s.w{n}", "scene": "s", "ends": [5000, n * SIZE, 5050, n * SIZE]}
                for n in range(self.walls)
            ],
        )
        await self._say("ready")
        self._reading = asyncio.create_task(self._read())

    def _token(self, row: int) -> dict[str, Any]:
        place = {"x": self.columns[row] * SIZE, "y": row * SIZE}
        return {
            "id": f"s.{row}",
            "scene": "s",
            "name": f"Orc {row}",
            "sheet": f"a{row}",
            "display_name": 30,
            **place,
        }

    def _drag(self, paths: dict[int, list[int]]) -> bytes:
        move = os.urandom(8).hex()
        legs = [
            {
                **{"token": f"s.{row}", "method": "dragging", "id": move, "movement": move},
                "origin": {"x": path[0] * SIZE, "y": row * SIZE},
                "waypoints": [{"x": column * SIZE, "y": row * SIZE} for column in path[1:]],
            }
            for row, path in paths.items()
        ]
        return msgpack.packb({"type": "changes", "tokens": [self._token(row) for row in paths], "legs": legs})

    async def _send(self, data: bytes) -> None:
        await self._socket.send_bytes(data)

    async def _say(self, kind: str, **fields: object) -> None:
        await self._send(msgpack.packb({"type": kind, **fields}))

    async def _read(self) -> None:
        async for frame in self._socket:
            when, message = perf_counter(), msgpack.unpackb(frame.data)
            if message["type"] == "ping":
                await self._say("pong")
            for write in message.get("writes", ()):
                values = {step["path"]: [step["before"], step["after"]] for step in write.get("steps", ())}
                await self._say("done", id=write["id"], values=values)
                if self.PATH in values:
                    self._hurt(int(write["token"].removeprefix("s.")), values[self.PATH][1], when)

    async def close(self) -> None:
        await self._session.close()


PEERS: dict[str, type[Peer]] = {"MapTool": MapToolPeer, "Foundry": FoundryPeer}
