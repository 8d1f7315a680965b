"""A table's status in words, for `gridwarden check` and `gridwarden status`."""

from collections.abc import Callable, Iterator
from typing import Any

from gridwarden.rules.names import fold
from gridwarden.rules.pack import HEALTH, label
from gridwarden.rules.text import Joined, Part, text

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


def findings(name: str, status: Json, render: Callable[[Part], str]) -> Iterator[Part]:
    yield from _headline(name, status)
    yield from status.get("notes", ())
    lacking: dict[str, list[str]] = {}
    for token in status["tokens"]:
        for stat in token["lacks"]:
            lacking.setdefault(stat, []).append(token["label"])
    # Tokens that were never filled in lack everything, and are not named for each stat.
    alike: dict[tuple[bool, tuple[str, ...]], list[str]] = {}
    for stat, tokens in lacking.items():
        alike.setdefault((stat != HEALTH, tuple(tokens)), []).append(stat)
    for (_, names), stats in sorted(alike.items()):
        more = text("check.more", count=len(names) - MAX_NAMED) if len(names) > MAX_NAMED else ""
        listed = Joined(tuple(text("setup.check.stat", name=_stat_name(stat, render)) for stat in stats))
        yield text("setup.check.lacks", stats=listed, tokens=", ".join(names[:MAX_NAMED]), more=more)
    if lacking:
        yield text("setup.check.fill-in", table=name)
    if status["conditions_not_shown"]:
        yield text("check.no-states", conditions=", ".join(status["conditions_not_shown"]))


def overview(name: str, status: Json) -> Iterator[Part]:
    yield from _headline(name, status)
    if status["paused"]:
        yield text("command.pause")
    for fight in status["fights"]:
        yield text("status.fight", map=fight["map"], round=fight["round"], turn=fight["turn"] or "–")
    for token in status["tokens"]:
        x, y = token["at"]
        health, conditions = (
            str(token["stats"].get("hp", "–")),
            "".join(f", {each}" for each in token["condition_names"]),
        )
        yield text(
            "status.token", name=token["label"], map=token["map"], at=f"{x},{y}", hp=health, more=conditions
        )
    yield from (question["text"] for question in status["questions"])
