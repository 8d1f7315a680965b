"""What other people do to tokens, as events."""

from attrs import evolve

from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone, changes, twin_id
from gridwarden.adapters.maptool.campaign.paths import dragged
from gridwarden.adapters.maptool.campaign.pieces import OWNER_ONLY, POSITION, Part, Piece
from gridwarden.adapters.maptool.network.drags import Drag, Drags, Drop
from gridwarden.adapters.maptool.network.ledger import LAG, Ledger
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Move, MoveVetoed, TokensMoved, Way
from gridwarden.rules.model.grid import Cell

TWIN_WAIT = 2.0


class Tokens:
    def __init__(self, mirror: Mirror, port: Port, ledger: Ledger, drags: Drags) -> None:
        self._mirror, self._port, self._ledger, self._drags = mirror, port, ledger, drags

    def put(self, zone: Zone, piece: Piece) -> None:
        """A whole token from the map's own tools: new, dropped, put back, or changed by its menu."""
        slot = zone.slots.get(piece.guid)
        if slot is None:
            self._arrive(zone, piece)
            return
        drag, drop = self._drags.ending_with(slot, piece), self._drags.last_drop(slot)
        if drop and self._repeats(slot, piece, drop, drag):
            self._mend(slot, piece, drop.drag, position=True)
            if drag:
                self._drags.count(drag, slot)
        elif drag:
            self._drop(slot, piece, drag)
        elif drop and self._vetoes(slot, piece, drop):
            self._veto(slot, piece, drop)
        else:
            self.edit(zone, self._uncrossed(slot, piece))

    def _uncrossed(self, slot: Slot, copy: Piece) -> Piece:
        """A menu sends the whole token. Nobody takes a blow back by hand before it is even confirmed."""
        for field, value in self._ledger.crossed(slot, copy).items():
            if field.part is Part.PROPERTY or field == POSITION:
                self._ledger.write(slot, field, value)
                copy = copy.holding(field, value)
        return copy

    def edit(self, zone: Zone, piece: Piece, *, may_move: bool = True) -> None:
        slot = zone.slots.get(piece.guid)
        if slot is None:
            self._arrive(zone, piece)
            return
        moved = may_move and piece.position != slot.piece.position and piece.snapped == slot.piece.snapped
        if moved:
            self._drags.edited(slot)
        if ends := self._take(slot, piece, moved=moved):
            self._teleport(slot, ends)

    def _teleport(self, slot: Slot, ends: tuple[Cell, Cell]) -> None:
        if ends[0] != ends[1]:
            self._port.tell(TokensMoved((Move(slot.id, ends, Way.TELEPORTED),)))

    def remove(self, zone: Zone, guid: str) -> None:
        self._port.cancel(("twin", zone.id, guid))
        if slot := zone.slots.get(guid):
            self._let_go(slot)
            self._port.tell(*self._mirror.remove(slot))

    def remove_with_map(self, zone: Zone) -> None:
        for slot in list(zone.slots.values()):
            self._let_go(slot)
            self._mirror.remove(slot)

    def _let_go(self, slot: Slot) -> None:
        self._drags.forget(slot)
        self._ledger.forget(slot)

    def _arrive(self, zone: Zone, piece: Piece) -> None:
        was = self._mirror.slots.get(piece.guid)
        twin = self._port.cancel(("twin", zone.id, piece.guid))
        if was is None or twin:
            self._port.tell(*self._mirror.refresh(self._mirror.add(zone, piece, twin=twin)))
            return
        # A token that changes maps is put on the new one before it leaves the old one.
        self._let_go(was)
        self._mirror.remove(was)
        slot = self._mirror.add(zone, piece)
        slot.view = was.view
        self._port.tell(*self._mirror.refresh(slot))
        self._port.after(TWIN_WAIT, ("twin", was.zone.id, piece.guid), lambda: self._stayed(was))

    def _stayed(self, was: Slot) -> None:
        zone = self._mirror.zones.get(was.zone.id)
        if zone and twin_id(was.piece.guid, zone.id) not in self._mirror.slots:
            self._port.tell(*self._mirror.refresh(self._mirror.add(zone, was.piece, twin=True)))

    def _repeats(self, slot: Slot, piece: Piece, drop: Drop, drag: Drag | None) -> bool:
        """The last drop once more. A state that is toggled back by hand can look the same, and is none."""
        if piece != drop.piece:
            return False
        if drag:
            return not self._sets_out(slot, piece)
        stale = self._ledger.overwritten(slot, piece, drop.drag.started - LAG)
        return self._ledger.placed_since(slot, drop.at) or any(f.part is Part.PROPERTY for f in stale)

    def _sets_out(self, slot: Slot, piece: Piece) -> bool:
        """Its path leads away from where the token stands."""
        if not isinstance(slot.view, Token) or piece.position == slot.piece.position:
            return piece.position != slot.piece.position
        move = dragged(slot.id, slot.view.at, piece, footprint_of(piece, slot.zone.lattice))
        return move is not None and move.way is Way.WALKED

    def _drop(self, slot: Slot, piece: Piece, drag: Drag) -> None:
        stirred = (piece.position, piece.trail) != (slot.piece.position, slot.piece.trail)
        ends = self._take(slot, self._mend(slot, piece, drag), moved=True)
        footprint = footprint_of(piece, slot.zone.lattice)
        move = dragged(slot.id, ends[0], piece, footprint) if ends and stirred else None
        self._drags.dropped(drag, slot, piece, move)

    def _vetoes(self, slot: Slot, piece: Piece, drop: Drop) -> bool:
        trail = drop.piece.trail
        if piece.trail.points or not trail.points:
            return False
        start = trail.points[0] if trail.in_pixels else slot.zone.lattice.position(trail.points[0])
        return piece.position == start

    def _veto(self, slot: Slot, piece: Piece, drop: Drop) -> None:
        placed = self._ledger.placed_since(slot, drop.at)
        ends = self._take(slot, self._mend(slot, piece, drop.drag), moved=True)
        if placed:
            # Our own correction may reach some peers after the veto.
            self._ledger.write(slot, POSITION, piece.position)
        drop.piece = piece
        if ends and drop.moved:
            self._port.tell(MoveVetoed(slot.id, ends[1]))
        elif ends:
            self._teleport(slot, ends)

    def _mend(self, slot: Slot, copy: Piece, drag: Drag, *, position: bool = False) -> Piece:
        """Write again what the dragger's copy undid on the server, and return it with our values."""
        lost = self._ledger.overwritten(slot, copy, drag.started - LAG)
        if position and copy.position != slot.piece.position:
            lost[POSITION] = slot.piece.position
        else:
            lost.pop(POSITION, None)
        for field, value in lost.items():
            self._ledger.write(slot, field, value)
            copy = copy.holding(field, value)
        return copy

    def _take(self, slot: Slot, piece: Piece, *, moved: bool) -> tuple[Cell, Cell] | None:
        """Report all but the move. Returns its ends, if this is a creature that `moved`."""
        self._drags.release(slot)
        self._ledger.outranked(slot, piece)
        old, slot.piece = slot.piece, piece
        self._follow_veil(slot, old)
        before = slot.view
        if moved and isinstance(before, Token) and slot.piece.is_just_moved(old):
            slot.view = evolve(before, at=footprint_of(piece, slot.zone.lattice).anchor(piece.position))
            return before.at, slot.view.at
        after = slot.view = self._mirror.view(slot)
        if moved and isinstance(before, Token) and isinstance(after, Token):
            self._port.tell(*changes(before, evolve(after, at=before.at)))
            return before.at, after.at
        self._port.tell(*changes(before, after))
        return None

    def _follow_veil(self, slot: Slot, old: Piece) -> None:
        """Taking off the state by hand must not leave the token unseen for good."""
        veil = self._mirror.veils.get(slot.id)
        if veil is None:
            return
        sheets = self._mirror.sheets
        veil -= set(sheets.conditions(old)) - set(sheets.conditions(slot.piece))
        if slot.piece.owner_only and not veil:
            self._ledger.write(slot, OWNER_ONLY, False)
        if not slot.piece.owner_only:
            del self._mirror.veils[slot.id]
