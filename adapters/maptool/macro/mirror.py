"""The campaign as we last saw it, and what has happened on a map since."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve, frozen

from gridwarden.adapters.contract import Notice, Vocabulary
from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone, changes, twin_id
from gridwarden.adapters.maptool.campaign.paths import VETO_WITHIN, dragged, is_taken_back
from gridwarden.adapters.maptool.campaign.sheets import Sheets
from gridwarden.adapters.maptool.campaign.tokens import OWNER_ONLY, NativeToken
from gridwarden.adapters.maptool.campaign.walls import Blocking
from gridwarden.adapters.maptool.macro import wire
from gridwarden.adapters.maptool.macro.reading import (
    blocking_of,
    definitions_of,
    initiative_of,
    lattice_of,
    token_of,
)
from gridwarden.adapters.maptool.macro.step_writer import StepWriter
from gridwarden.adapters.maptool.macro.wire import Happening, Kind, Look
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import (
    Event,
    MapGone,
    MarkGone,
    Move,
    MoveVetoed,
    OrderSeen,
    TableSeen,
    TokensMoved,
    Way,
)
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import text

ECHO_WITHIN = 3.0
"""The server sends back each drawing, and each half-built initiative list, a moment after we wrote it."""
CROSSING_WITHIN = 3.0
"""A player's drop sends their whole copy of the token, which may lack a write as young as this."""
REPORTED_WITHIN = 3.0
"""A player's drag is reported this soon, once their MapTool knows whether the framework allows it."""
RETRACED_WITHIN = 10.0
"""After a drag whose fog was withheld, the dragger's MapTool walks the token along its path once more."""
REPEATED_WITHIN = 5.0
"""A framework may announce a drag that the add-on announces too."""


@frozen
class Occasion:
    """The event that makes us look, and what it says about drags that we find."""

    event: Happening
    by_host: bool
    prompt: bool
    """A drag that we find has only just been made."""


