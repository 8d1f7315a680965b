"""A look at one table, which touches no journal and says nothing there."""

import asyncio
import threading
import time
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from gridwarden.adapters.common.inventory import Inventory
from gridwarden.adapters.contract import Adapter
from gridwarden.bridge.config.configuration import Config, TableConfig
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.text.sentences import Text

T = TypeVar("T")


@contextmanager
def idle_adapter(config: TableConfig) -> Iterator[Adapter[Any]]:
    with closing(Journal(None)) as journal:
        yield Table(config, journal, silent=True).adapter


class Reception:
    """A port for a table that connects to us. It has a thread of its own, so that we can ask meanwhile."""

    def __init__(self, config: Config) -> None:
        self._daemon = Daemon(config, probing=True)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> "Reception":
        self._thread.start()
        try:
            self._call(self._daemon.__aenter__())
        except BaseException:
            self._stop()
            raise
        (self._table,) = self._daemon.tables.values()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._call(self._daemon.__aexit__())
        finally:
            self._stop()

    def instructions(self) -> Text | None:
        return self._table.adapter.instructions()

    def cause(self) -> Text | None:
        return self._table.link.cause

    def joined(self, within: float) -> bool:
        deadline = time.monotonic() + within
        while not self._table.joined and time.monotonic() < deadline:
            time.sleep(0.05)
        return self._table.joined

    def inventory(self) -> Inventory | None:
        return self._call(self._table.adapter.inventory())

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
