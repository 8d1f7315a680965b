"""Makes a long export in a process of its own. A thread would hold up the tables for 50 ms at a time."""

import asyncio
import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor

from gridwarden.bridge.review.campaign import Campaign
from gridwarden.bridge.review.excerpt import Excerpt

LONG = 500
"""Entries. Fewer are exported before another Python has started."""


async def export(excerpt: Excerpt | Campaign, audience: str, format: str, *, apart: bool = False) -> bytes:
    """The exported file. With `apart`, a short one is made in the other process too."""
    if excerpt.size < LONG and not apart:
        return await asyncio.to_thread(excerpt.exported, audience, format)
    # Windows has only spawn, and a fork would inherit the open journals. Ctrl+C is for the daemon alone.
    pool = ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    try:
        return await asyncio.wrap_future(pool.submit(excerpt.exported, audience, format))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
