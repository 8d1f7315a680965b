"""The console's HTTP routes. They are private: the page and the daemon always come from one version."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from aiohttp import web

from gridwarden.bridge.console import access, encounters, pages
from gridwarden.bridge.console.host import Host
from gridwarden.bridge.console.pictures import Pictures
from gridwarden.bridge.console.session import Session
from gridwarden.bridge.review import export_process
from gridwarden.bridge.review.campaign import Campaign
from gridwarden.bridge.review.excerpt import Excerpt
from gridwarden.bridge.review.gallery import Gallery
from gridwarden.bridge.review.library import MEDIA_TYPES, Library
from gridwarden.bridge.review.record import AUDIENCES
from gridwarden.bridge.review.spans import Evening, FightSpan, Span, moment
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.text.catalogue import LANGUAGES

MAX_MESSAGE = 2**20
HEARTBEAT = 20
PICTURES_WITHIN = 5.0

_KEEP = "private, max-age=31536000, immutable"


class Console:
    def __init__(self, host: Host) -> None:
        self._host, self._tables = host, host.tables
        self._sockets: set[web.WebSocketResponse] = set()
        self._pictures: dict[str, Pictures] = {}
        self._reading = asyncio.Lock()

    def add_to(self, app: web.Application) -> None:
        pages.add_page(app, access.PAGE, pages.FOLDERS, self._host.folder.secret())
        app.router.add_get("/console/setup", self._to_setup)
        app.router.add_get("/console/texts", self._texts)
        app.router.add_get("/console/socket", self._socket)
        app.router.add_get("/console/evenings", self._evenings)
        app.router.add_get("/console/encounter", self._encounter)
        app.router.add_get("/console/scenery", self._scenery)
        app.router.add_get("/console/picture/{name}", self._picture)
        app.router.add_get("/console/export", self._export)
        app.on_shutdown.append(self._hang_up)

    async def _to_setup(self, request: web.Request) -> web.Response:
        """The set-up page listens on this computer alone, so its key goes nowhere else."""
        if not (self._host.setup_link and request.remote and ip_address(request.remote).is_loopback):
            raise web.HTTPNotFound
        raise web.HTTPFound(f"{self._host.setup_link}&{request.rel_url.raw_query_string}")

    def _table_of(self, request: web.Request) -> Table:
        """The table that the page names, or else the first."""
        table = self._tables.get(request.query.get("table", "")) or next(iter(self._tables.values()), None)
        if table is None:
            raise web.HTTPServiceUnavailable
        return table

    def _language_of(self, request: web.Request) -> str:
        asked = request.query.get("language", "")
        return asked if asked in LANGUAGES else self._table_of(request).config.language

    async def _texts(self, request: web.Request) -> web.Response:
        return pages.texts(self._language_of(request), "console.", "review.")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        table = self._table_of(request)
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT, max_msg_size=MAX_MESSAGE, compress=False, timeout=1
        )
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            await Session(socket, self._host, table, self._language_of(request)).run()
        finally:
            self._sockets.discard(socket)
        return socket

    async def _hang_up(self, _: web.Application) -> None:
        for pictures in self._pictures.values():
            pictures.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(socket.close() for socket in self._sockets)), 1)

    def _pictures_of(self, table: Table) -> Pictures:
        if table.name not in self._pictures or self._pictures[table.name].table is not table:
            self._pictures[table.name] = Pictures(table, Gallery(self._host.folder.journal(table.name)))
        return self._pictures[table.name]

    async def _scenery(self, request: web.Request) -> web.Response:
        table, map = self._table_of(request), request.query.get("map", "")
        if map not in table.game.maps:
            raise web.HTTPNotFound
        return web.json_response(await self._pictures_of(table).view(map))

    async def _picture(self, request: web.Request) -> web.Response:
        gallery = self._pictures_of(self._table_of(request)).gallery
        if (body := await asyncio.to_thread(gallery.read, request.match_info["name"])) is None:
            raise web.HTTPNotFound
        return web.Response(body=body, content_type="image/webp", headers={"Cache-Control": _KEEP})

    async def _encounter(self, request: web.Request) -> web.Response:
        """An encounter's file, to keep or to pass on."""
        config_file, name = self._host.config.path, request.query.get("name", "")
        path = encounters.files_of(self._table_of(request), config_file).get(name) if config_file else None
        if path is None or not path.is_file():
            raise web.HTTPNotFound
        headers = pages.saved_as(path.name)
        return web.Response(body=path.read_bytes(), content_type="application/toml", headers=headers)

    @asynccontextmanager
    async def _library(self, request: web.Request) -> AsyncIterator[Library]:
        """The journals, for one request at a time. Read them outside the loop, so that the tables go on."""
        language = self._language_of(request)
        journals = {name: table.journal.path for name, table in self._tables.items() if table.journal.path}
        try:
            async with self._reading:
                yield Library(journals, language, request.query.get("table", ""))
        except Problem as problem:
            raise web.HTTPNotFound(text=catalogue(language).render(problem.reason)) from None

    async def _evenings(self, request: web.Request) -> web.Response:
        async with self._library(request) as library:
            evenings = await asyncio.to_thread(library.listing, request.query.get("search", ""))
        return web.json_response(evenings)

    async def _fetch_pictures(self, table: Table, span: Span) -> None:
        """Those of the maps that were fought on, as far as they come in time."""
        fights = span.fights if isinstance(span, Evening) else [span] if isinstance(span, FightSpan) else []
        with suppress(TimeoutError):
            async with asyncio.timeout(PICTURES_WITHIN):
                for map in {map for fight in fights for map in fight.maps} & table.game.maps.keys():
                    await self._pictures_of(table).complete(map)

    async def _export(self, request: web.Request) -> web.Response:
        format, audience, evening, fight = (
            request.query.get(key, "") for key in ("format", "audience", "evening", "fight")
        )
        if format not in MEDIA_TYPES or audience not in AUDIENCES or not (fight or "0").isdecimal():
            raise web.HTTPBadRequest
        pictures = request.query.get("pictures") == "yes" or None
        chosen: Excerpt | Campaign
        async with self._library(request) as library:
            if "campaign" in request.query:
                chosen, occasion = await asyncio.to_thread(library.campaign), "campaign"
            else:
                number = int(fight[:9]) if fight else None
                chosen = await asyncio.to_thread(library.excerpt, evening, number, pictures=pictures)
                occasion = moment(chosen.span.started).date().isoformat()
                if format == "html" and chosen.has_pictures(audience):
                    await self._fetch_pictures(self._tables[chosen.table], chosen.span)
            others_play = any(each.joined for name, each in self._tables.items() if name != chosen.table)
            body = await export_process.export(chosen, audience, format, apart=others_play)
        name = "-".join(filter(None, (chosen.table, occasion, fight, audience)))
        way = "attachment" if "download" in request.query else "inline"
        headers = pages.saved_as(f"{name}.{format}", way) | {
            "Content-Security-Policy": "frame-ancestors 'self'"
        }
        return web.Response(body=body, content_type=MEDIA_TYPES[format], charset="utf-8", headers=headers)
