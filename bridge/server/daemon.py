"""All tables in one process, with the port and the reloading of files."""

import asyncio
import ipaddress
import logging
import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Self
from urllib.parse import quote

import structlog
from aiohttp import web
from aiohttp.http import HttpProcessingError

from gridwarden.bridge.config.configuration import Config, TableConfig, load_config
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.server.keeper import FolderKeeper
from gridwarden.bridge.server.watcher import Watcher
from gridwarden.bridge.server.web import application
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.folder import DataFolder
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.running import RunningTable
from gridwarden.rules.model.ruling import Dice, Remark
from gridwarden.rules.text.sentences import Part, text

log = structlog.get_logger()
_web_log = logging.getLogger("gridwarden.web")
# The error about a request that cannot be parsed quotes it, secret and all.
_web_log.addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


class Daemon:
    """Runs the tables. With `probing` it only looks at them: no journal is touched and nothing is sent."""

    def __init__(self, config: Config, *, dice: Dice | None = None, probing: bool = False) -> None:
        self.config, self.folder = config, DataFolder(config.data_dir)
        self.tables: dict[str, Table] = {}
        self.address = ""
        self._dice, self._probing = dice, probing
        self._keeper = FolderKeeper(self.folder, self._tell_all)
        self._running: dict[str, RunningTable] = {}
        self._runner: web.AppRunner | None = None
        self._watcher: Watcher | None = None
        self._reloads: set[asyncio.Task[None]] = set()
        self._reloading = asyncio.Lock()
        self._broken = False
        self._unopened: list[Problem] = []

    async def __aenter__(self) -> Self:
        try:
            self._keeper.claim()
            host, port = await self._listen()
            for table in self.config.tables.values():
                self._open(table)
            if len(self._unopened) == len(self.tables) and self._unopened:
                raise self._unopened[0]
            if not self._probing:
                self._watcher = Watcher(self._file_changed)
                self._watcher.watch(self.config.files())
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
        if self._runner:
            await self._runner.cleanup()
        self._keeper.release()

    async def _listen(self) -> tuple[str, int]:
        host, port = self.config.web.host, self.config.web.port
        app = application(
            self.tables, self.folder.secret(), catalogue(self.config.language), self.config.path
        )
        self._runner = web.AppRunner(app, access_log=None, logger=_web_log, shutdown_timeout=1)
        await self._runner.setup()
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise Problem(
                text("daemon.port", host=host, port=str(port), cause=error.strerror or "")
            ) from None
        await web.SockSite(self._runner, listener).start()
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
        """Reads the files again. A broken one leaves the last good one running."""
        assert self.config.path is not None and self._watcher is not None
        async with self._reloading:
            try:
                config = await asyncio.to_thread(load_config, self.config.path)
                await self._adopt(config)
            except Problem as problem:
                self._broken = True
                self._watcher.watch(self.config.files() | ({problem.file} if problem.file else set()))
                self._tell_all(text("daemon.broken-file", reason=problem.reason))
            else:
                self._watcher.watch(config.files())
                if self._broken:
                    self._tell_all(text("daemon.mended"))
                self._broken = False

    async def _adopt(self, config: Config) -> None:
        old, self.config = self.config, config
        for name, table in list(self.tables.items()):
            new = config.tables.get(name)
            if new and (new.adapter, new.settings) == (table.config.adapter, table.config.settings):
                table.reconfigure(new)
            else:
                await self._close(name)
        for name, new in config.tables.items():
            if name not in self.tables:
                self._open(new)
        if (config.data_dir, config.web) != (old.data_dir, old.web):
            self._tell_all(text("daemon.needs-restart"))

    def _tell_all(self, what: Part) -> None:
        for table in self.tables.values():
            table.report(Remark(what))


async def serve(daemon: Daemon, started: Callable[[Daemon], None]) -> None:
    """Runs the daemon until Ctrl+C, or until the system asks us to stop."""
    # Whatever we write may name a trap, the log and its older parts included.
    os.umask(0o077)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # signal.signal, since the loop's own handlers do not exist on Windows.
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(stop.set))
    async with daemon:
        started(daemon)
        await stop.wait()
    log.info(catalogue(daemon.config.language).render(text("daemon.stopped")), kind="stopped")