class MacroMirror(Mirror):
    def __init__(
        self, campaign: wire.Campaign, vocabulary: Vocabulary, health_bar: str, out: StepWriter
    ) -> None:
        super().__init__(campaign.id, Sheets(definitions_of(campaign), vocabulary))
        self.bar = _bar_in(campaign, health_bar)
        self.looks: dict[str, Look] = {}
        self.unannounced = 0
        """Drags in a row for which MapTool should have called our `onTokenMove`, and did not."""
        self.newly_laid: Mapping[str, set[Cell]] = {}
        """For each map, the cells of the hazards that were laid or armed since we last looked at it."""
        self._out = out
        self._carriers: dict[str, list[NativeToken]] = {}
        self._unreported: dict[Slot, float] = {}
        """When we first saw each drag whose report we are waiting for."""
        self._withheld: dict[Slot, float] = {}
        """When each token's last drag was reported, if its fog was withheld."""
        self._dragged: dict[Slot, float] = {}
        """When we found each token's last move, if that was a drag."""
        self._announced: dict[Slot, float] = {}
        """When MapTool announced each token's last drag."""

    def settle(self, looks: Iterable[Look], remembered: TableSeen | None, rewind: Happening | None) -> None:
        """Takes the table as it was just before `rewind`, so that the event that woke us is still ruled."""
        known = {token.id: token for token in remembered.tokens} if remembered else {}
        taken = known.keys() | {mark.id for mark in remembered.marks} if remembered else set()
        for look in sorted(looks, key=lambda look: (look.map.creation_time, look.map.id)):
            zone = self._add_zone(look)
            here = rewind if rewind and rewind.map == zone.id else None
            if here and here.kind is Kind.TURN:
                zone.initiative = evolve(zone.initiative, round=here.old[0], current=here.old[1])
            for native in self._natives(look):
                dropped = (
                    here and here.kind is Kind.MOVE and here.token == native.guid and _row_of(here, look)
                )
                twin = twin_id(native.guid, zone.id) in taken
                slot = self.add(zone, _lifted(native, zone) if dropped else native, twin=twin)
                if native.owner_only and slot.id in known:
                    self._recall_concealment(slot, known[slot.id])

    def redefine(self, campaign: wire.Campaign, health_bar: str) -> None:
        self.sheets = Sheets(definitions_of(campaign), self.sheets.vocabulary)
        self.bar = _bar_in(campaign, health_bar)

    def has_seen(self, drop: Happening) -> bool:
        """True if we know of this drop. Each token of a group is announced, and the first look finds all."""
        slot = self.find(drop.map, drop.token)
        row = _row_of(drop, self.looks[drop.map]) if slot else None
        if not (slot and row):
            return False
        # Once we have put it back, the same drag is a new one.
        dropped = token_of(row, slot.zone.lattice, "", {})
        return (dropped.position, dropped.trail) == (slot.native.position, slot.native.trail)

    def expect(self, drop: Happening) -> None:
        """Forgets a round trip that is announced anew, since making it again leaves the token as it was."""
        slot, now = self.find(drop.map, drop.token), self._out.now
        is_round_trip = len(drop.path) > 1 and drop.path[0] == drop.path[-1]
        if not (slot and is_round_trip and self.has_seen(drop)):
            return
        if now - self._announced.setdefault(slot, now) > REPEATED_WITHIN:
            slot.native = evolve(slot.native, trail=evolve(slot.native.trail, points=()))

    def scenery_wanted(self, look: Look) -> set[str]:
        """The scenery to read: markers, what carries blocking, and what is in the initiative list."""
        seated = {seat.tokenId for seat in look.initiative.tokens}
        named = zip(look.scenery, look.scenery_names, strict=False)
        wanted = {id for id, name in named if id in seated or self.sheets.vocabulary.hazard_named(name)}
        return wanted | {row.id for row in look.tokens if row.carried and row.id not in look.creatures}

    def inputs(self, look: Look) -> set[str]:
        """The properties that the sheets on this map depend on. Only new and changed tokens are looked at."""
        earlier = self.looks[look.map.id].tokens if look.map.id in self.looks else ()
        known = {(row.type, row.names, row.values) for row in earlier}
        grid = lattice_of(look.map.grid).kind
        return {
            name
            for row, native in zip(look.tokens, self._natives(look), strict=True)
            if row.id in look.creatures and (row.type, row.names, row.values) not in known
            for name in self.sheets.inputs(native, grid)
        }

    def note_withheld(self, drop: Happening) -> None:
        if slot := self.find(drop.map, drop.token):
            self._withheld[slot] = self._out.now

    def is_as_known(self, glance: Look) -> bool:
        zone = self.zones.get(glance.map.id)
        if zone is None or glance != self.looks[zone.id] or self._rubbed_out(glance):
            return False
        same = all(p.guid in zone.slots and zone.slots[p.guid].native == p for p in self._natives(glance))
        return same and (self._echoing(zone) or initiative_of(glance.initiative) == zone.initiative)

    def drop_maps(self, kept: Iterable[str]) -> Iterator[Event]:
        for id in sorted(self.zones.keys() - set(kept)):
            for slot in list(self.zones[id].slots.values()):
                self.remove(slot)
            del self.zones[id], self.looks[id]
            yield MapGone(id)

    def take(self, looks: Mapping[str, Look], occasion: Occasion) -> list[Event]:
        """Returns what has happened on these maps: edits first, then moves, then the turn."""
        events: list[Event] = []
        regridded = {id for id, look in looks.items() if self._take_map(look, events)}
        natives = {id: {native.guid: native for native in self._natives(look)} for id, look in looks.items()}
        left = [s for id in looks for guid, s in self.zones[id].slots.items() if guid not in natives[id]]
        for slot in left:
            self.remove(slot)
        moves: list[Move] = []
        for id, look in looks.items():
            zone = self.zones[id]
            for guid, native in natives[id].items():
                if guid in zone.slots and id not in regridded:
                    self._take_token(zone.slots[guid], native, look, occasion, events, moves)
                    continue
                slot = zone.slots.get(guid) or self.add(zone, native)
                if was := next((each for each in left if each.id == slot.id), None):
                    left.remove(was)
                    slot.view = was.view
                slot.take(native)
                events += self.refresh(slot)
        events += [event for slot in left for event in changes(slot.view, None)]
        for look in looks.values():
            events += self._take_walls(self.zones[look.map.id])
            events += [MarkGone(self._out.drawn.pop(name).id) for name in self._rubbed_out(look)]
        dragged_openly = any(move.id and _is_announced(self.slots[move.token].native) for move in moves)
        self.unannounced += dragged_openly and occasion.event.kind is not Kind.MOVE
        if moves:
            player = occasion.event.player if occasion.event.kind is Kind.MOVE else ""
            events.append(TokensMoved(tuple(sorted(moves, key=self._by_name)), player))
        return events + [event for look in looks.values() for event in self._take_order(look, occasion.event)]

    def _by_name(self, move: Move) -> tuple[str, str]:
        return self.slots[move.token].native.name, move.token

    def _natives(self, look: Look) -> list[NativeToken]:
        lattice = lattice_of(look.map.grid)
        declared = (name for names in self.sheets.definitions.types.values() for name in names)
        spellings = {name.lower(): name for name in (*self.sheets.vocabulary.mapped_names(), *declared)}
        return [token_of(row, lattice, self.bar, spellings) for row in look.tokens]

    def _add_zone(self, look: Look) -> Zone:
        lattice, listed = lattice_of(look.map.grid), initiative_of(look.initiative)
        zone = Zone(look.map.id, "", lattice, 5.0, True, False, False, Blocking(), listed, {})
        self.zones[zone.id] = zone
        self._reshape(zone, look)
        return zone

    def _reshape(self, zone: Zone, look: Look) -> None:
        info, self.looks[zone.id] = look.map, look
        zone.name, zone.visible, zone.lattice = info.name, info.player_visible, lattice_of(info.grid)
        zone.units = info.grid.units_per_cell if info.grid.units_per_cell > 0 else 5.0
        zone.fog, zone.vision = info.has_fog, info.vision_type != "OFF"
        if look.walls is not None:
            zone.blocking = blocking_of(*look.walls)

    def _take_map(self, look: Look, events: list[Event]) -> bool:
        """Returns whether its cells now mean other ground."""
        zone = self.zones.get(look.map.id)
        if zone is None:
            zone = self._add_zone(look)
            zone.initiative = Initiative()
            events += self.refresh_map(zone)
            return False
        before = evolve(zone)
        self._reshape(zone, look)
        if _shape(before) != _shape(zone):
            events += self.refresh_map(zone)
        return zone.lattice != before.lattice

    def _take_walls(self, zone: Zone) -> list[Event]:
        """Reports the map if a token that carries blocking has come, gone or changed."""
        before, self._carriers[zone.id] = (
            self._carriers.get(zone.id),
            [s.native for s in zone.slots.values() if s.blocks],
        )
        return [] if before == self._carriers[zone.id] else self.refresh_map(zone)

    def _is_unsettled(self, slot: Slot, native: NativeToken, event: Happening) -> bool:
        """True if the token is only passing, so that we had better see it later."""
        old, now = slot.native, self._out.now
        if native.position == old.position or (event.kind is Kind.MOVE and event.token == native.guid):
            return False
        if native.trail == old.trail:
            retracing = now - self._withheld.get(slot, float("-inf")) <= RETRACED_WITHIN
            return retracing and slot.zone.lattice.snap(*native.position) in native.trail.points
        will_be_reported = bool(native.trail.points and native.owners) and _is_announced(native)
        if event.kind in (Kind.TICK, Kind.CHANGED) and will_be_reported and not self.unannounced:
            return now - self._unreported.setdefault(slot, now) <= REPORTED_WITHIN
        return False

    def _take_token(
        self,
        slot: Slot,
        native: NativeToken,
        look: Look,
        occasion: Occasion,
        events: list[Event],
        moves: list[Move],
    ) -> None:
        old, before = slot.native, slot.view
        if self._is_unsettled(slot, native, occasion.event):
            native = evolve(native, position=old.position, trail=old.trail)
        else:
            self._unreported.pop(slot, None)
        if native == old:
            return
        stirred = (native.position, native.trail) != (
            old.position,
            old.trail,
        ) and native.snapped == old.snapped
        slot.take(native)
        if stirred and occasion.event.kind is Kind.MOVE and not occasion.by_host:
            self._mend(slot, old)
        if self.follow_concealment(slot, old):
            self._out.write(slot, OWNER_ONLY, False)
        after = slot.view = self.view(slot)
        if not (stirred and isinstance(before, Token) and isinstance(after, Token)):
            events += changes(before, after)
            return
        events += changes(before, evolve(after, at=before.at))
        found, move = self._movement(slot, old, evolve(after, at=before.at), look, occasion)
        events += found
        moves += [move] if move else []

    def _movement(
        self, slot: Slot, old: NativeToken, token: Token, look: Look, occasion: Occasion
    ) -> tuple[list[Event], Move | None]:
        """How a token got from where we had it to where it is: what fires nothing, and the move to rule."""
        native, event, now = slot.native, occasion.event, self._out.now
        footprint = footprint_of(native, slot.zone.lattice)
        start, end = footprint.anchor(_lifted(native, slot.zone).position), footprint.anchor(native.position)
        may_undo = now - self._dragged.pop(slot, float("-inf")) <= VETO_WITHIN
        self._announced.pop(slot, None)
        if event.kind is Kind.MOVE and event.token == native.guid:
            self._announced[slot] = now
        if native.position != old.position and is_taken_back(native, old.trail, slot.zone.lattice):
            return _shifted(token, end, reverted=may_undo), None
        events: list[Event] = []
        if start != token.at and _follows_unseen_move(old, native, look, event):
            reverted = may_undo and native.trail.points[:1] == old.trail.points[:1]
            events, token = _shifted(token, start, reverted=reverted), evolve(token, at=start)
        # A path stays with its token. An old one is that of this move only if it fits at both ends.
        elif not native.trail.points or (native.trail == old.trail and not _retraces(old, native, slot.zone)):
            move = Move(slot.id, (token.at, end), Way.TELEPORTED) if token.at != end else None
            return ([], move) if _is_watched(native, look, occasion) else self._late(slot, token, move)
        if move := dragged(slot.id, token.at, native, footprint):
            self._dragged[slot] = now
        is_news = occasion.prompt if _is_announced(native) else _is_watched(native, look, occasion)
        return (events, move) if is_news or events else self._late(slot, token, move)

    def _late(self, slot: Slot, token: Token, move: Move | None) -> tuple[list[Event], Move | None]:
        """A move that is found late may be older than the hazards that it meets."""
        if move is None:
            return [], None
        under = slot.zone.lattice.grid().cover(move.path[-1], token.shape)
        # The rules ask the GM about the way, but never about its end.
        if self.newly_laid.get(slot.zone.id, set()).isdisjoint(under):
            return [], evolve(move, way=Way.GUESSED) if move.way is Way.WALKED else move
        self._dragged.pop(slot, None)
        self._out.tell(Notice(text("maptool-macro.there-first", who=slot.native.name)))
        return _shifted(token, move.path[-1]), None

    def _mend(self, slot: Slot, ours: NativeToken) -> None:
        for field, replaced in list(self._out.replaced.pop(slot, {}).items()):
            held = slot.native.get(field)
            if (
                self._out.now - replaced.at <= CROSSING_WITHIN
                and ours.get(field) != held
                and held in replaced.old
            ):
                self._out.write(slot, field, ours.get(field))

    def _rubbed_out(self, look: Look) -> list[str]:
        return [
            name
            for name, drawn in self._out.drawn.items()
            if drawn.map == look.map.id and drawn.guid and name not in look.drawn
            if self._out.now - drawn.since > ECHO_WITHIN
        ]

    def _echoing(self, zone: Zone) -> bool:
        return zone.id in self._out.ordered and self._out.now - self._out.ordered[zone.id] <= ECHO_WITHIN

    def _take_order(self, look: Look, event: Happening) -> Iterator[Event]:
        zone = self.zones[look.map.id]
        listed = zone.initiative if self._echoing(zone) else initiative_of(look.initiative)
        if event.kind is Kind.TURN and event.map == zone.id:
            listed = evolve(listed, round=event.new[0], current=event.new[1])
        before, zone.initiative = zone.order(), listed
        if zone.order() != before:
            yield OrderSeen(zone.id, zone.order())


