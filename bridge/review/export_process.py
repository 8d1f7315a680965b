"""Makes a long export in a process of its own. A thread would hold up the tables for 50 ms at a time."""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

from gridwarden.bridge.review.library import Excerpt
from gridwarden.bridge.support.errors import Problem

LONG = 500
"""Entries. Fewer are exported before another Python has started."""
PIECE = 1 << 16
_REFUSED = 3


async def export(excerpt: Excerpt, audience: str, format: str) -> list[bytes]:
    """In pieces, since even copying the whole would make a ruling wait."""
    if excerpt.span.last - excerpt.span.first < LONG:
        return [await asyncio.to_thread(excerpt.exported, audience, format)]
    # -P: no file in the GM's current folder may stand in for a module.
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    assert child.stdin and child.stdout and child.stderr
    try:
        child.stdin.write(pickle.dumps((excerpt, audience, format)))
        child.stdin.close()
        pieces, trace = await asyncio.gather(_pieces(child.stdout), child.stderr.read())
        status = await child.wait()
    finally:
        with suppress(ProcessLookupError):
            child.kill()
    if status == _REFUSED:
        raise pickle.loads(b"".join(pieces))
    if status:
        raise RuntimeError(f"the export failed: {trace.decode(errors='replace')}")
    return pieces


async def _pieces(stream: asyncio.StreamReader) -> list[bytes]:
    pieces = []
    while piece := await stream.read(PIECE):
        pieces.append(piece)
    return pieces


def _serve() -> None:
    excerpt, audience, format = pickle.load(sys.stdin.buffer)
    try:
        sys.stdout.buffer.write(excerpt.exported(audience, format))
    except Problem as problem:
        pickle.dump(problem, sys.stdout.buffer)
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _serve()
