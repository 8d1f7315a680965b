"""Writing to the GM's terminal."""

import io
import sys
from contextlib import suppress
from queue import Full, Queue
from threading import Thread

BACKLOG = 1000

_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")


def printable(line: str) -> str:
    """The line without control characters, by which a token's name could steer the terminal."""
    return line.translate(_CONTROLS)


class Unblocking(io.TextIOBase):
    """Writes to standard error from a thread, and drops lines rather than make a table wait.

    Selecting text in a Windows console halts all writes to it.
    """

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
