"""One open page. The table only notes here what changed, so a slow browser never holds it up."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import structlog
from aiohttp import WSMsgType, web

from gridwarden.adapters.builtin.adapter import BuiltinAdapter
from gridwarden.bridge.console import odds, saving, views
from gridwarden.bridge.console.feed import Feed
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Piece, pieces_of, touched_by
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.mechanics.movement import MAX_PATH
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.text.sentences import text

PIECES_AT_ONCE = 250
PAUSE = 0.03
"""Seconds between updates, so that a burst of rulings is sent as one."""
LOOK_AGAIN = 1.0
"""Seconds between looks at whether a changed configuration has replaced the table."""

log = structlog.get_logger()


class Session:
    def __init__(
        self,
        socket: web.WebSocketResponse,
        table: Table,
        tables: Mapping[str, Table],
        language: str,
        config_file: Path | None,
    ) -> None:
        self._socket, self._table, self._tables = socket, table, tables
        self._language, self._config_file = language, config_file
        self._feed = Feed(table)
        self._dirty: dict[Piece, None] = {}
        self._changed = asyncio.Event()
        self._told: Json = {}
        self._rules = ""
        self._book = self._rulebook()
        self._aiming: asyncio.Task[None] | None = None

    def _rulebook(self) -> Rulebook:
        return Rulebook(self._table.pack, catalogue(self._language, self._table.pack.phrases))

    def _is_current(self) -> bool:
        return self._tables.get(self._table.name) is self._table

    def _note(self, ruling: Ruling | None) -> None:
        if ruling:
            self._dirty |= dict.fromkeys(touched_by(ruling.effects, self._table.game))
            self._feed.note(ruling)
        self._changed.set()

    async def run(self) -> None:
        self._table.listeners.append(self._note)
        telling = asyncio.create_task(self._tell())
        try:
            async for message in self._socket:
                if message.type is WSMsgType.TEXT and self._is_current():
                    await self._take(message.data)
        finally:
            self._table.listeners.remove(self._note)
            for task in filter(None, (telling, self._aiming)):
                task.cancel()

    async def _send(self, message: Json) -> None:
        with suppress(ConnectionError):
            await self._socket.send_str(json.dumps(message, separators=(",", ":")))

    async def _tell(self) -> None:
        self._changed.set()
        try:
            await self._feed.look_back()
            while self._is_current():
                if self._changed.is_set() or self._dirty:
                    self._changed.clear()
                    if update := self._update():
                        await self._send(update)
                    await asyncio.sleep(0 if self._dirty else PAUSE)
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_AGAIN):
                            await self._changed.wait()
        except Exception:
            log.exception("console failed", table=self._table.name)
        await self._socket.close()

    def _update(self) -> Json:
        """What the page has not been told yet. A large board goes in portions, before all else."""
        table, update = self._table, dict[str, Any]()
        if self._rules != table.rules_digest:
            self._rules, self._book = table.rules_digest, self._rulebook()
            self._dirty |= dict.fromkeys(pieces_of(table.game))
            update["rules"] = views.rules_of(table, self._book)
        scene = views.ConsoleScene(table, self._book)
        for piece in list(islice(self._dirty, PIECES_AT_ONCE)):
            del self._dirty[piece]
            update.setdefault("scene", {}).setdefault(piece[0], {})[piece[1]] = scene.view(piece)
        if not self._dirty:
            update |= self._feed.news(scene)
            status = views.status_of(table, self._book) | {
                "tables": list(self._tables),
                "turns": self._feed.turns,
            }
            if status != self._told:
                self._told = status
                update |= {"status": status, "now": table.clock()}
        return update

    async def _take(self, data: str) -> None:
        id = None
        try:
            request = json.loads(data)
            id = request["id"]
            if request["ask"] == "aim":
                if self._aiming:
                    self._aiming.cancel()
                self._aiming = asyncio.create_task(self._aim(id, _command(request)))
                return
            answer = self._answer(request)
        except Problem as problem:
            answer = {"refused": True, "said": [self._book.words.render(problem.reason)]}
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            answer = {"refused": True, "said": [self._book.say("console.not-understood")]}
        await self._send({"id": id, **answer})

    async def _aim(self, id: object, command: Command) -> None:
        await self._send(
            {"id": id, **await odds.forecast(self._table, self._book, command, self._is_current)}
        )

    def _answer(self, request: Json) -> Json:
        table, book = self._table, self._book
        match request["ask"]:
            case "do":
                ruling = table.command(_command(request))
                return {
                    "refused": ruling.refused,
                    "said": [book.words.render(p).strip() for p in ruling.reply],
                }
            case "token":
                return views.sheet_of(table, book, str(request["token"]))
            case "drag":
                self._drag(str(request["token"]), [(int(x), int(y)) for x, y in request["way"]])
                return {"said": []}
            case "house-rules":
                file = saving.save_house_rules(table, self._config_file, request["changes"])
            case "encounter":
                name, replace = str(request["name"]), request.get("replace") is True
                path = saving.encounter_path(self._config_file, name)
                if path.exists() and not replace:
                    return {"exists": True, "said": [book.say("console.exists", file=path.name)]}
                saving.save_encounter(table, str(request["map"]), path)
                return {"said": [book.say("console.encounter-saved", file=str(path), name=path.name)]}
            case unknown:
                raise ValueError(unknown)
        return {"said": [book.say("console.saved", file=str(file))]}

    def _drag(self, token: str, way: list[tuple[int, int]]) -> None:
        board = self._table.adapter
        if not isinstance(board, BuiltinAdapter) or not 0 < len(way) <= MAX_PATH:
            raise ValueError("no drag")
        if any(abs(each) >= 10**7 for cell in way for each in cell):
            raise ValueError("no cell")
        if token not in board.tokens:
            raise Problem(text("token.gone"))
        board.drag(token, way)


def _command(request: Json) -> Command:
    line, actor, map = (str(request.get(key) or "") for key in ("line", "actor", "map"))
    return Command(line.strip().removeprefix("!"), actor=actor, map=map)
