"""All tables in one process, with the port and the reloading of files."""

import asyncio
import ipaddress
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Self
from urllib.parse import quote

import structlog
from aiohttp import web
from attrs import evolve

from gridwarden.bridge.config.configuration import Config, TableConfig, load_config
from gridwarden.bridge.config.saving import save_together
from gridwarden.bridge.console.host import Drafts
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review import index
from gridwarden.bridge.server.keeper import FolderKeeper
from gridwarden.bridge.server.watcher import Watcher
from gridwarden.bridge.server.web import application, serving
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.support.folder import DataFolder
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.running import RunningTable
from gridwarden.rules.model.ruling import Dice, Remark
from gridwarden.rules.text.sentences import Part, text

log = structlog.get_logger()


class PortTaken(Problem):
    """The configured port cannot be used."""


class Daemon:
    """Runs the tables. With `probing` it only looks at them: no journal is touched and nothing is sent."""

    def __init__(self, config: Config, *, dice: Dice | None = None, probing: bool = False) -> None:
        self.config, self.folder = config, DataFolder(config.data_dir)
        self.tables: dict[str, Table] = {}
        self.broken: Mapping[str, Problem] = {}
        """The tables whose files do not load, each with its fault."""
        self.address = self.setup_link = ""
        self._dice, self._probing = dice, probing
        self._keeper = FolderKeeper(self.folder, self._tell_all)
        self._running: dict[str, RunningTable] = {}
        self._site = AsyncExitStack()
        self._runner: web.AppRunner | None = None
        self._watcher: Watcher | None = None
        self._reloads: set[asyncio.Task[None]] = set()
        self._reloading = asyncio.Lock()
        self._unopened: list[Problem] = []

    async def __aenter__(self) -> Self:
        try:
            if self.config.faults and not self.config.tables:
                raise next(iter(self.config.faults.values()))
            self._keeper.claim()
            host, port = await self._listen()
            for table in self.config.tables.values():
                self._open(table)
            if len(self._unopened) == len(self.tables) and self._unopened:
                raise self._unopened[0]
            if not self._probing:
                self._watcher = Watcher(self._file_changed)
                self._watcher.watch(self.config.files())
                self._report(self.config.faults)
                self._warn({})
                self._keeper.start(host, port)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._watcher:
            self._watcher.close()
        await asyncio.gather(*self._reloads)
        await asyncio.gather(*(self._close(name) for name in list(self.tables)))
        await self._site.aclose()
        self._keeper.release()

    async def _listen(self) -> tuple[str, int]:
        host, port = self.config.web.host, self.config.web.port
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise PortTaken(
                text("daemon.port", host=host, port=str(port), cause=error.strerror or "")
            ) from None
        self._runner = await self._site.enter_async_context(serving(application(self), listener))
        bound, port = ipaddress.ip_address(listener.getsockname()[0]), listener.getsockname()[1]
        if not bound.is_loopback:
            log.warning(catalogue(self.config.language).render(text("daemon.exposed", host=host)))
        reachable = ("::1" if bound.version == 6 else "127.0.0.1") if bound.is_unspecified else str(bound)
        self.address = f"http://[{reachable}]:{port}" if bound.version == 6 else f"http://{reachable}:{port}"
        return reachable, port

    def _open(self, config: TableConfig) -> None:
        try:
            table = self._table(config, None if self._probing else self.folder.journal(config.name))
        except Problem as problem:
            # The other tables play on. This one joins only to tell its GM why it rules nothing.
            self._unopened.append(problem)
            table = self._table(config, None)
            table.halt(problem.reason)
        self.tables[config.name], self._running[config.name] = table, RunningTable(table)
        self._keeper.add(table)

    def _table(self, config: TableConfig, path: Path | None) -> Table:
        journal = Journal(path)
        try:
            return Table(
                config,
                journal,
                dice=self._dice,
                secret=self.folder.link_secret(config.name),
                address=f"{self.address}/link/{quote(config.name, safe='')}",
                silent=self._probing,
            )
        except BaseException:
            journal.close()
            raise

    async def _close(self, name: str) -> None:
        table = self.tables.pop(name)
        await self._running.pop(name).stop()
        self._keeper.remove(table)
        table.journal.close()

    def _file_changed(self) -> None:
        task = asyncio.create_task(self.reload())
        self._reloads.add(task)
        task.add_done_callback(self._reloads.discard)

    async def reload(self) -> None:
        """Reads the files again. A table with a broken one goes on with the last good version."""
        assert self.config.path is not None
        async with self._reloading:
            try:
                await self._adopt(await asyncio.to_thread(load_config, self.config.path, sparing=True))
            except Problem as problem:
                self._report(dict.fromkeys(self.tables, problem))

    async def save(self, table: str, drafts: Drafts) -> None:
        """Saves files and puts them in force. Raises `Problem`, and then nothing has changed."""
        path = self.config.path
        if path is None:
            raise Problem(text("console.no-config"))
        async with self._reloading:
            if table in self.tables and (halted := self.tables[table].halted):
                raise Problem(halted)
            documents = await asyncio.to_thread(lambda: drafts(load(path)))
            await self._adopt(await asyncio.to_thread(save_together, path, table, documents, {*self.broken}))

    def deadlines(self, table: str) -> Mapping[float, float]:
        return self._running[table].deadlines

    async def _adopt(self, config: Config) -> None:
        old = self.config
        last_good = {name: old.tables[name] for name in config.faults if name in old.tables}
        self.config = evolve(config, tables={**config.tables, **last_good})
        for name, table in list(self.tables.items()):
            new = self.config.tables.get(name)
            if new and (new.adapter, new.settings) == (table.config.adapter, table.config.settings):
                table.reconfigure(new)
            else:
                await self._close(name)
        for name, new in self.config.tables.items():
            if name not in self.tables:
                self._open(new)
        if (config.data_dir, config.web) != (old.data_dir, old.web):
            self._tell_all(text("daemon.needs-restart"))
        if self._watcher:
            self._watcher.watch(self.config.files())
        self._report(config.faults)
        self._warn(old.tables)

    def _warn(self, earlier: Mapping[str, TableConfig]) -> None:
        """Tells each table's GM of the slips in its files that are new since then."""
        for name, table in self.tables.items():
            told = earlier[name].warnings if name in earlier else ()
            for warning in (each for each in self.config.tables[name].warnings if each not in told):
                log.warning(table.catalogue.render(warning), table=name)
                table.report(Remark(warning))

    def _report(self, faults: Mapping[str, Problem]) -> None:
        """Tells each table's GM of a new fault in its files, or that they are mended."""
        told, self.broken = {name: fault.reason for name, fault in self.broken.items()}, faults
        for name, fault in faults.items():
            if (reason := fault.reason) == told.get(name):
                continue
            if name in self.tables:
                self.tables[name].report(Remark(text("daemon.broken-file", reason=reason)))
            else:
                left_out = text("daemon.table-left-out", table=name, reason=reason)
                log.error(catalogue(self.config.language).render(left_out), table=name)
        for name in (told.keys() - self.broken.keys()) & self.tables.keys():
            self.tables[name].report(Remark(text("daemon.mended")))

    def _tell_all(self, what: Part) -> None:
        for table in self.tables.values():
            table.report(Remark(what))


def stop_signal() -> asyncio.Event:
    """Prepares the process to run tables. The event is set by Ctrl+C, or when the system asks us to stop."""
    # Whatever we write may name a trap, the log and its older parts included.
    os.umask(0o077)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # signal.signal, since the loop's own handlers do not exist on Windows.
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


@asynccontextmanager
async def evening_of(daemon: Daemon) -> AsyncIterator[Daemon]:
    """Runs the daemon for the length of the block, and then prepares the review."""
    async with daemon:
        yield daemon
        journals = [table.journal.path for table in daemon.tables.values() if table.journal.path]
    for path in journals:
        index.bring_up_to_date(path)
    log.info(catalogue(daemon.config.language).render(text("daemon.stopped")), kind="stopped")


async def serve(daemon: Daemon, started: Callable[[Daemon], None]) -> None:
    """Runs the daemon until it is asked to stop."""
    stop = stop_signal()
    async with evening_of(daemon):
        started(daemon)
        await stop.wait()