def _row_of(drop: Happening, look: Look) -> wire.Row | None:
    """The token, if it is still as it was dropped."""
    told = drop.token, drop.corner, drop.path
    return next((row for row in look.tokens if (row.id, row.corner, row.path) == told), None)


def _is_announced(native: NativeToken) -> bool:
    """True if MapTool calls `onTokenMove` for this token."""
    return native.visible and native.layer == "TOKEN"


def _is_watched(native: NativeToken, look: Look, occasion: Occasion) -> bool:
    """True if we would have found this token's move as soon as it was made."""
    return occasion.prompt and occasion.by_host and native.guid in look.selected


def _follows_unseen_move(old: NativeToken, native: NativeToken, look: Look, drop: Happening) -> bool:
    """True if this drag, which began where we did not have the token, is its first since we looked.

    Drags are announced in order, so a macro or a revert took it there. That does not hold for a drag from
    where the last one ended: its dragger had yet to see that we stopped the token.
    """
    points = native.trail.points
    if drop.kind is not Kind.MOVE or not _row_of(drop, look) or not _is_announced(native):
        return False
    if native.trail.in_pixels or points[-1:] != (lattice_of(look.map.grid).snap(*native.position),):
        return False  # a macro may have moved it after the drop as well
    came_along = native.trail != old.trail and len(points) == len(drop.path)
    return (native.guid == drop.token or came_along) and points[:1] != old.trail.points[-1:]


