"""Covers the fog again that a drag lifted further than the token really went.

The dragger's MapTool exposes the whole path in one piece, a moment after the drop. Only it knows the
token's sight and the lights, so we have it look again from each cell that the token did reach. Then we
cover what the drag exposed and nothing else has.
"""

from collections import deque
from itertools import takewhile

from attrs import define, field

from gridwarden.adapters.maptool.campaign.footprints import footprint_of
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot, Zone
from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.adapters.maptool.campaign.tokens import POSITION, setting
from gridwarden.adapters.maptool.network.fog_history import SHARED, Change, Does, FogHistory
from gridwarden.adapters.maptool.network.ledger import Ledger
from gridwarden.adapters.maptool.network.peers import Peers
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Move, Way
from gridwarden.rules.model.grid import Cell

EXPOSED_WITHIN = 30.0
"""A long path through a large dungeon takes MapTool many seconds."""
QUIET = 2.0
"""If a client never answers, its drag has exposed all once it has been silent for this long."""
KEPT_DRAGS = 20


@define(eq=False)
class _Walk:
    """One token's part in one drag."""

    player: str
    path: tuple[Cell, ...] = ()
    """As far as it stands."""
    guessed: bool = False
    exposures: list[Change] = field(factory=list)
    exposing: bool = True
    """More of its exposures may come."""
    cut: bool = False
    """It was cut short, and its exposures are still to be covered."""
    retracing: bool = False
    """The client is looking again from the cells that stand."""


