"""The adapter on a port, with a list of its reports where the bridge would be."""

import asyncio
from contextlib import suppress
from itertools import count

from aiohttp import web

from gridwarden.adapters.contract import Context, Notice, Vocabulary
from gridwarden.adapters.foundry.adapter import FoundryAdapter, FoundrySettings
from gridwarden.adapters.writes import Failed, Landed, Write
from gridwarden.rules.model.events import Command, TableSeen
from tests.harness import until

SECRET = "open-sesame_42"
_WRITES = count()


def vocabulary(*stats, **mapped):
    names = {"hp": ("hp", "LP"), "hp_max": ("hp_max",), "hp_temp": (), "pc": (), "ac": ("ac", "RK")}
    return Vocabulary(
        stats=names | {stat: (stat,) for stat in stats},
        mapped_stats=mapped,
        conditions={
            name: (name,) for name in ("hidden", "prone", "unconscious", "dead", "poisoned", "engaged")
        },
        concealing=frozenset({"hidden"}),
        hazards={"fire": ("Fire", "Feuer")},
        markers={"fire": ("Fire", "Feuer")},
    )


class Host:
    def __init__(self, words=None, origins=()):
        self.reports = []
        self._words, self._settings = words or vocabulary(), FoundrySettings(origins)
        self._task = None

    async def start(self, port=0):
        async def route(request):
            response = await self.adapter.serve(request, request.match_info["path"])
            return web.Response(status=404) if response is None else response

        app = web.Application()
        app.router.add_route("*", "/link/friday{path:.*}", route)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        self.port = self._runner.addresses[0][1]
        self.address = f"http://127.0.0.1:{self.port}/link/friday"
        context = Context(
            "friday", self._words, self.reports.append, str, secret=SECRET, address=self.address
        )
        self.adapter = FoundryAdapter(self._settings, context)
        self._task = asyncio.create_task(self.adapter.run())
        return self

    async def stop(self):
        if task := self._task:
            self._task = None
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            await self._runner.cleanup()

    def all(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]

    async def next(self, kind):
        """Take the first report of this kind, waiting for it if need be."""
        found = (await until(lambda: self.all(kind)))[0]
        self.reports.remove(found)
        return found

    async def link(self, world, tab="GM"):
        """Pair a tab, and return the table that it reports."""
        await world.pair(self.adapter.pairing_code(), tab)
        self.table = await self.next(TableSeen)
        self.tokens = {token.id.partition(".")[2]: token for token in self.table.tokens}
        self.reports[:] = self.all(Notice)
        return self.table

    def start_writes(self, *changes):
        writes = [Write(f"write-{next(_WRITES)}", change) for change in changes]
        self.adapter.send(writes)
        return [write.id for write in writes]

    async def answer(self, write):
        found = (await until(lambda: [each for each in self.all(Landed | Failed) if each.write == write]))[0]
        self.reports.remove(found)
        return found

    async def write(self, change):
        return await self.answer(*self.start_writes(change))

    async def drain(self, world, tab="GM"):
        """Take every report so far but notices. A command comes after all that the tab has seen."""
        await world.type("/gw marker", tab)
        await until(lambda: any(each.text == "marker" for each in self.all(Command)))
        taken = [each for each in self.reports if not isinstance(each, Notice)]
        self.reports[:] = self.all(Notice)
        return [each for each in taken if not (isinstance(each, Command) and each.text == "marker")]
