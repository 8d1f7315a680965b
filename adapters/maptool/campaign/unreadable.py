"""Tells the GM, in one message, which stats could not be worked out."""

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.rules.model.board import Token
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import Joined, Part, text

MAX_GROUPS = 5
MAX_NAMED = 5


def unreadable_notice(mirror: Mirror) -> Notice | None:
    """Tokens that lack the same stats are named together."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for slot in mirror.slots.values():
        view = slot.view
        if isinstance(view, Token) and any(isinstance(value, str) for value in view.stats.values()):
            entries = mirror.sheets.of(slot.native, slot.zone.lattice.kind).entries.items()
            stats = tuple(
                stat for stat, entry in entries if entry.unknown and view.stats.get(stat) == entry.value
            )
            if stats:
                groups.setdefault(stats, []).append(view.name)
    if not groups:
        return None
    largest = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    listed = [_group(stats, sorted(set(names))) for stats, names in largest[:MAX_GROUPS]]
    more = ("…",) if len(groups) > MAX_GROUPS else ()
    stats, names = largest[0]
    return Notice(
        text(
            "maptool.sheets.unreadable",
            groups=Joined((*listed, *more), "; "),
            token=min(names),
            stat=stats[0],
        )
    )


def _group(stats: tuple[str, ...], names: list[str]) -> Part:
    more = text("maptool.sheets.more", count=len(names) - MAX_NAMED) if len(names) > MAX_NAMED else ""
    labels = Joined(tuple(label("stats", stat) for stat in stats))
    return text("maptool.sheets.group", stats=labels, tokens=", ".join(names[:MAX_NAMED]), more=more)
