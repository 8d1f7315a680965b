"""What `gridwarden init` asks about a MapTool table, what it finds there, and what `check` adds."""

import asyncio
import re

from attrs import evolve

from gridwarden.adapters.common.inventory import Additions, Inventory
from gridwarden.adapters.contract import Ask, Context, Guide
from gridwarden.adapters.maptool.campaign.inventory import inventory_of
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.campaign.schema import NEWEST, OLDEST, release_of, wire
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.adapters.maptool.network.additions import Gaps
from gridwarden.adapters.maptool.network.macro_words import MacroWords
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.adapters.maptool.network.visit import Visit, visiting
from gridwarden.rules.model.board import Token
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

LOOK_AGAIN_AFTER = (0.0, 1.0, 3.0)
"""The server passes a change on at once, and stores it later."""

_ADDRESS = re.compile(
    r"(?:[\w+-]+://)?(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^\s:/]*))(?::\s*(?P<port>[0-9]{1,5}))?/?"
)


def _address(typed: str) -> dict[str, object]:
    """A computer, a port, or both."""
    if re.fullmatch(r"[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*", typed):
        return {"host": typed}
    found = _ADDRESS.fullmatch(f":{typed}" if typed.isdecimal() else typed)
    if not found or not 0 < int(found["port"] or 1) < 65536:
        raise refuse("maptool.setup.bad-address")
    parts = {"host": found["v6"] or found["host"], "port": int(found["port"] or 0)}
    return {key: value for key, value in parts.items() if value}


def _version(typed: str) -> dict[str, object]:
    return {"version": re.sub(r"(?i)^(maptool|version|v|[\s:])+(?=[0-9])", "", typed)}


GUIDE = Guide(
    title=text("maptool.setup.title"),
    first=text("maptool.setup.first"),
    asks=(
        Ask(("host", "port"), text("maptool.setup.address"), "127.0.0.1:51234", read=_address),
        Ask(("password", "password_env"), text("maptool.setup.password"), secret=True),
        Ask(("version",), text("maptool.setup.version"), "1.18.6", read=_version),
    ),
    comments={
        "host": text("maptool.setup.host-comment"),
        "port": text("maptool.setup.port-comment"),
        "password": text("maptool.setup.password-comment"),
        "version": text("maptool.setup.version-comment"),
    },
)


async def inventory(settings: Settings, context: Context) -> Inventory:
    async with visiting(settings) as visit:
        mirror = _mirror(visit, settings, context)
    found = inventory_of(mirror)
    release = release_of(settings.version)
    # Later versions define states otherwise, and a wrong guess would spoil the campaign.
    if not (release and OLDEST <= release <= NEWEST):
        return found
    gaps = _gaps(visit, mirror, context)
    return evolve(found, missing=gaps.missing(), left_out=gaps.left_out())


async def add(settings: Settings, context: Context, wanted: Additions) -> None:
    # The GM may have edited the campaign while we asked, so it is read afresh.
    async with visiting(settings) as visit:
        mirror = _mirror(visit, settings, context)
        await visit.listen()
        extended = _gaps(visit, mirror, context).extended(wanted)
        await visit.send(wire.Message(set_definitions={"definitions": extended}))
        await visit.listen()
    for pause in LOOK_AGAIN_AFTER:
        await asyncio.sleep(pause)
        missing = (await inventory(settings, context)).missing
        if {*wanted.states}.isdisjoint(missing.states) and {*wanted.properties}.isdisjoint(
            missing.properties
        ):
            return
    raise refuse("maptool.setup.not-added")


def _mirror(visit: Visit, settings: Settings, context: Context) -> Mirror:
    mirror = Mirror(visit.campaign.id, Sheets(Definitions.read(visit.definitions), context.vocabulary))
    mirror.load(visit.campaign, release_of(settings.version) or NEWEST, None)
    return mirror


def _gaps(visit: Visit, mirror: Mirror, context: Context) -> Gaps:
    creatures = [slot.native for slot in mirror.slots.values() if isinstance(mirror.view(slot), Token)]
    macros = MacroWords.of(visit.campaign, visit.definitions, complete=not visit.libraries)
    return Gaps(visit.definitions, creatures, context, macros)
