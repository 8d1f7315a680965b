"""The steps with which we read a campaign through the add-on. MapTool's window waits for each."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from attrs import evolve

from gridwarden.adapters.maptool.campaign.doors import DOOR_PROPERTY
from gridwarden.adapters.maptool.campaign.inquiry import Inquiry, Step
from gridwarden.adapters.maptool.campaign.mirror import ID_PROPERTY
from gridwarden.adapters.maptool.macro import wire
from gridwarden.adapters.maptool.macro.mirror import MacroMirror
from gridwarden.adapters.maptool.macro.names import EVERY_NAME, is_among, stat_pattern
from gridwarden.adapters.maptool.macro.step_writer import StepWriter
from gridwarden.adapters.maptool.macro.wire import Client, Look, Malformed
from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.events import Event

REREAD_EVERY = 30.0
"""Walls and the campaign's defaults seldom change, and take long to read."""
MOST_LOOKS = 12
"""At one map in a row. Each can find formulas that lead to more properties."""
LITTLE_SCENERY = 100
"""Up to this many objects, each look searches them for blocking. More are searched along with the walls."""
MOST_QUESTIONS = 6
"""About formulas, in a row. The rest wait for the next time."""

T = TypeVar("T")
Reading = Generator[list[Step], list[Any], T]
"""It yields steps, is sent their results, and returns what was read."""


def read_campaign() -> Reading[wire.Campaign]:
    (raw,) = yield [{"do": "campaign", "pattern": EVERY_NAME}]
    return wire.read(wire.Campaign, raw)


class Reader:
    def __init__(self, mirror: MacroMirror, out: StepWriter, clock: Callable[[], float]) -> None:
        self._mirror, self._out, self._clock = mirror, out, clock
        self._inquiry = Inquiry(mirror, clock)
        self._read_at = {"": clock()}
        self._inputs = {ID_PROPERTY, DOOR_PROPERTY} if Deed.SPAWN in mirror.deeds else set()
        """The properties that formulas have been seen to depend on."""
        self._pattern = stat_pattern(mirror.sheets.vocabulary, self._inputs)

    def glance(self, map: str) -> Reading[Look]:
        """Reads a map, but of its tokens only the selected ones."""
        (raw,) = yield [self._step(map, self._mirror.looks.get(map), glance=True)]
        return wire.read(Look, raw)

    def look(self, maps: Iterable[str]) -> Reading[dict[str, Look]]:
        """Reads these maps, one to a request, which keeps each short."""
        looks = {}
        for map in maps:
            looks[map] = yield from self._look_at(map)
        return looks

    def is_due(self, map: str) -> bool:
        """True if it is time to read this map's walls again, or for no map the campaign's properties."""
        due = self._clock() - self._read_at.get(map, float("-inf")) > REREAD_EVERY
        if due:
            self._read_at[map] = self._clock()
        return due

    def is_inquiring(self, client: Client) -> bool:
        return "evaluate" in client.steps and bool(self._mirror.to_ask)

    def inquire(self, client: Client) -> Reading[list[Event]]:
        """Asks for values that only MapTool can work out, and returns the changes that they bring."""
        for _ in range(MOST_QUESTIONS):
            if not self.is_inquiring(client) or not (step := self._inquiry.next_step(client.map)):
                break
            (result,) = yield [step]
            self._inquiry.take(step, result)
        self._widen(self._inquiry.reads)
        return self._inquiry.events()

    def _look_at(self, map: str) -> Reading[Look]:
        """Looks again for as long as a look shows that something else is needed."""
        (raw,) = yield [self._step(map, self._mirror.looks.get(map))]
        look = wire.read(Look, raw)
        for _ in range(MOST_LOOKS):
            if look.map.id != map:
                raise Malformed("map")
            unread = self._mirror.scenery_wanted(look) - {row.id for row in look.tokens}
            if not (self._widen(self._mirror.inputs(look)) or unread):
                break
            (raw,) = yield [self._step(map, look)]
            look = evolve(wire.read(Look, raw), walls=look.walls)
        return look

    def _widen(self, names: set[str]) -> bool:
        """Has these properties read from now on. True if any was not read so far."""
        new = {name for name in names - self._inputs if not is_among(name, self._pattern)}
        self._inputs |= names
        if new:
            self._pattern = stat_pattern(self._mirror.sheets.vocabulary, self._inputs)
        return bool(new)

    def _step(self, map: str, last: Look | None, *, glance: bool = False) -> Step:
        walls = not glance and self.is_due(map)
        return {
            "do": "look",
            "map": map,
            "pattern": self._pattern,
            "glance": int(glance),
            "walls": int(walls),
            "search": int(not glance and (walls or not last or len(last.scenery) <= LITTLE_SCENERY)),
            "also": sorted(self._mirror.scenery_wanted(last)) if last else [],
            "drawings": [name for name, drawn in self._out.drawn.items() if drawn.map == map],
        }
