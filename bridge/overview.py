"""A table's status in words, for `gridwarden check` and `gridwarden status`."""

from collections.abc import Iterator
from typing import Any

from gridwarden.rules.text import Part, text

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


def findings(name: str, status: Json) -> Iterator[Part]:
    yield from _headline(name, status)
    yield from status.get("notes", ())
    lacking: dict[str, list[str]] = {}
    for token in status["tokens"]:
        for stat in token["lacks"]:
            lacking.setdefault(stat, []).append(token["label"])
    for stat, names in lacking.items():
        more = text("check.more", count=len(names) - MAX_NAMED) if len(names) > MAX_NAMED else ""
        yield text("check.lacks", stat=stat, table=name, tokens=", ".join(names[:MAX_NAMED]), more=more)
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
