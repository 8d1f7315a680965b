"""Fetches the pictures of the maps that the GM looks at, one at a time and each once."""

import asyncio
import time

import structlog

from gridwarden.adapters.common.pictures import Scenery
from gridwarden.bridge.review.gallery import LAYER_SIDE, PORTRAIT_SIDE, Gallery, Wanted, layer_view
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.table.loop import Table

MOST_LAYERS, MOST_PORTRAITS = 2000, 4000
TRY_AGAIN_AFTER = 300.0

log = structlog.get_logger()


class Pictures:
    """One table's. While the table is away, a map looks as it last did."""

    def __init__(self, table: Table, gallery: Gallery) -> None:
        self.table, self.gallery = table, gallery
        self._queue: dict[Wanted, None] = {}
        self._tried: dict[Wanted, float] = {}
        self._fetching: asyncio.Task[None] | None = None

    async def view(self, map: str) -> Json:
        """The pictures that are here already. `pending` says that more are coming."""
        kept = self.gallery.view(map)
        scenery = await self.table.adapter.scenery(map) if self.table.joined else None
        if scenery is None:
            return kept | {"pending": False}
        names = self.gallery.names()
        self._want(scenery, names)
        layers = (
            layer_view(layer, name)
            for layer in scenery.layers[:MOST_LAYERS]
            if (name := names.get(Wanted(layer.source, LAYER_SIDE).key))
        )
        found = {id: names.get(Wanted(source, PORTRAIT_SIDE).key) for id, source in scenery.portraits.items()}
        # A replay needs those of tokens that have gone since.
        portraits = kept["portraits"] | {id: name for id, name in found.items() if name}
        view = {
            "layers": list(filter(None, layers)),
            "portraits": dict([*portraits.items()][-MOST_PORTRAITS:]),
        }
        if view != kept:
            await asyncio.to_thread(self.gallery.keep_view, map, view)
        return view | {"pending": bool(self._queue)}

    async def complete(self, map: str) -> None:
        """Waits until all of a map's pictures are here that can be had."""
        await self.view(map)
        if self._fetching:
            await asyncio.wait([self._fetching])
        await self.view(map)

    def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()

    def _want(self, scenery: Scenery, names: dict[str, str]) -> None:
        layers = (Wanted(layer.source, LAYER_SIDE) for layer in scenery.layers[:MOST_LAYERS])
        portraits = (Wanted(source, PORTRAIT_SIDE) for source in scenery.portraits.values())
        needed = [each for each in dict.fromkeys((*layers, *portraits)) if self._is_needed(each, names)]
        # The map that was asked for last goes first.
        self._queue = dict.fromkeys(needed) | self._queue
        if self._queue and (self._fetching is None or self._fetching.done()):
            self._fetching = asyncio.create_task(self._fetch_all())

    def _is_needed(self, wanted: Wanted, names: dict[str, str]) -> bool:
        if wanted not in self._tried:
            return wanted.key not in names or self.table.adapter.pictures_change
        return wanted.key not in names and time.monotonic() - self._tried[wanted] > TRY_AGAIN_AFTER

    async def _fetch_all(self) -> None:
        while self._queue and self.table.joined:
            wanted = next(iter(self._queue))
            data = await self.table.adapter.picture(wanted.source, wanted.side)
            try:
                if data is None or not await asyncio.to_thread(self.gallery.put, wanted, data):
                    log.debug("picture left out", table=self.table.name)
            except OSError as error:
                log.warning("picture not kept", table=self.table.name, cause=str(error))
            if self.table.joined:
                self._tried[wanted] = time.monotonic()
            del self._queue[wanted]
        self._queue.clear()
