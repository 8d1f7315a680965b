"""The bridge's writes, as steps for the add-on."""

import re
from collections.abc import Iterable
from typing import Any

from attrs import define, evolve

from gridwarden.adapters.contract import Notice, Report
from gridwarden.adapters.maptool.campaign.chat import saying
from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.inquiry import Step
from gridwarden.adapters.maptool.campaign.mirror import ID_PROPERTY, Slot, Zone
from gridwarden.adapters.maptool.campaign.tokens import SIGHT_BLOCKING, Field, Held, Part
from gridwarden.adapters.writes import Channel, Draw, Landed, Say, Spawn, Transfer
from gridwarden.rules.model.board import ANY_PLAYER
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.text.sentences import text

SPEAKER = "Gridwarden"
_POLYGON: Step = {"shape": "polygon", "fill": 1, "close": 1, "thickness": 0}

# broadcast() reads these names as groups, and accuses whoever sends a guillemet of faking a roll.
_GROUPS = re.compile("all|self|none|gm|gm-self|not-self|not-gm|not-gm-self", re.IGNORECASE)
_GUILLEMETS = str.maketrans("«»", '""')
# No macro can read the chat, so "Type: !yes" would be bad advice here.
_PREFIX_OR_QUOTE = re.compile(r'(?P<prefix>(?<![^\s(`])!(?=[^\W\d]))|"[^"]*"|“[^”]*”|„[^“]*“')


@define
class Drawn:
    id: str
    map: str
    since: float
    guid: str = ""
    """Empty until the add-on has drawn it."""


@define
class Replaced:
    at: float
    old: list[Held]


