"""The bridge's writes, as MapTool's messages."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from attrs import evolve

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, Notice, Report
from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.layout import TYPED_PREFIX
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone
from gridwarden.adapters.maptool.campaign.stat_writes import Changes, changes_for
from gridwarden.adapters.maptool.campaign.token_sheet import TokenSheet
from gridwarden.adapters.maptool.campaign.tokens import (
    DOOR,
    LAYER,
    MOVE_BLOCKING,
    OWNER_ONLY,
    POSITION,
    SIGHT_BLOCKING,
    VISIBLE,
    Field,
    Held,
    Part,
)
from gridwarden.adapters.writes import (
    Draw,
    Erase,
    Failed,
    Landed,
    Place,
    SetCondition,
    SetDoor,
    SetOrder,
    SetStat,
    SetVisible,
)
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import TokenSeen
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat, is_number

_FURTHEST_PIXEL = 2**31 - 1


class OnTokens(Protocol):
    def write(self, slot: Slot, field: Field, value: Held) -> None: ...

    def confirm(self, landed: Landed, slot: Slot, fields: Iterable[Field]) -> None: ...

    def call_macro(self, slot: Slot, macro: str) -> None: ...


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
        after_damage: str = "",
    ) -> None:
        self._mirror, self._tokens, self._maps = mirror, tokens, maps
        self._tell, self._overrule, self._bar = tell, overrule, bar
        self._after_damage = after_damage
        self._were_fresh: set[str] = set()
        """The tokens whose health came from their type's formula before we changed it."""
        self._hidden_by: dict[str, dict[Field, Held]] = {}
        """How the GM had hidden each token that we revealed."""
        self.strict_ownership = False

    def to_token(self, write: str, change: SetStat | SetCondition | Place | SetVisible) -> None:
        # A write to a token that is not there raises an error on the GM's screen.
        slot = self._mirror.slots.get(change.token)
        if slot is None:
            self._tell(Failed(write, text("maptool.token-gone")))
            return
        old = self._sheet(slot)
        try:
            match change:
                case SetStat():
                    fields = self._stat(slot, change)
                case SetCondition():
                    fields = self._condition(slot, change)
                case Place():
                    fields = self._place(slot, change)
                case SetVisible():
                    fields = self._show(slot) if change.visible else self._hide(slot)
        except Refused as refusal:
            self._tell(Failed(write, refusal.reason))
            return
        for field, value in fields.items():
            self._tokens.write(slot, field, value)
        landed, stat = Landed(write), ""
        if isinstance(change, SetStat):
            stat = change.stat
            ends = old.stat(stat), self._sheet(slot).stat(stat)
            landed = landed if ends == (change.before, change.after) else Landed(write, {stat: ends})
        self._tokens.confirm(landed, slot, fields)
        self._follow_up(slot, old.stats, stat)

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

    def to_door(self, write: str, change: SetDoor) -> None:
        """All of a door's walls change together, so the map is reported anew."""
        zone, wanted = self._mirror.zones.get(change.map), change.door
        carriers = [slot for slot in zone.slots.values() if slot.blocks] if zone else []
        ends = (wanted.start, wanted.end)
        slot = next(
            (s for s in carriers if any((w.start, w.end) == ends for w in self._mirror.walls_of(s))), None
        )
        if slot is None or (door := slot.native.door) is None:
            self._tell(Failed(write, text("maptool.token-gone")))
            return
        shut = wanted.blocks_move or wanted.blocks_sight
        fields: dict[Field, Held] = {
            DOOR: evolve(door, locked=wanted.locked).written(),
            SIGHT_BLOCKING: shut and bool(door.blocking.sight),
            MOVE_BLOCKING: shut and bool(door.blocking.move),
        }
        changed = [field for field, value in fields.items() if slot.native.get(field) != value]
        for field in changed:
            self._tokens.write(slot, field, fields[field])
        self._tokens.confirm(Landed(write), slot, changed)
        for event in self._mirror.refresh_map(slot.zone):
            self._tell(event)

    def _sheet(self, slot: Slot) -> TokenSheet:
        return self._mirror.sheets.of(slot.native, slot.zone.lattice.kind)

    def _stat(self, slot: Slot, change: SetStat) -> dict[Field, Held]:
        sheet, stat = self._sheet(slot), change.stat
        after = change.applied_to(sheet.stat(stat))
        changes = changes_for(sheet, stat, after)
        if changes.get(TYPED_PREFIX + stat):
            self._tell(Notice(text("maptool.sheets.typed", stat=label("stats", stat), key=stat)))
        elif stat == HEALTH:
            changes = self._back_to_default(slot, after) or changes
        return {Field.of_property(name): raw for name, raw in changes.items()}

    def _back_to_default(self, slot: Slot, health: Stat | None) -> Changes:
        """Health that came from its type's formula until we hurt it does so again once that is undone."""
        sheet = self._sheet(slot)
        entry = sheet.entry(HEALTH)
        if entry.derived and not entry.own:
            self._were_fresh.add(slot.id)
        elif slot.id in self._were_fresh:
            fresh = slot.native.holding(Field.of_property(entry.name), None)
            if self._mirror.sheets.of(fresh, sheet.grid).stat(HEALTH) == health:
                return {entry.name: None}
        return {}

    def _follow_up(self, slot: Slot, old: Mapping[str, Stat], written: str) -> None:
        """What else changes with a write: the bar, the GM's macro, and the stats that formulas make of it."""
        new = self._sheet(slot).stats
        changed = {stat for stat in {*old, *new} if old.get(stat) != new.get(stat)}
        if not changed.isdisjoint((HEALTH, HEALTH_MAX)):
            self._show_health(slot, new)
        if self._after_damage and not changed.isdisjoint((HEALTH, HEALTH_MAX, HEALTH_TEMP)):
            self._tokens.call_macro(slot, self._after_damage)
        view = slot.view = self._mirror.view(slot)
        if isinstance(view, Token) and (dependent := changed - {written}):
            known = {stat: value for stat, value in new.items() if stat not in dependent}
            known |= {stat: value for stat, value in old.items() if stat in dependent}
            self._tell(TokenSeen(view, evolve(view, stats=known), quiet=True))

    def _show_health(self, slot: Slot, stats: Mapping[str, Stat]) -> None:
        health, maximum = stats.get(HEALTH), stats.get(HEALTH_MAX)
        if is_number(health) and is_number(maximum) and maximum > 0:
            for name, shown in slot.native.states.items():
                if isinstance(shown, float) and fold(name) == fold(self._bar):
                    self._tokens.write(slot, Field(Part.STATE, name), min(max(health / maximum, 0.0), 1.0))

    def _condition(self, slot: Slot, change: SetCondition) -> dict[Field, Held]:
        sheets = self._mirror.sheets
        states, held = sheets.states.get(change.condition, ()), slot.native.states
        fields: dict[Field, Held] = {}
        if change.condition in sheets.vocabulary.concealing:
            fields |= self._conceal(slot, change)
        if not change.on:
            return fields | {Field(Part.STATE, each.name): None for each in states if each.name in held}
        if not states:
            self._tell(Notice(text("maptool.no-state", name=label("conditions", change.condition))))
            return fields
        level = max((each.level for each in states if each.level <= change.level), default=states[0].level)
        fitting = [each.name for each in states if each.level == level]
        shown = next((name for name in fitting if name in held), fitting[0])
        stale = (each.name for each in states if each.level not in (0, level) and each.name in held)
        return {Field(Part.STATE, shown): True} | {Field(Part.STATE, name): None for name in stale} | fields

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

    def _show(self, slot: Slot) -> dict[Field, Held]:
        """MapTool has three ways to hide a token."""
        native, fields = slot.native, dict[Field, Held]()
        if not native.visible:
            fields[VISIBLE] = True
        if native.layer == "GM":
            fields[LAYER] = "TOKEN"
        if native.owner_only and slot.id not in self._mirror.concealed:
            fields[OWNER_ONLY] = False
        self._hidden_by[slot.id] = {field: native.get(field) for field in fields}
        return fields

    def _hide(self, slot: Slot) -> dict[Field, Held]:
        return self._hidden_by.pop(slot.id, None) or {VISIBLE: False}

    def _place(self, slot: Slot, change: Place) -> dict[Field, Held]:
        footprint = footprint_of(slot.native, slot.zone.lattice)
        position = footprint.position(change.at)
        if max(map(abs, position)) > _FURTHEST_PIXEL:
            raise refuse("maptool.too-far")
        self._overrule(slot)
        return {} if footprint.anchor(slot.native.position) == change.at else {POSITION: position}
