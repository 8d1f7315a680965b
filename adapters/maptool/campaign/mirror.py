"""The campaign as every peer should hold it, our own writes included, and its view in the rules' terms."""

from collections.abc import Iterator

from attrs import define, field

from gridwarden.adapters.maptool.campaign.drawings import Drawing, ours_on
from gridwarden.adapters.maptool.campaign.footprints import cells_marked, footprint_of
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.lattice import Lattice
from gridwarden.adapters.maptool.campaign.schema import Release, Wire
from gridwarden.adapters.maptool.campaign.sheets import Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.campaign.walls import Blocking
from gridwarden.rules.model.board import ANY_PLAYER, FOES, PARTY, Map, Mark, Order, Token
from gridwarden.rules.model.events import Event, MarkGone, MarkSeen, TableSeen, TokenGone, TokenSeen

View = Token | Mark | None

_CREATURE_LAYERS = ("TOKEN", "GM")
_MACRO_HOLDERS = ("lib:", "image:")


@define(eq=False)
class Zone:
    id: str
    name: str
    lattice: Lattice
    units: float
    visible: bool
    fog: bool
    vision: bool
    blocking: Blocking
    initiative: Initiative
    drawings: dict[str, Drawing]
    slots: dict[str, "Slot"] = field(factory=dict)
    """By GUID."""

    @classmethod
    def read(cls, zone: Wire, release: Release) -> "Zone":
        """Without its tokens."""
        blocking = Blocking().with_masks(zone, release)
        return cls(
            id=zone.id,
            name=zone.name,
            lattice=Lattice.read(zone.grid),
            units=zone.units if zone.units > 0 else 5.0,
            visible=zone.visible,
            fog=zone.fog,
            vision=zone.vision,
            blocking=blocking.with_walls(zone.walls) if release >= (1, 16) else blocking,
            initiative=Initiative.read(zone.initiative) if zone.HasField("initiative") else Initiative(),
            drawings=ours_on(zone, release),
        )

    def creature(self, guid: str) -> str | None:
        slot = self.slots.get(guid)
        return slot.id if slot and isinstance(slot.view, Token) else None

    def order(self) -> Order:
        return self.initiative.order(self.creature)


@define(eq=False)
class Slot:
    """One token on one map."""

    id: str
    """Its GUID. A map that was imported twice repeats GUIDs; there the map's is added."""
    zone: Zone
    native: NativeToken
    view: View = None


class Mirror:
    def __init__(self, campaign: str, sheets: Sheets) -> None:
        self.campaign = campaign
        self.sheets = sheets
        self.zones: dict[str, Zone] = {}
        self.slots: dict[str, Slot] = {}
        self.concealed: dict[str, set[str]] = {}
        """For each token that we made owner-only, the conditions for which we did."""
        self.sight_blocks_move = True

    def find(self, zone: str, guid: str) -> Slot | None:
        return self.zones[zone].slots.get(guid) if zone in self.zones else None

    def add(self, zone: Zone, native: NativeToken, *, twin: bool = False) -> Slot:
        id = twin_id(native.guid, zone.id) if twin or native.guid in self.slots else native.guid
        self.slots[id] = zone.slots[native.guid] = slot = Slot(id, zone, native)
        return slot

    def remove(self, slot: Slot) -> list[Event]:
        del self.slots[slot.id], slot.zone.slots[slot.native.guid]
        return changes(slot.view, None)

    def refresh(self, slot: Slot) -> list[Event]:
        before, slot.view = slot.view, self.view(slot)
        return changes(before, slot.view)

    def view(self, slot: Slot) -> View:
        native, zone = slot.native, slot.zone
        gm_only = native.layer == "GM" or not native.visible
        hidden = gm_only or (native.owner_only and slot.id not in self.concealed)
        if hazard := self.sheets.vocabulary.hazard_named(native.name):
            return Mark(slot.id, zone.id, hazard, cells_marked(native, zone.lattice), visible=not hidden)
        if native.layer not in _CREATURE_LAYERS or native.name.lower().startswith(_MACRO_HOLDERS):
            return None
        footprint = footprint_of(native, zone.lattice)
        return Token(
            id=slot.id,
            name=native.name,
            map=zone.id,
            at=footprint.anchor(native.position),
            shape=footprint.shape,
            stats=self.sheets.stats(native, zone.lattice.kind),
            conditions=self.sheets.levels(native),
            side=PARTY if native.pc else FOES,
            owners=native.owners | {ANY_PLAYER} if native.owned_by_all else native.owners,
            visible=not hidden,
        )

    def map(self, zone: Zone) -> Map:
        walls = zone.blocking.walls(zone.lattice, sight_blocks_move=self.sight_blocks_move)
        return Map(
            zone.id, zone.name, zone.lattice.grid(zone.units), zone.visible, zone.fog or zone.vision, walls
        )

    def table(self) -> TableSeen:
        for slot in self.slots.values():
            slot.view = self.view(slot)
        views = [slot.view for slot in self.slots.values()]
        return TableSeen(
            campaign=self.campaign,
            maps=tuple(map(self.map, self.zones.values())),
            tokens=tuple(view for view in views if isinstance(view, Token)),
            marks=tuple(view for view in views if isinstance(view, Mark)),
            orders={zone.id: order for zone in self.zones.values() if (order := zone.order()).seats},
            showable=frozenset(self.sheets.states),
        )

    def load(self, campaign: Wire, release: Release, remembered: TableSeen | None) -> None:
        """The journal tells what MapTool cannot: which twin had which id, and who made a token owner-only."""
        known = {token.id: token for token in remembered.tokens} if remembered else {}
        taken = known.keys() | {mark.id for mark in remembered.marks} if remembered else set()
        for data in sorted(campaign.zones, key=lambda zone: (zone.created, zone.id)):
            zone = self.zones[data.id] = Zone.read(data, release)
            for native in tokens_of(data):
                slot = self.add(zone, native, twin=twin_id(native.guid, zone.id) in taken)
                if native.owner_only and slot.id in known:
                    self._recall_concealment(slot, known[slot.id])

    def follow_concealment(self, slot: Slot, old: NativeToken) -> bool:
        """Notes the concealing states that were taken off by hand. True if we must now show the token."""
        conditions = self.concealed.get(slot.id)
        if conditions is None:
            return False
        conditions -= set(self.sheets.conditions(old)) - set(self.sheets.conditions(slot.native))
        if conditions and slot.native.owner_only:
            return False
        del self.concealed[slot.id]
        return slot.native.owner_only

    def _recall_concealment(self, slot: Slot, was: Token) -> None:
        conditions = {*(condition.name for condition in was.conditions), *self.sheets.conditions(slot.native)}
        concealing = conditions & self.sheets.vocabulary.concealing
        # In doubt it is the GM's doing, unless lifting it would reveal nothing.
        if concealing and (was.visible or not slot.native.visible or slot.native.layer == "GM"):
            self.concealed[slot.id] = concealing


def twin_id(guid: str, zone: str) -> str:
    return f"{guid}@{zone}"


def tokens_of(zone: Wire) -> Iterator[NativeToken]:
    return map(NativeToken.read, {token.id: token for token in zone.tokens if token.id}.values())


def changes(before: View, after: View) -> list[Event]:
    events: list[Event] = []
    if before == after:
        return events
    if before and type(before) is not type(after):
        events.append(TokenGone(before.id) if isinstance(before, Token) else MarkGone(before.id))
    if isinstance(after, Token):
        events.append(TokenSeen(after, before if isinstance(before, Token) else None))
    elif after:
        events.append(MarkSeen(after))
    return events
