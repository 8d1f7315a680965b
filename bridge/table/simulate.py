"""Plays a scenario on the built-in table, with every rule automatic and every limit enforced."""

import time
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from attrs import frozen

from gridwarden.adapters.builtin.adapter import BuiltinAdapter, Settings
from gridwarden.adapters.writes import Channel, Say
from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.bridge.config.scenario import MAP, STANDING, DoorState, Scenario, Step, read_at
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.table import pace
from gridwarden.bridge.table.dice import ScriptedDice
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.status import Json, shown_conditions, words_of
from gridwarden.rules.mechanics.dungeon.doors import is_open
from gridwarden.rules.mechanics.dungeon.finding import doors_at
from gridwarden.rules.model.audience import who_knows
from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.policy import Policy
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import pick, read_flag
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import read_stat

GM = "GM"
"""The name under which the GM types in the chat."""


@frozen
class Played:
    number: int
    step: Step
    state: Json
    """A line of `simulate --json`."""
    faults: tuple[Part, ...]


def table_config(scenario: Scenario, language: str = "en", name: str = "scenario") -> TableConfig:
    return TableConfig(
        name=name,
        adapter="builtin",
        settings=Settings(),
        ruleset=scenario.ruleset,
        policy=Policy(rules=scenario.rules, enforce=True),
        language=language,
        encounters=scenario.encounters,
        opening=scenario.opening,
    )


