"""The stat maps in systems/, whose keys systems/core.toml explains."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from attrs import field, frozen


@frozen
class Track:
    max: str
    counters: tuple[str, ...]


@frozen
class System:
    known: bool = False
    damage: str = ""
    creature: str = ""
    characters: tuple[str, ...] = ()
    scenery: tuple[str, ...] = ()
    own_statuses: tuple[str, ...] = ()
    """Statuses that the system runs by itself, and that we therefore neither read nor set."""
    named: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    stats: Mapping[str, tuple[str, ...]] = field(factory=dict)
    sums: Mapping[str, tuple[str, ...]] = field(factory=dict)
    tracks: Mapping[str, Track] = field(factory=dict)
    lacking: Mapping[str, list[str]] = field(factory=dict)
    statuses: Mapping[str, list[str]] = field(factory=dict)
    saves: Mapping[str, str] = field(factory=dict)


def actor_path(path: str) -> str:
    """A path from the actor. GMs copy them with or without `system.`, and from formulas with `@`."""
    path = path.strip().removeprefix("@").removeprefix("actor.")
    return path if path.startswith(("system.", "flags.")) else f"system.{path}"


@cache
def _shipped() -> dict[str, dict[str, Any]]:
    folder = files("gridwarden.adapters.foundry") / "systems"
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8"))
        for file in folder.iterdir()
        if file.name.endswith(".toml")
    }


def system_named(name: str) -> System:
    data = _shipped().get(name, {})

    def paths(listed: list[str]) -> tuple[str, ...]:
        return tuple(map(actor_path, listed))

    return System(
        known=bool(data),
        damage=data.get("damage", ""),
        creature=data.get("creature", ""),
        characters=tuple(data.get("characters", ())),
        scenery=tuple(data.get("scenery", ())),
        own_statuses=tuple(data.get("own_statuses", ())),
        named=paths(data.get("named", [])),
        rows=paths(data.get("rows", [])),
        stats={stat: paths(listed) for stat, listed in data.get("stats", {}).items()},
        sums={stat: paths(listed) for stat, listed in data.get("sums", {}).items()},
        tracks={
            stat: Track(actor_path(track["max"]), paths(track["counters"]))
            for stat, track in data.get("tracks", {}).items()
        },
        saves=data.get("saves", {}),
        lacking=data.get("lacking", {}),
        statuses=_shipped()["core"]["statuses"] | data.get("statuses", {}),
    )