class StepWriter:
    """Collects what `Writer` decides as steps, and remembers what the add-on cannot read back."""

    def __init__(self) -> None:
        self.now = 0.0
        self.known_steps: frozenset[str] = frozenset()
        self.steps: list[Step] = []
        self.reports: list[Report] = []
        """True once the add-on has taken the steps."""
        self.drawn: dict[str, Drawn] = {}
        """By the drawing's name."""
        self.ordered: dict[str, float] = {}
        """When we last wrote each map's initiative."""
        self.replaced: dict[Slot, dict[Field, Replaced]] = {}

    def tell(self, *reports: Report) -> None:
        self.reports += reports

    def confirm(self, landed: Landed, slot: Slot, fields: Iterable[Field]) -> None:
        self.tell(landed)

    def call_macro(self, slot: Slot, macro: str) -> None:
        """Has the GM's macro run on this token, once the conversation is over."""
        if "call" in self.known_steps:
            self._to(slot, {"do": "call", "macro": macro})
        else:
            self.tell(Notice(text("maptool-macro.cannot-call")))

    def overrule(self, slot: Slot) -> None:
        """Does nothing, since on this route each move is reported before anything is written."""

    def write(self, slot: Slot, field: Field, value: Any) -> None:
        step: Step
        match field.part:
            case Part.PROPERTY if value is None:
                step = {"do": "reset", "name": field.spelling}
            case Part.PROPERTY:
                step = {"do": "property", "name": field.spelling, "value": value}
            case Part.STATE if isinstance(value, float):
                self._to(slot, {"do": "bar", "name": field.key, "share": round(value, 4)})
                return
            case Part.STATE:
                step = {"do": "state", "name": field.key, "on": int(bool(value))}
            case Part.OWNER_ONLY:
                step = {"do": "owner-only", "on": int(value)}
            case Part.VISIBLE:
                step = {"do": "visible", "on": int(value)}
            case Part.LAYER:
                step = {"do": "layer", "layer": value}
            case Part.BLOCKING:
                loops = slot.native.loops_for(field, value)
                shapes = [_POLYGON | {"points": [{"x": x, "y": y} for x, y in loop]} for loop in loops]
                step = {"do": "blocking", "sight": int(field == SIGHT_BLOCKING), "shapes": shapes}
            case Part.POSITION:
                x, y = slot.native.position
                step = {"do": "move", "dx": value[0] - x, "dy": value[1] - y}
        self._to(slot, step)
        if field.part is not Part.POSITION:
            earlier = self.replaced.setdefault(slot, {}).get(field)
            self.replaced[slot][field] = Replaced(
                self.now, [*(earlier.old if earlier else ()), slot.native.get(field)]
            )
        slot.native = slot.native.holding(field, value)

    def travel(self, slot: Slot, zone: Zone, change: Transfer | Spawn) -> None:
        """Fetches a token onto this map, or a copy of it. The mirror learns the outcome by looking."""
        x, y = zone.lattice.snap(*footprint_of(slot.native, zone.lattice).position(change.at))
        step: Step = {"map": zone.id, "from": slot.zone.id, "token": slot.native.guid, "x": x, "y": y}
        if isinstance(change, Spawn):
            step |= {"owners": sorted(change.owners - {ANY_PLAYER}), "all": int(ANY_PLAYER in change.owners)}
            self.steps.append(step | {"do": "copy", "name": ID_PROPERTY, "id": f"{change.token} for "})
        else:
            self.steps.append(step | {"do": "fetch"})

    def note_reached(self, slot: Slot, cell: Cell) -> None:
        """Has the add-on lift the fog along this token's drag up to this cell, wherever it stands by then."""
        if "reached" in self.known_steps:
            self._to(slot, {"do": "reached", "cell": {"x": cell[0], "y": cell[1]}})

    def delete(self, slot: Slot) -> None:
        self._to(slot, {"do": "delete"})

    def set_order(self, zone: Zone, listed: Initiative, write: str) -> None:
        anew = listed.rows != zone.initiative.rows
        rows = [
            {"token": r.guid, "value": r.value or "", "holding": int(r.holding)} for r in listed.rows if anew
        ]
        turn = {"current": listed.current, "round": listed.round}
        self.steps.append({"do": "order", "map": zone.id, "anew": int(anew), "rows": rows} | turn)
        zone.initiative, self.ordered[zone.id] = listed, self.now
        self.tell(Landed(write))

    def draw(self, zone: Zone, draw: Draw, write: str) -> None:
        self.erase(zone, draw.id, write)
        outline: list[list[str | int]] = []
        for cell in sorted(draw.cells):
            corners = enumerate(zone.lattice.corners(cell))
            outline += [*(["l" if index else "m", round(x), round(y)] for index, (x, y) in corners), ["z"]]
        pen = {"foreground": draw.colour, "background": draw.colour, "width": 2, "opacity": 0.5}
        name = _name(draw.id)
        self.steps.append({"do": "draw", "map": zone.id, "name": name, "outline": outline, "pen": pen})
        self.drawn[name] = Drawn(draw.id, zone.id, self.now)

    def erase(self, zone: Zone, id: str, write: str) -> None:
        name = _name(id)
        self.steps = [step for step in self.steps if (step["do"], step.get("name")) != ("draw", name)]
        known = self.drawn.pop(name, None)
        ids = [known.guid] if known and known.guid else []
        self.steps.append({"do": "erase", "map": zone.id, "name": name, "ids": ids})
        self.tell(Landed(write))

    def say(self, say: Say) -> None:
        to = "all" if say.channel is Channel.PUBLIC else "gm"
        if say.channel is Channel.WHISPER and say.player and not _GROUPS.fullmatch(say.player):
            to = say.player
        words = _PREFIX_OR_QUOTE.sub(
            lambda found: "/gw " if found["prefix"] else found[0], say.text
        ).translate(_GUILLEMETS)
        html = saying(evolve(say, text=words), SPEAKER).chat.line.html
        self.steps.append({"do": "say", "html": html, "to": [to]})

    def taken(self, steps: list[Step], results: list[Any]) -> None:
        for step, result in zip(steps, results, strict=True):
            if step["do"] == "draw" and re.fullmatch("=[0-9A-F]{32}", str(result)):
                self.drawn[step["name"]].guid = result[1:]

    def _to(self, slot: Slot, step: Step) -> None:
        self.steps.append(step | {"map": slot.zone.id, "token": slot.native.guid})


def _name(id: str) -> str:
    """The name of our drawing, by which a macro finds it again after a restart."""
    return f"Gridwarden {id}"
