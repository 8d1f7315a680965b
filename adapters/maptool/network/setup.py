"""What `gridwarden init` asks about a MapTool table, what it finds there, and what `check` adds."""

import asyncio
import re
from collections import defaultdict

from attrs import evolve

from gridwarden.adapters.contract import Ask, Context, Furnishings, Guide, Property, Survey
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.campaign.schema import NEWEST, OLDEST, release_of, wire
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.network.additions import Furnisher
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.adapters.maptool.network.visit import Visit, visiting
from gridwarden.rules.model.board import Token
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat, read_stat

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


async def survey(settings: Settings, context: Context) -> Survey:
    async with visiting(settings) as visit:
        sheets, creatures = _creatures(visit, settings, context)
    found = _survey_of(sheets, creatures)
    release = release_of(settings.version)
    # Later versions define states otherwise, and a wrong guess would spoil the campaign.
    if not (release and OLDEST <= release <= NEWEST):
        return found
    return evolve(found, missing=Furnisher(visit.definitions, creatures, context).missing())


async def furnish(settings: Settings, context: Context, wanted: Furnishings) -> None:
    # The GM may have edited the campaign while we asked, so it is read afresh.
    async with visiting(settings) as visit:
        _, creatures = _creatures(visit, settings, context)
        await visit.listen()
        furnished = Furnisher(visit.definitions, creatures, context).furnished(wanted)
        await visit.send(wire.Message(set_definitions={"definitions": furnished}))
        await visit.listen()
    for pause in LOOK_AGAIN_AFTER:
        await asyncio.sleep(pause)
        missing = (await survey(settings, context)).missing
        if {*wanted.states}.isdisjoint(missing.states) and {*wanted.properties}.isdisjoint(
            missing.properties
        ):
            return
    raise refuse("maptool.setup.not-added")


def _creatures(visit: Visit, settings: Settings, context: Context) -> tuple[Sheets, list[NativeToken]]:
    mirror = Mirror(visit.campaign.id, Sheets(Definitions.read(visit.definitions), context.vocabulary))
    mirror.load(visit.campaign, release_of(settings.version) or NEWEST, None)
    return mirror.sheets, [
        slot.native for slot in mirror.slots.values() if isinstance(mirror.view(slot), Token)
    ]


def _survey_of(sheets: Sheets, creatures: list[NativeToken]) -> Survey:
    spellings: dict[str, str] = {}
    values: defaultdict[str, list[tuple[str, Stat]]] = defaultdict(list)
    places: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for native in creatures:
        held = {}
        for name, raw in (
            *sheets.definitions.types.get(native.property_type, {}).items(),
            *native.properties.items(),
        ):
            spellings.setdefault(fold(name), name)
            held[fold(name)] = read_stat(raw)
        for name, value in held.items():
            if value is not None:
                values[name].append((native.name, value))
        for stat in sheets.stats(native):
            if (entry := sheets.of(native).entry(stat)).text.strip() and fold(entry.name) in held:
                places[stat][fold(entry.name)] = None
    properties = {name: Property(spellings[name], tuple(held)) for name, held in values.items()}
    read = {stat: tuple(properties[name] for name in names) for stat, names in places.items()}
    taken = {name for names in places.values() for name in names}
    return Survey(len(creatures), read, tuple(each for name, each in properties.items() if name not in taken))
