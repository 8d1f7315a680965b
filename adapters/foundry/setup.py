"""What `gridwarden init` asks about a Foundry table, and what it finds on the actors."""

import asyncio
from collections import defaultdict
from urllib.parse import urlsplit

from attrs import evolve

from gridwarden.adapters.common.inventory import Inventory, Property, SheetType
from gridwarden.adapters.contract import Ask, Guide, Vocabulary
from gridwarden.adapters.foundry.admission import origin_allowed
from gridwarden.adapters.foundry.mirror import Mirror
from gridwarden.adapters.foundry.session import NO_GM, Session
from gridwarden.adapters.foundry.stat_places import stat_in
from gridwarden.adapters.foundry.stats import StatMap
from gridwarden.adapters.foundry.wire import Sheet
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat

READ_WITHIN = 30.0
MAX_SHEETS = 500
"""A world with more is not asked for all the values of each."""

# A stat at such a path makes the module report every value down to that depth.
_EVERYTHING = {path: path for path in ("*", "*.*", "*.*.*")}


def _origins(typed: str) -> dict[str, object]:
    """Only the site: the rest of a pasted address can hold an invitation."""
    try:
        url = urlsplit(typed if "://" in typed else f"//{typed}")
    except ValueError:
        raise refuse("foundry.setup.bad-address") from None
    site = url.netloc.rpartition("@")[2]
    origin = f"{url.scheme or 'https'}://{site}"
    if " " in site or not origin_allowed(origin, [origin]):
        raise refuse("foundry.setup.bad-address")
    return {"origins": [] if origin_allowed(origin, ()) else [origin if url.scheme else site]}


GUIDE = Guide(
    title=text("foundry.setup.title"),
    asks=(Ask(("origins",), text("foundry.setup.address"), "http://localhost:30000", read=_origins),),
    comments={"origins": text("foundry.setup.origins-comment")},
)


async def inventory(session: Session, vocabulary: Vocabulary) -> Inventory:
    if (mirror := session.mirror) is None:
        raise Refused(NO_GM)
    known = mirror
    if not mirror.stats.system.named and len(mirror.sheets) <= MAX_SHEETS:
        session.relearn(evolve(vocabulary, mapped_stats={**vocabulary.mapped_stats, **_EVERYTHING}))
        try:
            mirror = await _next_world(session, mirror)
        finally:
            session.relearn(vocabulary)
    by_type: defaultdict[str, list[tuple[str, Sheet]]] = defaultdict(list)
    for token in mirror.tokens.values():
        sheet = mirror.sheet_of(token.id) or Sheet("")
        by_type[sheet.type].append((token.name, sheet))
    types = (_sheet_type(known.stats, name, sheets) for name, sheets in by_type.items())
    return Inventory(tuple(types), known.statuses.showable)


async def _next_world(session: Session, old: Mirror) -> Mirror:
    for _ in range(int(READ_WITHIN / 0.05)):
        if (mirror := session.mirror) is None:
            raise Refused(NO_GM)
        if mirror is not old:
            return mirror
        await asyncio.sleep(0.05)
    raise refuse("foundry.silent")


def _sheet_type(stats: StatMap, name: str, sheets: list[tuple[str, Sheet]]) -> SheetType:
    system = stats.system
    places = {stat: " + ".join(map(_short, paths)) for stat, paths in system.sums.items()}
    places |= {stat: _short(track.max) for stat, track in system.tracks.items()}
    read: defaultdict[str, list[tuple[str, Stat]]] = defaultdict(list)
    fields: defaultdict[str, list[tuple[str, Stat]]] = defaultdict(list)
    for token, sheet in sheets:
        found = stats.for_sheet(sheet).places(sheet.values)
        places |= {stat: _short(place.path) for stat, place in found.items() if place.path}
        for stat, value in stats.read(sheet).items():
            read[stat].append((token, value))
        for path, raw in sheet.values.items():
            if (held := stat_in(raw)) is not None:
                fields[_short(path)].append((token, held))
    return SheetType(
        name,
        len(sheets),
        {stat: Property(places[stat], tuple(held)) for stat, held in read.items() if stat in places},
        tuple(Property(path, tuple(held)) for path, held in fields.items() if path not in places.values()),
    )


def _short(path: str) -> str:
    return path.removeprefix("system.")