def _shifted(token: Token, to: Cell, *, reverted: bool = False) -> list[Event]:
    """A change of cell that springs nothing. If it is `reverted`, the token's last move is taken back."""
    return [MoveVetoed(token.id, to)] if reverted else changes(token, evolve(token, at=to))


def _bar_in(campaign: wire.Campaign, wanted: str) -> str:
    names = (bar.name for group in campaign.bars.values() for bar in group)
    return next((name for name in names if fold(name) == fold(wanted)), "")


def _shape(zone: Zone) -> tuple[object, ...]:
    return zone.name, zone.visible, zone.lattice, zone.units, zone.fog, zone.vision, zone.blocking


def _lifted(native: NativeToken, zone: Zone) -> NativeToken:
    """A token before its last drag."""
    if not native.trail.points:
        return native
    (x, y), first, last = native.position, native.trail.points[0], native.trail.points[-1]
    if not native.trail.in_pixels:
        first, last = zone.lattice.position(first), zone.lattice.position(last)
    position = x + first[0] - last[0], y + first[1] - last[1]
    return evolve(native, position=position, trail=evolve(native.trail, points=()))


def _retraces(old: NativeToken, native: NativeToken, zone: Zone) -> bool:
    """True if the token has made the same drag once more, as after an undo."""
    ends_there = native.trail.in_pixels or zone.lattice.position(native.trail.points[-1]) == native.position
    return ends_there and _lifted(native, zone).position == old.position
