"""Holds the data folder while the daemon runs, and writes again what is removed from it during play.

An open journal can still be read after its file was removed, so nothing is lost while the daemon lives.
"""

import asyncio
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gridwarden.bridge.server.lock import FileId, FolderLock, file_id
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.folder import DataFolder
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.text.sentences import Part, text

LOOK_EVERY = 2.0
ATTEMPTS = 3
"""A folder that is still being removed takes the first copy with it."""


def _journal_ids(path: Path) -> tuple[FileId | None, FileId | None]:
    """Of the journal, and of the side file in which SQLite keeps the latest rulings."""
    return file_id(path), file_id(Path(f"{path}-wal"))


class FolderKeeper:
    """Looks at the folder after each ruling and every few seconds. `tell` reaches the GM of every table."""

    def __init__(self, folder: DataFolder, tell: Callable[[Part], None]) -> None:
        self._folder, self._tell = folder, tell
        self._lock = FolderLock(folder.path)
        self._journals: dict[Table, tuple[Path, tuple[FileId | None, FileId | None]]] = {}
        self._address: tuple[str, int] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._failures = 0

    def claim(self) -> None:
        """Locks the folder, and gives it a secret if it has none."""
        self._lock.acquire()
        self._folder.keep_secret()

    def start(self, host: str, port: int) -> None:
        """Notes where the daemon listens, and begins to look."""
        self._address = host, port
        self._folder.announce(host, port)
        self._look_regularly()

    def add(self, table: Table) -> None:
        if path := table.journal.path:
            self._journals[table] = path, _journal_ids(path)
            table.listeners.append(lambda ruling: self.look() if ruling and self._lost() else None)

    def remove(self, table: Table) -> None:
        """Call this before the table's journal is closed, which is the last chance to save it."""
        for _ in range(ATTEMPTS):
            if table in self._lost():
                self.look()
        self._journals.pop(table, None)

    def release(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._lock.held:
            with suppress(OSError):
                self._folder.address_file.unlink()
        self._lock.release()

    def _look_regularly(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(LOOK_EVERY, self._look_regularly)
        self.look()

    def _lost(self) -> list[Table]:
        return [table for table, (path, ids) in self._journals.items() if _journal_ids(path) != ids]

    def look(self) -> None:
        """Puts back what is missing, and tells the GM. A table whose journal cannot be put back halts."""
        try:
            news = self._restore()
        except (Problem, OSError, sqlite3.Error) as error:
            self._failures += 1
            if self._failures >= ATTEMPTS:
                unusable = text("folder.unusable", folder=str(self._folder.path), cause=str(error))
                for table in self._lost():
                    self._give_up(table, error.reason if isinstance(error, Problem) else unusable)
        else:
            self._failures = 0
            if news:
                self._tell(news)

    def _restore(self) -> Part:
        if not self._lock.held:
            self._lock.acquire()
        restored = [self._restore_journal(table) for table in self._lost()]
        secret_was_gone = self._folder.keep_secret()
        if self._address and self._folder.address() != self._address:
            self._folder.announce(*self._address)
        if any(restored):
            return text("folder.restored", folder=str(self._folder.path))
        return text("folder.secret-restored") if secret_was_gone else ""

    def _restore_journal(self, table: Table) -> bool:
        path, (opened, _) = self._journals[table]
        if file_id(path) not in (None, opened):
            # It may be a backup that the GM wants, so it is not overwritten.
            self._give_up(table, text("folder.journal-replaced", file=str(path)))
            return False
        copy = path.with_name(path.name + ".new")
        _copy_journal(table, copy)
        table.journal.move_into(copy)
        self._journals[table] = path, _journal_ids(path)
        return True

    def _give_up(self, table: Table, reason: Part) -> None:
        """Halts the table, and saves its journal under another name wherever there is room."""
        path, _ = self._journals.pop(table)
        name = f"rescued-{time.strftime('%Y-%m-%d-%H%M%S')}-{path.name}"
        for folder in (path.parent, path.parent.parent, Path(tempfile.gettempdir())):
            with suppress(Problem, OSError, sqlite3.Error):
                _copy_journal(table, folder / name)
                table.halt(text("folder.rescued", reason=reason, file=str(folder / name)))
                return
        table.halt(text("folder.not-rescued", reason=reason))


def _copy_journal(table: Table, target: Path) -> None:
    target.unlink(missing_ok=True)
    target.touch(mode=0o600)
    table.journal.copy_to(target)
