"""Writing to the GM's terminal."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Full, Queue
from threading import Thread

BACKLOG = 1000
PROGRESS_AFTER = 0.5
PROGRESS_EVERY = 0.1

_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")


def printable(line: str) -> str:
    """A token's name must not be able to steer the terminal."""
    return line.translate(_CONTROLS)


class Progress:
    """One line on standard error that counts up. Short work shows none, and nor does a pipe."""

    def __init__(self, label: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._label, self._clock = label, clock
        self._next, self._width = clock() + PROGRESS_AFTER, 0

    def show(self, share: float) -> None:
        if self._clock() >= self._next and sys.stderr.isatty():
            self._next = self._clock() + PROGRESS_EVERY
            line = f"{self._label} {share:4.0%}"
            self._width = len(line)
            print(line, end="\r", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0


class Unblocking(io.TextIOBase):
    """Selecting text in a Windows console halts all writes to it. Lines are dropped before a table waits."""

    def __init__(self) -> None:
        self._lines: Queue[str | None] = Queue(BACKLOG)
        self._thread = Thread(target=self._pass_on, daemon=True)
        self._thread.start()

    def write(self, line: str) -> int:
        with suppress(Full):
            self._lines.put_nowait(line)
        return len(line)

    def _pass_on(self) -> None:
        while (line := self._lines.get()) is not None:
            # Past the buffer, whose lock a halted thread would still hold when Python exits.
            with suppress(OSError, AttributeError):
                raw = getattr(sys.stderr.buffer, "raw", sys.stderr.buffer)
                data = line.encode("utf-8", "replace")
                while data:
                    data = data[raw.write(data) or len(data) :]

    def close(self) -> None:
        with suppress(Full):
            self._lines.put_nowait(None)
        self._thread.join(1)
