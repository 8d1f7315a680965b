"""What other people do to tokens, as events."""

from attrs import evolve

from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone, changes, twin_id
from gridwarden.adapters.maptool.campaign.paths import dragged, is_taken_back
from gridwarden.adapters.maptool.campaign.tokens import OWNER_ONLY, POSITION, NativeToken, Part
from gridwarden.adapters.maptool.network.drags import Drag, Drags, Drop
from gridwarden.adapters.maptool.network.ledger import LAG, Ledger
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Event, Move, MoveVetoed, TokensMoved, Way
from gridwarden.rules.model.grid import Cell

TWIN_WAIT = 2.0
QUICKEST_RETRY = 1.0
"""How long after a drop a player needs to see that we put a token back, and to make the same drag again."""


class TokenChanges:
    def __init__(self, mirror: Mirror, port: Port, ledger: Ledger, drags: Drags) -> None:
        self._mirror, self._port, self._ledger, self._drags = mirror, port, ledger, drags

    def put(self, zone: Zone, native: NativeToken) -> None:
        """Takes a whole token from the map's tools: new, dropped, put back, or changed by its menu."""
        slot = zone.slots.get(native.guid)
        if slot is None:
            self._arrive(zone, native)
            return
        drag, drop = self._drags.ending_with(slot, native), self._drags.last_drop(slot)
        if drop and self._repeats(slot, native, drop, drag):
            self._mend(slot, native, drop.drag, position=True)
            if drag:
                self._drags.count(drag, slot)
        elif drag:
            self._drop(slot, native, drag)
        elif drop and is_taken_back(native, drop.native.trail, zone.lattice):
            self._veto(slot, native, drop)
        else:
            self.edit(zone, self._uncrossed(slot, native))

    def _uncrossed(self, slot: Slot, copy: NativeToken) -> NativeToken:
        """A menu's copy of the token, with the unconfirmed writes of ours that it lacks sent again."""
        for field, value in self._ledger.crossed(slot, copy).items():
            if field.part is Part.PROPERTY or field == POSITION:
                self._ledger.write(slot, field, value)
                copy = copy.holding(field, value)
        return copy

    def edit(self, zone: Zone, native: NativeToken, *, may_move: bool = True) -> None:
        slot = zone.slots.get(native.guid)
        if slot is None:
            self._arrive(zone, native)
            return
        moved = may_move and native.position != slot.native.position and native.snapped == slot.native.snapped
        unheard = moved and self._shortens(slot, native)
        if moved:
            self._drags.edited(slot)
        if (ends := self._take(slot, native, moved=moved, after_its_drag=not unheard)) and not unheard:
            self._teleport(slot, ends)

    def _shortens(self, slot: Slot, native: NativeToken) -> bool:
        return self._drags.shorten(slot, footprint_of(native, slot.zone.lattice).anchor(native.position))

    def _teleport(self, slot: Slot, ends: tuple[Cell, Cell]) -> None:
        if ends[0] != ends[1] and slot not in self._drags.leaving:
            self._port.tell(TokensMoved((Move(slot.id, ends, Way.TELEPORTED),)))

    def remove(self, zone: Zone, guid: str) -> None:
        self._port.cancel(("twin", zone.id, guid))
        if slot := zone.slots.get(guid):
            self._let_go(slot)
            self._port.tell(*self._mirror.remove(slot), *self._walls_of(slot))

    def _walls_of(self, slot: Slot) -> list[Event]:
        """Reports the map of a token that has come or gone, if it carries blocking."""
        return self._mirror.refresh_map(slot.zone) if slot.native.carried or slot.native.saved_door else []

    def remove_with_map(self, zone: Zone) -> None:
        for slot in list(zone.slots.values()):
            self._let_go(slot)
            self._mirror.remove(slot)

    def _let_go(self, slot: Slot) -> None:
        self._drags.forget(slot)
        self._ledger.forget(slot)

    def _arrive(self, zone: Zone, native: NativeToken) -> None:
        was = self._mirror.slots.get(native.guid)
        twin = self._port.cancel(("twin", zone.id, native.guid))
        if was is None or twin:
            slot = self._mirror.add(zone, native, twin=twin)
            self._port.tell(*self._mirror.refresh(slot), *self._walls_of(slot))
            return
        # A token that changes maps is put on the new one before it leaves the old one.
        self._let_go(was)
        self._mirror.remove(was)
        slot = self._mirror.add(zone, native)
        slot.view = was.view
        self._port.tell(*self._mirror.refresh(slot), *self._walls_of(was), *self._walls_of(slot))
        self._port.after(TWIN_WAIT, ("twin", was.zone.id, native.guid), lambda: self._stayed(was))

    def _stayed(self, was: Slot) -> None:
        zone = self._mirror.zones.get(was.zone.id)
        if zone and twin_id(was.native.guid, zone.id) not in self._mirror.slots:
            slot = self._mirror.add(zone, was.native, twin=True)
            self._port.tell(*self._mirror.refresh(slot), *self._walls_of(slot))

    def _repeats(self, slot: Slot, native: NativeToken, drop: Drop, drag: Drag | None) -> bool:
        """True if this put repeats the last drop, and is not just a state that was toggled back by hand."""
        if native != drop.native:
            return False
        if drag:
            # A drag or its ruling may end where it began, and then only the time tells a repeat from a retry.
            is_fresh = self._port.now() - drop.at < QUICKEST_RETRY
            is_there = native.position == slot.native.position
            just_back = is_fresh and (is_there or self._ledger.still_placing(slot, native.position, drop.at))
            return just_back or not self._sets_out(slot, native)
        stale = self._ledger.overwritten(slot, native, drop.drag.started - LAG)
        return self._ledger.placed_since(slot, drop.at) or any(f.part is Part.PROPERTY for f in stale)

    def _sets_out(self, slot: Slot, native: NativeToken) -> bool:
        """True if its path leads away from where the token stands."""
        if not isinstance(slot.view, Token):
            return native.position != slot.native.position
        move = dragged(slot.id, slot.view.at, native, footprint_of(native, slot.zone.lattice))
        return move is not None and move.way is Way.WALKED

    def _drop(self, slot: Slot, native: NativeToken, drag: Drag) -> None:
        ends = self._take(slot, self._mend(slot, native, drag), moved=True)
        footprint = footprint_of(native, slot.zone.lattice)
        move = dragged(slot.id, ends[0], native, footprint) if ends else None
        self._drags.dropped(drag, slot, native, move)

    def _veto(self, slot: Slot, native: NativeToken, drop: Drop) -> None:
        placed = self._ledger.placed_since(slot, drop.at)
        unheard = self._shortens(slot, native)
        ends = self._take(slot, self._mend(slot, native, drop.drag), moved=True, after_its_drag=not unheard)
        if placed:
            # Our own correction may reach some peers after the veto.
            self._ledger.write(slot, POSITION, native.position)
        drop.native = native
        if unheard:
            return
        if ends and drop.moved:
            self._port.tell(MoveVetoed(slot.id, ends[1]))
        elif ends:
            self._teleport(slot, ends)

    def _mend(self, slot: Slot, copy: NativeToken, drag: Drag, *, position: bool = False) -> NativeToken:
        """Write again what the dragger's copy undid on the server, and return it with our values."""
        lost = self._ledger.overwritten(slot, copy, drag.started - LAG)
        if position and copy.position != slot.native.position:
            lost[POSITION] = slot.native.position
        else:
            lost.pop(POSITION, None)
        for field, value in lost.items():
            self._ledger.write(slot, field, value)
            copy = copy.holding(field, value)
        return copy

    def _take(
        self, slot: Slot, native: NativeToken, *, moved: bool, after_its_drag: bool = True
    ) -> tuple[Cell, Cell] | None:
        """Reports all but the move. Returns its ends, if this is a creature that `moved`."""
        if after_its_drag:
            self._drags.release(slot, on_trial_too=moved)
        self._ledger.outranked(slot, native)
        old = slot.take(native)
        if self._mirror.follow_concealment(slot, old):
            self._ledger.write(slot, OWNER_ONLY, False)
        before = slot.view
        if moved and isinstance(before, Token) and slot.native.is_just_moved(old):
            slot.view = evolve(before, at=footprint_of(native, slot.zone.lattice).anchor(native.position))
            return before.at, slot.view.at
        after = slot.view = self._mirror.view(slot)
        if old.carried or native.carried or native.saved_door:
            self._port.tell(*self._mirror.refresh_map(slot.zone))
        if moved and isinstance(before, Token) and isinstance(after, Token):
            self._port.tell(*changes(before, evolve(after, at=before.at)))
            return before.at, after.at
        self._port.tell(*changes(before, after))
        return None
