"""Notices when the GM saves a file, however the editor goes about it."""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

SETTLE = 0.3
"""Editors save by renaming, or in several writes; this long a silence means they are done."""


class Watcher(FileSystemEventHandler):
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed, self._loop = changed, asyncio.get_running_loop()
        self._files: set[str] = set()
        self._folders: set[Path] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._observer: BaseObserver | None = None

    def watch(self, files: Iterable[Path]) -> None:
        """By folder, since a file that is replaced is another file."""
        paths = {path for file in files for path in (file.parent.resolve() / file.name, file.resolve())}
        self._files = {os.path.normcase(path) for path in paths}
        folders = {path.parent for path in paths if path.parent.is_dir()}
        if folders != self._folders:
            self._stop_observer()
            self._folders = folders
            try:
                self._start(Observer())
            except OSError:  # the system has no watches left, or none for this drive
                self._start(PollingObserver())

    def _start(self, observer: BaseObserver) -> None:
        for folder in self._folders:
            observer.schedule(self, str(folder))
        observer.start()
        self._observer = observer

    def on_any_event(self, event: FileSystemEvent) -> None:
        paths = {os.path.normcase(os.fsdecode(path)) for path in (event.src_path, event.dest_path)}
        if event.event_type not in ("opened", "closed_no_write") and not paths.isdisjoint(self._files):
            self._loop.call_soon_threadsafe(self._wait_for_silence)

    def _wait_for_silence(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._observer:
            self._timer = self._loop.call_later(SETTLE, self._changed)

    def _stop_observer(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._observer = None

    def close(self) -> None:
        self._stop_observer()
        if self._timer:
            self._timer.cancel()
