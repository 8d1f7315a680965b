"""What `gridwarden init` asks about a Foundry table, and what it finds on the actors."""

import asyncio
from collections import defaultdict
from urllib.parse import urlsplit

from attrs import evolve

from gridwarden.adapters.contract import Ask, Guide, Property, Survey, Vocabulary
from gridwarden.adapters.foundry.admission import origin_allowed
from gridwarden.adapters.foundry.mirror import Mirror
from gridwarden.adapters.foundry.session import NO_GM, Session
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat, read_stat, tidy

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


async def survey(session: Session, vocabulary: Vocabulary) -> Survey:
    if (mirror := session.mirror) is None:
        raise Refused(NO_GM)
    read, taken = _recognised(mirror)
    if not mirror.stats.system.named and len(mirror.sheets) <= MAX_SHEETS:
        session.relearn(evolve(vocabulary, mapped_stats={**vocabulary.mapped_stats, **_EVERYTHING}))
        try:
            mirror = await _next_world(session, mirror)
        finally:
            session.relearn(vocabulary)
    values: defaultdict[str, list[tuple[str, Stat]]] = defaultdict(list)
    for token in mirror.tokens.values():
        sheet = mirror.sheet_of(token.id)
        for path, raw in sheet.values.items() if sheet else ():
            value = read_stat(raw) if isinstance(raw, str) else tidy(raw) if isinstance(raw, float) else raw
            if path not in taken and isinstance(value, int | float | str):
                values[path].append((token.name, value))
    unread = (Property(_short(path), tuple(held)) for path, held in values.items())
    return Survey(len(mirror.tokens), read, tuple(unread))


async def _next_world(session: Session, old: Mirror) -> Mirror:
    for _ in range(int(READ_WITHIN / 0.05)):
        if (mirror := session.mirror) is None:
            raise Refused(NO_GM)
        if mirror is not old:
            return mirror
        await asyncio.sleep(0.05)
    raise refuse("foundry.silent")


def _recognised(mirror: Mirror) -> tuple[dict[str, tuple[Property, ...]], set[str]]:
    """Each stat that some token has, and the paths at which those are kept."""
    stats, system = mirror.stats, mirror.stats.system
    places = {stat: " + ".join(map(_short, paths)) for stat, paths in system.sums.items()}
    places |= {stat: _short(track.max) for stat, track in system.tracks.items()}
    taken: set[str] = set()
    for sheet in {frozenset(each.values): each for each in mirror.sheets.values()}.values():
        for path in sheet.values.keys() - taken:
            for stat in stats.stored_at(frozenset({path}), sheet.values):
                places[stat] = _short(path)
                taken.add(path)
    read: dict[str, tuple[Property, ...]] = {}
    for stat, place in places.items():
        if held := tuple(
            (each.name, each.stats[stat]) for each in mirror.tokens.values() if stat in each.stats
        ):
            read[stat] = (Property(place, held),)
    return read, taken


def _short(path: str) -> str:
    return path.removeprefix("system.")
