"""A table's status in words, for `gridwarden check` and `gridwarden status`."""

from collections.abc import Callable, Iterator
from typing import Any

from gridwarden.rules.schema.pack import HEALTH, HEALTH_MAX, Pack, StatKind, label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Joined, Part, text
from gridwarden.rules.text.sheet import is_number

MAX_NAMED = 15

Json = dict[str, Any]


def _headline(name: str, status: Json) -> Iterator[Part]:
    if not status["connected"]:
        yield text("check.offline", table=name, cause=status["cause"] or text("check.silence"))
    else:
        maps, tokens = len(status["maps"]), len(status["tokens"])
        yield text(
            "check.connected",
            table=name,
            ruleset=status["ruleset"],
            mode=status["mode"],
            maps=maps,
            tokens=tokens,
        )


def _stat_name(stat: str, render: Callable[[Part], str]) -> str:
    """As the configuration writes it, unless the reader knows it by another name."""
    known_as = render(label("stats", stat))
    return stat if fold(known_as) == fold(stat) else known_as


def findings(name: str, status: Json, pack: Pack, render: Callable[[Part], str]) -> Iterator[Part]:
    yield from _headline(name, status)
    yield from status.get("notes", ())
    lacks = [(token, stat) for token in status["tokens"] for stat in token["lacks"]]
    if missing := [(token["label"], stat) for token, stat in lacks if stat not in token["stats"]]:
        yield from _grouped("setup.check.lacks", missing, render)
        yield text("setup.check.fill-in", table=name)
    if unreadable := [(token["label"], stat) for token, stat in lacks if stat in token["stats"]]:
        yield from _grouped("setup.check.unreadable", unreadable, render)
        yield text("setup.check.type-it", table=name, token=unreadable[0][0], stat=unreadable[0][1])
    yield from _without_maximum(name, status, pack)
    yield from _unknown_weapons(status, pack)
    if status["conditions_not_shown"]:
        yield text("check.no-states", conditions=", ".join(status["conditions_not_shown"]))


def _grouped(sentence: str, lacks: list[tuple[str, str]], render: Callable[[Part], str]) -> Iterator[Part]:
    """Tokens that were never filled in lack everything, so stats that the same tokens lack share a line."""
    tokens_by_stat: dict[str, list[str]] = {}
    for token, stat in lacks:
        tokens_by_stat.setdefault(stat, []).append(token)
    alike: dict[tuple[bool, tuple[str, ...]], list[str]] = {}
    for stat, tokens in tokens_by_stat.items():
        alike.setdefault((stat != HEALTH, tuple(tokens)), []).append(stat)
    for (_, names), stats in sorted(alike.items()):
        more = text("check.more", count=len(names) - MAX_NAMED) if len(names) > MAX_NAMED else ""
        listed = Joined(tuple(text("setup.check.stat", name=_stat_name(stat, render)) for stat in stats))
        yield text(sentence, stats=listed, tokens=", ".join(names[:MAX_NAMED]), more=more)


def needs_maximum(pack: Pack) -> bool:
    """Whether healing has no limit for a token that states no maximum."""
    return pack.settings["full_health"].value.source == "0"


def heals_without_limit(health: object, maximum: object) -> bool:
    """Healing passes over a maximum below the hit points, which is a default that nobody filled in."""
    return is_number(health) and not (is_number(maximum) and maximum >= max(health, 1))


def _without_maximum(table: str, status: Json, pack: Pack) -> Iterator[Part]:
    """Otherwise it shows only when a token is healed beyond what it ever had."""
    names = [
        token["label"]
        for token in status["tokens"]
        if heals_without_limit(token["stats"].get(HEALTH), token["stats"].get(HEALTH_MAX))
    ]
    if names and needs_maximum(pack):
        more = text("check.more", count=len(names) - MAX_NAMED) if len(names) > MAX_NAMED else ""
        yield text("setup.check.no-maximum", tokens=", ".join(names[:MAX_NAMED]), more=more, table=table)


def _unknown_weapons(status: Json, pack: Pack) -> Iterator[Part]:
    """Otherwise they show only when their bearer first attacks."""
    unknown = [
        f"{token['label']} ({value})"
        for token in status["tokens"]
        for stat, value in token["stats"].items()
        if stat in pack.stats and pack.stats[stat].kind is StatKind.WEAPON and value
        if not pack.find("weapons", str(value))
    ]
    if unknown:
        more = text("check.more", count=len(unknown) - MAX_NAMED) if len(unknown) > MAX_NAMED else ""
        known = Joined(tuple(label("weapons", weapon) for weapon in pack.weapons))
        yield text("setup.check.weapons", tokens=", ".join(unknown[:MAX_NAMED]), more=more, known=known)


def overview(name: str, status: Json) -> Iterator[Part]:
    yield from _headline(name, status)
    if status["paused"]:
        yield text("command.pause")
    for fight in status["fights"]:
        yield text("status.fight", map=fight["map"], round=fight["round"], turn=fight["turn"] or "–")
    places = {(fight["map"], each): n for fight in status["fights"] for n, each in enumerate(fight["order"])}

    def place(token: Json) -> tuple[str, int, str]:
        return token["map"], places.get((token["map"], token["label"]), len(places)), fold(token["label"])

    for token in sorted(status["tokens"], key=place):
        x, y = token["at"]
        health = str(token["stats"].get(HEALTH, "–"))
        health += f"/{token['stats'][HEALTH_MAX]}" if HEALTH_MAX in token["stats"] else ""
        hidden = () if token["visible"] else (text("setup.status.hidden"),)
        conditions = Joined(
            tuple(Joined((", ", each), "") for each in (*token["condition_names"], *hidden)), ""
        )
        yield text(
            "status.token", name=token["label"], map=token["map"], at=f"{x},{y}", hp=health, more=conditions
        )
    yield from (question["text"] for question in status["questions"])
