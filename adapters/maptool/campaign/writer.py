"""The bridge's writes, as MapTool's messages."""

import re
from collections.abc import Callable, Iterable
from typing import Protocol

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, Notice, Report
from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone
from gridwarden.adapters.maptool.campaign.tokens import OWNER_ONLY, POSITION, Field, Held, Part
from gridwarden.adapters.writes import Draw, Erase, Failed, Landed, Place, SetCondition, SetOrder, SetStat
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Text, Who, text
from gridwarden.rules.text.sheet import Stat, tidy, write_stat

# A macro that reads such a value runs it, and one that prints it shows it as markup.
_RUNNABLE = re.compile(r"[\[\]{}<>\x00-\x1f\ud800-\udfff]")
_FURTHEST_PIXEL = 2**31 - 1


class _Impossible(Exception):
    def __init__(self, cause: Text) -> None:
        self.cause = cause


class OnTokens(Protocol):
    def write(self, slot: Slot, field: Field, value: Held) -> None: ...

    def confirm(self, landed: Landed, slot: Slot, fields: Iterable[Field]) -> None: ...


class OnMaps(Protocol):
    def set_order(self, zone: Zone, listed: Initiative, write: str, /) -> None: ...

    def draw(self, zone: Zone, draw: Draw, write: str) -> None: ...

    def erase(self, zone: Zone, id: str, write: str) -> None: ...


class Writer:
    """It decides what to change. The connection and the add-on each have their own way to change it."""

    def __init__(
        self,
        mirror: Mirror,
        tokens: OnTokens,
        maps: OnMaps,
        *,
        tell: Callable[[Report], None],
        overrule: Callable[[Slot], None],
        bar: str,
    ) -> None:
        self._mirror, self._tokens, self._maps = mirror, tokens, maps
        self._tell, self._overrule, self._bar = tell, overrule, bar
        self._formulas: set[tuple[str, Field, str]] = set()
        """The GM's own formulas that we wrote over, which an undo may put back."""
        self.strict_ownership = False

    def to_token(self, write: str, change: SetStat | SetCondition | Place) -> None:
        # A write to a token that is not there raises an error on the GM's screen.
        slot = self._mirror.slots.get(change.token)
        if slot is None:
            self._tell(Failed(write, text("maptool.token-gone")))
            return
        landed = Landed(write)
        try:
            match change:
                case SetStat():
                    fields, landed = self._stat(slot, change, write)
                case SetCondition():
                    fields = self._condition(slot, change)
                case Place():
                    fields = self._place(slot, change)
        except _Impossible as impossible:
            self._tell(Failed(write, impossible.cause))
            return
        for field, value in fields.items():
            self._tokens.write(slot, field, value)
        self._tokens.confirm(landed, slot, fields)
        if isinstance(change, SetStat) and change.stat in (HEALTH, HEALTH_MAX):
            self._show_health(slot)
        slot.view = self._mirror.view(slot)

    def to_map(self, write: str, change: SetOrder | Draw | Erase) -> None:
        zone = self._mirror.zones.get(change.map)
        if zone is None:
            self._tell(
                Landed(write) if isinstance(change, Erase) else Failed(write, text("maptool.map-gone"))
            )
        elif isinstance(change, SetOrder):
            slots = (self._mirror.slots.get(seat.token) for seat in change.order.seats)
            guids = {slot.id: slot.native.guid for slot in slots if slot and slot.zone is zone}
            listed = zone.initiative.showing(
                change.order, guids, lambda guid: guid in zone.slots and not zone.creature(guid)
            )
            self._maps.set_order(zone, listed, write)
        elif isinstance(change, Draw) and change.cells:
            self._maps.draw(zone, change, write)
        else:
            self._maps.erase(zone, change.id, write)

    def _stat(self, slot: Slot, change: SetStat, write: str) -> tuple[dict[Field, Held], Landed]:
        sheets, native = self._mirror.sheets, slot.native
        held, after = sheets.stat(native, change.stat), change.after
        if held != change.before and None not in (numbers := [*map(_number, (held, change.before, after))]):
            now, before, meant = (number or 0 for number in numbers)
            after = tidy(now + meant - before)
        landed = Landed(write, {} if held == change.before else {change.stat: (held, after)})
        whole = isinstance(after, int) and not isinstance(after, bool) and after >= 0
        if change.stat == HEALTH_MAX and whole and sheets.maximum_beside_health(native) is not None:
            health = sheets.entry(native, HEALTH)
            return {Field.of_property(health.name): re.sub(r"[0-9]+(?=\s*$)", str(after), health.raw)}, landed
        entry = sheets.entry(native, change.stat)
        field, default = Field.of_property(entry.name), sheets.default(native, entry.name)
        raw: str | None = write_stat(after, like=entry.raw)
        if after is None and not default:
            raw = None
        elif raw and _RUNNABLE.search(raw):
            if raw == default.strip():
                raw = None
            elif (slot.id, field, raw) not in self._formulas:
                raise _Impossible(text("maptool.runnable", token=Who(slot.id, native.name), stat=change.stat))
        if _RUNNABLE.search(entry.raw):
            self._formulas.add((slot.id, field, entry.raw.strip()))
        return {field: raw}, landed

    def _show_health(self, slot: Slot) -> None:
        sheets, native = self._mirror.sheets, slot.native
        for name, shown in native.states.items():
            if isinstance(shown, float) and fold(name) == fold(self._bar):
                health, maximum = (_number(sheets.stat(native, stat)) for stat in (HEALTH, HEALTH_MAX))
                if health is not None and maximum is not None and maximum > 0:
                    self._tokens.write(slot, Field(Part.STATE, name), min(max(health / maximum, 0.0), 1.0))

    def _condition(self, slot: Slot, change: SetCondition) -> dict[Field, Held]:
        sheets = self._mirror.sheets
        states = sheets.states.get(change.condition, ())
        fields: dict[Field, Held] = {}
        if change.condition in sheets.vocabulary.concealing:
            fields |= self._conceal(slot, change)
        if not change.on:
            return fields | {Field(Part.STATE, name): None for name in states if name in slot.native.states}
        if not states:
            self._tell(Notice(text("maptool.no-state", name=label("conditions", change.condition))))
            return fields
        shown = next((name for name in states if name in slot.native.states), states[0])
        return {Field(Part.STATE, shown): True} | fields

    def _conceal(self, slot: Slot, change: SetCondition) -> dict[Field, Held]:
        concealed = self._mirror.concealed
        if change.on and not self.strict_ownership:
            self._tell(Notice(text("maptool.stealth-hides-nothing")))
        if change.on and (slot.id in concealed or not slot.native.owner_only):
            concealed.setdefault(slot.id, set()).add(change.condition)
            return {OWNER_ONLY: True}
        if not change.on and slot.id in concealed:
            concealed[slot.id].discard(change.condition)
            if not concealed[slot.id]:
                del concealed[slot.id]
                return {OWNER_ONLY: False}
        return {}

    def _place(self, slot: Slot, change: Place) -> dict[Field, Held]:
        footprint = footprint_of(slot.native, slot.zone.lattice)
        position = footprint.position(change.at)
        if max(map(abs, position)) > _FURTHEST_PIXEL:
            raise _Impossible(text("maptool.too-far"))
        self._overrule(slot)
        return {} if footprint.anchor(slot.native.position) == change.at else {POSITION: position}


def _number(value: Stat | None) -> int | float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
