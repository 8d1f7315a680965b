"""`gridwarden check`: does each table let us in?"""

import asyncio
from contextlib import suppress

from attrs import evolve

from gridwarden.bridge.adapters import adapter_class
from gridwarden.bridge.config import Config
from gridwarden.bridge.daemon import Daemon
from gridwarden.bridge.status import Json, status_of
from gridwarden.bridge.table import Table
from gridwarden.rules.ruling import Remark

PATIENCE = 15.0


async def probe(config: Config, patience: float = PATIENCE) -> dict[str, Json]:
    """Join each table once, and leave without a word."""
    if not any(adapter_class(table.adapter).listens for table in config.tables.values()):
        config = evolve(config, web=evolve(config.web, port=0))
    async with Daemon(config, probing=True) as daemon:
        await asyncio.gather(*(_settled(table, patience) for table in daemon.tables.values()))
        return {name: status_of(table) | {"notes": _notes(table)} for name, table in daemon.tables.items()}


async def _settled(table: Table, patience: float) -> None:
    changed = asyncio.Event()
    table.listeners.append(lambda _: changed.set())
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            while not table.joined and (table.adapter.listens or not table.link.cause):
                await changed.wait()
                changed.clear()


def _notes(table: Table) -> list[str]:
    remarks = [
        each.ruling.cause.text for each in table.journal.entries() if isinstance(each.ruling.cause, Remark)
    ]
    instructions = None if table.joined else table.adapter.instructions()
    return [table.catalogue.render(each) for each in (*remarks, instructions) if each]