class Fog:
    def __init__(self, mirror: Mirror, port: Port, peers: Peers, ledger: Ledger, release: Release) -> None:
        self._mirror, self._port, self._peers, self._ledger = mirror, port, peers, ledger
        self._release = release
        self.policy = wire.Policy()
        self._histories: dict[str, FogHistory] = {}
        self._walks: dict[Slot, deque[_Walk]] = {}
        self._lifted: dict[Slot, _Walk] = {}

    def load(self, zone: wire.Zone) -> None:
        self._histories[zone.id] = FogHistory(zone, self._release)
        self._walks = {slot: walks for slot, walks in self._walks.items() if slot.zone.id != zone.id}

    def lifted(self, slots: list[Slot], player: str) -> None:
        """A drag begins. Each waypoint that is set exposes fog already."""
        for slot in slots:
            if slot.zone.fog and (self.policy.auto_reveal or self.policy.gm_reveals):
                for earlier in self._walks.get(slot, ()):
                    earlier.exposing = False
                self._lifted[slot] = _Walk(player)

    def let_go(self, slots: list[Slot]) -> None:
        """A drag ends, with a drop or without."""
        for slot in slots:
            if walk := self._lifted.pop(slot, None):
                self._walks.setdefault(slot, deque(maxlen=KEPT_DRAGS)).append(walk)
                self._wait_for_exposures(slot, walk)

    def dropped(self, slot: Slot, move: Move) -> None:
        if (walks := self._walks.get(slot)) and not walks[-1].path:
            walks[-1].path, walks[-1].guessed = move.path, move.way is not Way.WALKED

    def take_back(self, slot: Slot, stood: Cell, back_to: Cell) -> None:
        """We have moved the token from `stood`, and of its last drag only the way up to `back_to` stands."""
        walks = list(self._walks.get(slot, ()))
        walk = next((walk for walk in reversed(walks) if len(walk.path) > 1), None)
        if walk and back_to in walk.path and (stood == walk.path[-1] or back_to == walk.path[0]):
            reached = walk.path[: walk.path.index(back_to) + 1]
            walk.path, walk.cut = reached, walk.cut or reached != walk.path
        if walk and walk.cut:
            self._look_again(slot)
        elif any(each.exposures for each in walks) and (client := self._client(slot, walks[-1].player)):
            # An undo was taken back, so the token may now stand in the fog.
            self._expose(client, slot)

    def receive(self, zone: Zone, message: wire.Message) -> None:
        history = self._histories[zone.id]
        match message.WhichOneof("which"):
            case "expose":
                self._exposed(zone, message.expose)
            case "cover":
                history.add(Change(Does.COVER, message.cover.area, self._layers(zone, message.cover)))
            case "set_exposed":
                own = tuple(slot.native.fog_id for slot in _named(zone, message.set_exposed))
                history.add(Change(Does.REPLACE, message.set_exposed.area, own or (SHARED,)))
            case "set_own_exposed":
                layer, area = message.set_own_exposed.fog_id.value, message.set_own_exposed.area
                # After a drop this only repeats the exposure, on top of all that was there before.
                if layer and not any(s.native.fog_id == layer and self._exposing(s) for s in self._walks):
                    history.add(Change(Does.REPLACE, area, (layer,)))
            case "clear_fog":
                history.clear(shared_only=message.clear_fog.shared_only)

    def _exposed(self, zone: Zone, exposure: wire.ChangeFog) -> None:
        change, named = (
            Change(Does.EXPOSE, exposure.area, self._layers(zone, exposure)),
            _named(zone, exposure),
        )
        if len(named) == 1:
            slot = named[0]
            if walk := self._exposing(slot):
                # MapTool notes a path on the token itself, even if the fog is shared.
                change.layers = tuple({*change.layers, slot.native.fog_id})
                walk.exposures.append(change)
                if slot not in self._lifted:
                    self._port.after(QUIET, walk, lambda: self._all_exposed(slot, walk))
            elif retraced := next((w for w in reversed(self._walks.get(slot, ())) if w.retracing), None):
                # An undo must take this back as well.
                retraced.exposures.append(change)
        self._histories[zone.id].add(change)

    def _layers(self, zone: Zone, change: wire.ChangeFog) -> tuple[str, ...]:
        if not (change.tokens and self.policy.individual_fog):
            return (SHARED,)
        own = tuple(slot.native.fog_id for slot in _named(zone, change) if slot.native.has_sight)
        return own if zone.vision else (*own, SHARED)

    def _exposing(self, slot: Slot) -> _Walk | None:
        walks = self._walks.get(slot)
        return self._lifted.get(slot) or (walks[-1] if walks and walks[-1].exposing else None)

    def _wait_for_exposures(self, slot: Slot, walk: _Walk) -> None:
        if client := self._client(slot, walk.player):
            self._peers.when_idle(client, EXPOSED_WITHIN, lambda: self._all_exposed(slot, walk))
        else:
            self._port.after(QUIET, walk, lambda: self._all_exposed(slot, walk))

    def _all_exposed(self, slot: Slot, walk: _Walk) -> None:
        self._port.cancel(walk)
        walk.exposing = False
        self._look_again(slot)

    def _look_again(self, slot: Slot) -> None:
        """Begins to mend the earliest drag that was cut short, unless the client is still at work."""
        walks = list(self._walks.get(slot, ()))
        walk = next((each for each in walks if each.cut and each.exposures), None)
        if (
            not walk
            or self._exposing(slot)
            or any(each.retracing for each in walks)
            or not self._is_there(slot)
        ):
            return
        struck = list[Change]()
        # A later drag that was taken back whole has left what the token saw from where this one ended.
        for each in (walk, *takewhile(lambda later: len(later.path) < 2, walks[walks.index(walk) + 1 :])):
            struck, each.exposures, each.cut = struck + each.exposures, [], False
        walk.retracing = True
        client = self._client(slot, walk.player)
        if client is None:
            self._cover(slot, walk, struck)
            return
        # MapTool looks only from where a token stands. It looked on the way only if it found a path of cells.
        footprint, stands = footprint_of(slot.native, slot.zone.lattice), slot.native.position
        looked = walk.path if slot.native.snapped and not walk.guessed else ()
        way = [position for position in map(footprint.position, looked) if position != stands]
        for position in way:
            self._port.post(setting(slot.zone.id, slot.native, POSITION, position, self._release))
            self._expose(client, slot)
        if way:
            self._ledger.write(slot, POSITION, stands)
        for looker in (slot, *self._onlookers(slot, struck)):
            self._expose(client, looker)
        self._peers.when_idle(client, QUIET, lambda: self._cover(slot, walk, struck))

    def _onlookers(self, mover: Slot, struck: list[Change]) -> list[Slot]:
        """The other player characters on explored ground. One that is parked in the fog reveals nothing."""
        zone = mover.zone
        others = {
            slot: zone.lattice.centre(slot.view.at)
            for slot in zone.slots.values()
            if slot is not mover and isinstance(slot.view, Token) and slot.view.visible
            if slot.native.pc and slot.native.has_sight and not self.policy.individual_fog
        }
        shown = self._histories[zone.id].shows(others.values(), struck) if others else []
        return [slot for slot, explored in zip(others, shown, strict=True) if explored]

    def _cover(self, slot: Slot, walk: _Walk, struck: list[Change]) -> None:
        walk.retracing = False
        if not self._is_there(slot):
            return
        zone, layer, history = slot.zone.id, slot.native.fog_id, self._histories[slot.zone.id]
        area = history.strike(struck)
        if layer:
            own = wire.SetOwnExposed(zone=zone, fog_id={"value": layer}, area=history.exposed(layer))
            self._port.post(wire.Message(set_own_exposed=own))
        # This also makes each client paint the fog afresh.
        if area:
            self._port.post(wire.Message(cover={"zone": zone, "area": area}))
        self._look_again(slot)

    def _expose(self, client: str, slot: Slot) -> None:
        zone = slot.zone
        # Older releases know a map by its name only.
        unique = (
            sum(other.name.casefold() == zone.name.casefold() for other in self._mirror.zones.values()) == 1
        )
        self._peers.call(client, "exposeFOW", zone.name if unique else zone.id, slot.native.guid)

    def _client(self, slot: Slot, player: str) -> str | None:
        return self._peers.connected(player) or self._peers.gm(slot.zone.id)

    def _is_there(self, slot: Slot) -> bool:
        return self._mirror.slots.get(slot.id) is slot and slot in self._walks


def _named(zone: Zone, change: wire.ChangeFog) -> list[Slot]:
    return [zone.slots[guid] for guid in change.tokens if guid in zone.slots]
