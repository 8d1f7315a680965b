"""Notices when the GM saves a file, however the editor goes about it, or replaces its folder."""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from gridwarden.bridge.server.lock import FileId, file_id

SETTLE = 0.3
"""Editors save by renaming, or in several writes; this long a silence means they are done."""
LOOK_EVERY = 2.0
"""No event tells that a folder above a file was replaced, or that a link on the way points elsewhere."""


class Watcher(FileSystemEventHandler):
    """Calls `changed` once the watched files have changed and come to rest."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed, self._loop = changed, asyncio.get_running_loop()
        self._files: set[Path] = set()
        self._paths: set[str] = set()
        """Where the files really are, and the links that stand for them."""
        self._folders: dict[Path, FileId] = {}
        self._observer: BaseObserver | None = None
        self._settling: asyncio.TimerHandle | None = None
        self._looking = self._loop.call_later(LOOK_EVERY, self._look_again)

    def watch(self, files: Iterable[Path]) -> None:
        """Watches these files from now on, in place of the earlier ones."""
        self._files = set(files)
        self._follow()

    def _follow(self) -> bool:
        """Watches the folders in which the files are now. True if those are other ones than before."""
        real = os.path.realpath  # unlike Path.resolve, it does not raise over a loop of links
        paths = {
            Path(path) for file in self._files for path in (Path(real(file.parent), file.name), real(file))
        }
        self._paths = {os.path.normcase(path) for path in paths}
        folders = {path.parent: id for path in paths if (id := file_id(path.parent))}
        if folders == self._folders:
            return False
        self._stop_observer()
        self._folders = folders
        try:
            self._start(Observer())
        except OSError:  # the system has no watches left, or none for this drive
            self._start(PollingObserver())
        return True

    def _look_again(self) -> None:
        self._looking = self._loop.call_later(LOOK_EVERY, self._look_again)
        if self._follow():
            self._wait_for_silence()

    def _start(self, observer: BaseObserver) -> None:
        for folder in self._folders:
            observer.schedule(self, str(folder))
        observer.start()
        self._observer = observer

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type == "deleted" and Path(os.fsdecode(event.src_path)) in self._folders:
            # Its watch has ended, and a new folder may get the same id.
            self._loop.call_soon_threadsafe(self._forget_folders)
        paths = {os.path.normcase(os.fsdecode(path)) for path in (event.src_path, event.dest_path)}
        # In a folder that is watched as a whole, any rule file counts, a new one too.
        paths |= {str(Path(path).parent) for path in paths if path.lower().endswith(".toml")}
        if event.event_type not in ("opened", "closed_no_write") and not paths.isdisjoint(self._paths):
            self._loop.call_soon_threadsafe(self._wait_for_silence)

    def _forget_folders(self) -> None:
        self._folders = {}

    def _wait_for_silence(self) -> None:
        if self._settling:
            self._settling.cancel()
        if self._observer:
            self._settling = self._loop.call_later(SETTLE, self._changed)

    def _stop_observer(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._observer = None

    def close(self) -> None:
        self._stop_observer()
        for timer in filter(None, (self._settling, self._looking)):
            timer.cancel()
