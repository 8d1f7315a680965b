"""`gridwarden check`: does each table let us in?"""

import asyncio
from contextlib import suppress

from attrs import evolve

from gridwarden.bridge.config.adapters import adapter_class
from gridwarden.bridge.config.configuration import Config
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.setup.dialogue import Dialogue, at_terminal
from gridwarden.bridge.setup.offer import can_add, offer
from gridwarden.bridge.support.control import Control, NotRunning
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.overview import findings
from gridwarden.bridge.table.status import Json, status_of
from gridwarden.rules.model.ruling import Remark
from gridwarden.rules.text.sentences import text

PATIENCE = 15.0


def check_tables(config: Config, *, add_missing: bool) -> bool:
    """Says what it finds. False if a table is not connected, or could not be given what was asked."""
    talk = Dialogue(config.language, asking=at_terminal())
    warnings = dict.fromkeys(talk.render(each) for table in config.tables.values() for each in table.warnings)
    talk.say(text("check.files-with-slips" if warnings else "check.files", file=str(config.path)))
    talk.say(*warnings, indent=2)
    statuses, well = _statuses(config, talk), True
    for name, table in config.tables.items():
        if (status := statuses.get(name)) is None:
            talk.say(text("check.offline", table=name, cause=text("setup.check.other-daemon")))
            well = False
            continue
        talk.speak(config.language, table.ruleset.pack.phrases)
        headline, *details = findings(name, status, table.ruleset.pack, talk.render)
        talk.say(headline)
        talk.say(*details, indent=2)
        if status["conditions_not_shown"]:
            talk.say(text("setup.check.other-states", table=name), indent=2)
        incomplete = status["conditions_not_shown"] or any(token["lacks"] for token in status["tokens"])
        if not status["connected"]:
            well = False
        elif can_add(table) and (add_missing or (incomplete and talk.asking)):
            well &= offer(talk, table, unasked=add_missing)
        elif can_add(table) and status["conditions_not_shown"]:
            talk.say(text("setup.add.hint"), indent=2)
        elif add_missing:
            talk.say(text("setup.add.nothing", table=name))
    return well


def _statuses(config: Config, talk: Dialogue) -> dict[str, Json]:
    assert config.path is not None
    with suppress(NotRunning):
        # A running daemon holds our name at the table, so it is asked in our place.
        running: dict[str, Json] = Control(config.path).call("status")["tables"]
        return running
    for name, table in config.tables.items():
        if adapter_class(table.adapter).listens:
            talk.say(text("setup.check.waiting", table=name, seconds=PATIENCE))
    return asyncio.run(probe(config))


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
    # The adapter's own instructions would name a port that closes with this command.
    pairing = text("setup.check.pair") if table.adapter.listens and not table.joined else None
    return [table.catalogue.render(each) for each in (*remarks, pairing) if each]
