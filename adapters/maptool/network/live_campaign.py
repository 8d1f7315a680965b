"""One loaded campaign: its messages in, events out, and writes back."""

from collections.abc import Callable

from attrs import evolve

from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Zone, tokens_of
from gridwarden.adapters.maptool.campaign.schema import Release, Wire, wire
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.campaign.writer import Writer
from gridwarden.adapters.maptool.network.drags import Drags
from gridwarden.adapters.maptool.network.echoes import Echoes
from gridwarden.adapters.maptool.network.ledger import Ledger
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.adapters.maptool.network.token_changes import TokenChanges
from gridwarden.adapters.writes import Draw, Erase, Place, SetCondition, SetOrder, SetStat
from gridwarden.rules.model.events import MapGone, MapSeen, MarkGone, OrderSeen, TableSeen

PUT_BACK_WITHIN = 5.0
"""Edit Map removes the map and sends it again. Taking that for a deletion would lose its traps."""

Change = SetStat | SetCondition | Place | SetOrder | Draw | Erase

_SWITCHES = {"set_fog": "fog", "set_vision": "vision", "set_zone_visible": "visible"}


class LiveCampaign:
    def __init__(
        self,
        campaign: Wire,
        port: Port,
        release: Release,
        vocabulary: Vocabulary,
        remembered: TableSeen | None,
        health_bar: str,
    ) -> None:
        self._port, self._release, self._next_vocabulary = port, release, vocabulary
        self.mirror = Mirror(campaign.id, Sheets(Definitions.read(campaign.definitions), vocabulary))
        self.mirror.load(campaign, release, remembered)
        self._ledger = Ledger(port, self._take_masks)
        self._drags = Drags(port)
        self._echoes = Echoes(port, release)
        self._tokens = TokenChanges(self.mirror, port, self._ledger, self._drags)
        self._writer = Writer(
            self.mirror,
            self._ledger,
            self._echoes,
            tell=port.tell,
            overrule=self._drags.overrule,
            bar=health_bar,
        )
        self._removed: dict[str, list[tuple[str, Change]]] = {}
        """Maps that may be about to come back, and the writes that wait for them."""

    def set_policy(self, policy: Wire) -> None:
        self._writer.strict_ownership = policy.strict_ownership
        if policy.sight_blocks_move != self.mirror.sight_blocks_move:
            self.mirror.sight_blocks_move = policy.sight_blocks_move
            self._port.tell(
                *(MapSeen(self.mirror.map(z)) for z in self.mirror.zones.values() if z.blocking.sight)
            )

    def relearn(self, vocabulary: Vocabulary, definitions: Definitions | None = None) -> None:
        self._next_vocabulary = vocabulary
        self._drags.release_all()
        if self._port.reports:
            # Rulings on these may write, and the table that we report has to show that.
            self._port.after(0, ("relearn", bool(definitions)), lambda: self._relearn_later(definitions))
            return
        self.mirror.sheets = Sheets(definitions or self.mirror.sheets.definitions, vocabulary)
        self._port.tell(self.mirror.table())

    def _relearn_later(self, definitions: Definitions | None) -> None:
        self.relearn(self._next_vocabulary, definitions)

    @property
    def writing(self) -> bool:
        return self._ledger.writing or self._echoes.writing

    def probe(self) -> bool:
        """Asks for the map with the fewest tokens. False if there is none to ask for."""
        zones = [zone for zone in self.mirror.zones.values() if zone.id not in self._removed]
        if zones:
            self._ledger.probe(min(zones, key=lambda zone: len(zone.slots)).id)
        return bool(zones)

    def write(self, id: str, change: Change) -> None:
        if isinstance(change, SetStat | SetCondition | Place):
            slot = self.mirror.slots.get(change.token)
            if slot and slot.zone.id in self._removed:
                self._removed[slot.zone.id].append((id, change))
            else:
                self._writer.to_token(id, change)
        elif change.map in self._removed:
            self._removed[change.map].append((id, change))
        else:
            self._writer.to_map(id, change)

    def take_over(self, earlier: "LiveCampaign") -> None:
        self._ledger.take_over(earlier._ledger)

    def catch_up(self) -> None:
        """Report the moves of a group that is still waiting for a token."""
        self._drags.release_all()

    def receive(self, kind: str, body: Wire) -> None:
        match kind:
            case "put_zone":
                self._put_zone(body.zone)
            case "set_definitions":
                definitions = Definitions.read(body.definitions)
                if definitions != self.mirror.sheets.definitions:
                    self.relearn(self._next_vocabulary, definitions)
            case "set_initiative":
                if zone := self.mirror.zones.get(body.initiative.zone):
                    self._echoes.order_arrived(zone, Initiative.read(body.initiative))
            case _:
                if zone := self.mirror.zones.get(getattr(body, "zone", "")):
                    self._on_map(zone, kind, body)

    def _on_map(self, zone: Zone, kind: str, body: Wire) -> None:
        match kind:
            case "put_token" if body.token.id:
                self._tokens.put(zone, NativeToken.read(body.token))
            case "edit_token" if body.token.id:
                self._tokens.edit(zone, NativeToken.read(body.token))
            case "update_token" if slot := zone.slots.get(body.token):
                states = self.mirror.sheets.definitions.states
                self._tokens.edit(zone, slot.native.updated(body, self._release, states))
            case "remove_token" | "remove_tokens":
                for guid in body.tokens:
                    self._tokens.remove(zone, guid)
            case "start_drag":
                guids = dict.fromkeys((body.leader, *body.tokens))
                slots = [zone.slots[guid] for guid in guids if guid in zone.slots]
                self._drags.start((zone.id, body.leader), body.player, slots)
            case "stop_drag":
                self._drags.stop((zone.id, body.leader), zone.slots.get(body.leader))
            case "set_seat":
                self._echoes.order_changed(zone, zone.initiative.with_seat(body))
            case "draw":
                self._echoes.drawn(zone, wire.Drawable.FromString(body.drawable))
            case "undo_draw":
                self._echoes.erased(zone, body.drawing)
            case "clear_drawings":
                self._echoes.cleared(zone, body.layer)
            case "remove_zone":
                self._removed.setdefault(zone.id, [])
                self._ledger.stop_reading(zone.id)
                self._port.after(PUT_BACK_WITHIN, ("removed", zone.id), lambda: self._delete(zone))
            case "rename_zone" | "set_grid" | "add_mask" | "remove_mask" | "set_walls" | "update_wall":
                self._reshape(zone, lambda: self._change_map(zone, kind, body))
            case _ if kind in _SWITCHES:
                self._reshape(zone, lambda: setattr(zone, _SWITCHES[kind], body.on))

    def _change_map(self, zone: Zone, kind: str, body: Wire) -> None:
        match kind:
            case "rename_zone":
                zone.name = body.name
            case "set_grid":
                zone.lattice = evolve(zone.lattice, x=body.x, y=body.y, size=max(body.size, 1))
            case "set_walls":
                zone.blocking = zone.blocking.with_walls(body.data)
            case "update_wall":
                zone.blocking = zone.blocking.with_wall(body.data)
            case "add_mask" | "remove_mask":
                # The server merges and cuts the areas, so we ask it for the result.
                self._ledger.masks_changed(zone.id)
                if kind == "add_mask" and self._release >= (1, 16):
                    zone.blocking = zone.blocking.with_area(body, self._release)

    def _take_masks(self, data: Wire) -> None:
        zone = self.mirror.zones[data.id]
        self._reshape(zone, lambda: setattr(zone, "blocking", zone.blocking.with_masks(data, self._release)))

    def _reshape(self, zone: Zone, change: Callable[[], None]) -> None:
        self._drags.release_all()
        before = evolve(zone)
        change()
        if (after := self.mirror.map(zone)) != self.mirror.map(before):
            self._port.tell(MapSeen(after))
        if zone.lattice != before.lattice:
            for slot in zone.slots.values():
                self._port.tell(*self.mirror.refresh(slot))

    def _put_zone(self, data: Wire) -> None:
        known, returning = self.mirror.zones.get(data.id), data.id in self._removed
        if self._ledger.awaits(data.id) and not returning:
            self._ledger.answered(data, gone=known is None)
            return
        new, natives = Zone.read(data, self._release), list(tokens_of(data))
        if known:
            self._replace(known, new, natives)
            return
        self.mirror.zones[new.id] = new
        self._port.tell(MapSeen(self.mirror.map(new)))
        for native in natives:
            self._port.tell(*self.mirror.refresh(self.mirror.add(new, native)))
        if new.order().seats:
            self._port.tell(OrderSeen(new.id, new.order()))

    def _replace(self, zone: Zone, new: Zone, natives: list[NativeToken]) -> None:
        def take_all() -> None:
            for name in ("name", "lattice", "units", "visible", "fog", "vision", "blocking"):
                setattr(zone, name, getattr(new, name))

        self._reshape(zone, take_all)
        for guid in zone.slots.keys() - {native.guid for native in natives}:
            self._tokens.remove(zone, guid)
        for native in natives:
            self._tokens.edit(zone, native, may_move=False)
        self._echoes.order_changed(zone, new.initiative)
        self._port.tell(
            *(MarkGone(ours.id) for guid, ours in zone.drawings.items() if guid not in new.drawings)
        )
        zone.drawings = new.drawings
        self._ledger.resume_reading(zone.id)
        self._end_wait(zone)

    def _delete(self, zone: Zone) -> None:
        self._tokens.remove_with_map(zone)
        del self.mirror.zones[zone.id]
        self._port.tell(MapGone(zone.id))
        self._end_wait(zone)

    def _end_wait(self, zone: Zone) -> None:
        self._port.cancel(("removed", zone.id))
        for id, change in self._removed.pop(zone.id, []):
            self.write(id, change)