class Simulation:
    def __init__(self, scenario: Scenario, language: str = "en") -> None:
        self.scenario, self.dice = scenario, ScriptedDice(scenario.seed)
        self._steps_taken = 0
        self.table = Table(table_config(scenario, language), Journal(), dice=self.dice, clock=self._now)
        assert isinstance(self.table.adapter, BuiltinAdapter)
        self.board = self.table.adapter
        self._rulings: list[Ruling] = []
        self.table.listeners.append(lambda ruling: self._rulings.append(ruling) if ruling else None)
        self.board.open()
        self.opening_words = [line for ruling in self._rulings for line in words_of(self.table, ruling)]

    def _now(self) -> float:
        """Each step takes a moment, so that a long scenario is not taken for a player's flood."""
        return time.time() + self._steps_taken / pace.PER_SECOND

    def play(self) -> Iterator[Played]:
        """Up to the first step that is not as the scenario says."""
        for number, step in enumerate(self.scenario.steps, start=1):
            self.dice.script(step.dice)
            last_said = self.board.chat[-1] if self.board.chat else None
            rulings = self._take(step)
            refused = any(ruling.refused for ruling in rulings)
            said = [line for ruling in rulings for line in words_of(self.table, ruling)]
            state = {
                "step": number,
                "refused": refused,
                "said": said,
                **self._state(),
                "heard": self._heard(last_said),
            }
            faults = (*self._dice_faults(step, refused), *self._unmet(step, state))
            yield Played(number, step, state, faults)
            if faults:
                return

    def _take(self, step: Step) -> list[Ruling]:
        self._rulings.clear()
        self._steps_taken += 1
        actor = self.scenario.token(step.by) if step.by else ""
        if step.drag:
            self.board.drag(actor, step.drag)
            return list(self._rulings)
        player = min(self.table.game.tokens[actor].owners, default="") if actor else ""
        # With several maps, the GM looks at the first.
        looking_at = MAP if not actor and len(self.board.maps) > 1 else ""
        command = Command(step.do.removeprefix("!"), player or GM, not player, actor=actor, map=looking_at)
        return [self.table.command(command, echo=True)]

    def _heard(self, last_said: Say | None) -> dict[str, list[str]]:
        """The chat's messages after this one, by who got them."""
        shared = {Channel.PUBLIC: "everyone", Channel.GM: "gm"}

        def key_of(player: str) -> str:
            return f"player {player}" if player in shared.values() else player

        players = sorted({player for token in self.board.tokens.values() for player in token.owners})
        heard: dict[str, list[str]] = {key: [] for key in (*shared.values(), *map(key_of, players))}
        for say in reversed([*takewhile(lambda each: each is not last_said, reversed(self.board.chat))]):
            heard.setdefault(shared.get(say.channel) or key_of(say.player), []).append(say.text)
        return heard

    def _key(self, id: str) -> str:
        """A copy that a hazard made has no key in the file, and goes by its name and number: `Wolf #2`."""
        game = self.table.game
        if id not in game.tokens or any(token.id == id for token in self.scenario.opening.tokens):
            return id
        return f"{game.tokens[id].name} #{game.twin(game.tokens[id]) or 1}"

    def _state(self) -> Json:
        """Positions and sheets are read off the table, so a write that was not made shows."""
        fight = self.table.game.fight_on(MAP)
        return {
            "round": fight.order.round if fight else 0,
            "turn": self._key(fight.order.current) if fight else None,
            "order": [self._key(seat.token) for seat in fight.order.seats] if fight else [],
            "questions": len(self.table.game.questions),
            "tokens": {
                self._key(id): {
                    "at": list(token.at),
                    "map": self.board.maps[token.map].name,
                    "stats": dict(token.stats),
                    "conditions": shown_conditions(self.table, token),
                    "visible": who_knows(self.table.game, self.table.pack, token).everyone,
                }
                for id, token in self.board.tokens.items()
            },
        }

    def _dice_faults(self, step: Step, refused: bool) -> Iterator[Part]:
        faces, asked = step.dice, self.dice.asked
        if faces is None or (refused and (not faces or step.expect.refused)):
            return
        rolled = [] if refused else asked
        if len(faces) != len(rolled):
            dice = " ".join(f"d{sides}" for sides in rolled) or "–"
            key = "simulate.too-few" if len(faces) < len(rolled) else "simulate.too-many"
            yield text(key, given=len(faces), rolled=len(rolled), dice=dice)
        for face, sides in zip(faces, rolled, strict=False):
            if not 1 <= face <= sides:
                yield text("simulate.bad-face", face=face, sides=sides)

    def _unmet(self, step: Step, state: Json) -> Iterator[Part]:
        expect, token = step.expect, self.scenario.token
        wanted: dict[str, object] = {
            "refused": expect.refused,
            "round": expect.round,
            "turn": expect.turn and token(expect.turn),
            "order": None if expect.order is None else [token(name) for name in expect.order],
            "questions": expect.questions,
        }
        found = {**state, "turn": state["turn"] or ""}
        pairs = [(key, value, found[key]) for key, value in wanted.items() if value is not None]
        for name, wishes in expect.tokens.items():
            key = name if name in state["tokens"] else pick(name, state["tokens"])
            if key is None:
                yield text("command.no-token", name=name, hint="")
                continue
            compared = self._compared(state["tokens"][key], wishes)
            pairs += [(f"{name}.{what}", wish, fact) for what, wish, fact in compared]
        for cell, wish in expect.doors.items():
            pairs.append((f"doors.{cell}", wish, _state_of(doors_at(self.board.maps[MAP], read_at(cell))[0])))
        for what, value, actual in pairs:
            if value != actual:
                yield text("simulate.unmet", what=what, expected=_shown(value), actual=_shown(actual))
        yield from (
            text("simulate.unsaid", words=each) for each in expect.says if each not in " ".join(state["said"])
        )

    def _compared(self, token: Json, wishes: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
        pack = self.table.pack
        for key, value in wishes.items():
            if fold(key) == "at":
                yield key, list(read_at(value)), token["at"]
            elif fold(key) in ("has", "lacks"):
                for name in value if isinstance(value, list) else [value]:
                    there = pack.find("conditions", str(name)) in token["conditions"]
                    yield f"{key} {name}", True, there == (fold(key) == "has")
            elif fold(key) in STANDING and not (pack.find("stats", key) or key in token["stats"]):
                yield key, value, token[fold(key)]
            else:
                stat = pack.find("stats", key) or key
                counts_as_zero = (
                    stat in pack.stats and not pack.stats[stat].required and not isinstance(value, str)
                )
                actual = token["stats"].get(stat, 0 if counts_as_zero else None)
                actual = read_flag(actual) if isinstance(value, bool) else actual
                yield key, read_stat(value) if isinstance(value, str) else value, actual


def _state_of(door: Wall) -> DoorState:
    return DoorState.LOCKED if door.locked else DoorState.OPEN if is_open(door) else DoorState.CLOSED


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "–"
    return "–" if value in (None, "") else str(value).lower() if isinstance(value, bool) else str(value)
