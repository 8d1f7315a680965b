"""Our recent writes to tokens: confirming them, and mending what crossed them on the way.

MapTool neither acknowledges nor echoes such a write, so we read the map back. A read-back may lag
behind what was already relayed; it therefore confirms writes and never changes a token in the mirror.
"""

from collections import deque
from collections.abc import Callable, Iterable

from attrs import Factory, define

from gridwarden.adapters.maptool.campaign.mirror import Slot
from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.adapters.maptool.campaign.tokens import POSITION, Field, Held, NativeToken, setting
from gridwarden.adapters.maptool.network.port import Lost, Port
from gridwarden.adapters.writes import Landed
from gridwarden.rules.text.sentences import text

# The server copies the map while another thread applies changes, so we ask when things are quiet.
QUIET = 0.25
LONGEST_WAIT = 3.0
ANSWER_WITHIN = 10.0
UNANSWERED_LIMIT = 3
MISS_LIMIT = 7
LAG = 3.0
"""Even a confirmed write may take this long to reach a player, and their answer to reach us."""
KEPT_FOR = 120.0


@define(eq=False)
class _Receipt:
    landed: Landed
    missing: int


@define(eq=False)
class _Entry:
    field: Field
    sent: float = 0.0
    serial: int = 0
    confirmed: bool = False
    open_since: float | None = None
    """When the oldest write was sent that nobody has been seen to hold or to change."""
    contested: bool = False
    """Somebody else's change crossed ours, so the peers may have applied them in different orders."""
    missed: bool = False
    """A read-back has lacked it since it was last sent."""
    replaced: deque[tuple[float, Held]] = Factory(lambda: deque(maxlen=100))
    receipts: list[_Receipt] = Factory(list)

    def earliest(self, since: float) -> float:
        """`since`, or the time of an older write that the others may still lack."""
        return since if self.open_since is None else min(since, self.open_since)


@define
class _Reading:
    wanted_since: float | None = None
    unanswered: int = 0
    asked: float = 0.0
    covers: int = 0
    """The serial of the last write before the last request."""
    misses: int = 0
    masks_changed: int = 0
    fetches: list[tuple[int, Callable[[wire.Zone], None]]] = Factory(list)
    """Who waits for the whole map, each with the serial that the request must cover."""


class Ledger:
    def __init__(
        self,
        port: Port,
        release: Release,
        take_masks: Callable[[wire.Zone], None],
        call_macro: Callable[[Slot, str], None],
    ) -> None:
        self._port, self._release = port, release
        self._take_masks, self._call_macro = take_masks, call_macro
        self._entries: dict[Slot, dict[Field, _Entry]] = {}
        self._readings: dict[str, _Reading] = {}
        self._serial = 0
        self._next_sweep = 0.0

    def write(self, slot: Slot, field: Field, value: Held) -> None:
        entry = self._entries.setdefault(slot, {}).setdefault(field, _Entry(field))
        entry.field = field
        self._send(slot, entry, value)
        now, old = entry.sent, slot.native.get(field)
        slot.native = slot.native.holding(field, value)
        entry.replaced.append((now, old))
        entry.open_since = now if entry.open_since is None else entry.open_since
        self._want(slot.zone.id).misses = 0

    def _send(self, slot: Slot, entry: _Entry, value: Held) -> None:
        self._port.post(setting(slot.zone.id, slot.native, entry.field, value, self._release))
        self._serial += 1
        entry.sent, entry.serial = self._port.now(), self._serial
        entry.confirmed = entry.contested = entry.missed = False

    def call_macro(self, slot: Slot, macro: str) -> None:
        """Has the GM's macro run on this token, after what was written so far."""
        self._call_macro(slot, macro)

    def confirm(self, landed: Landed, slot: Slot, fields: Iterable[Field]) -> None:
        """Report `landed` once the server shows these fields as we wrote them."""
        entries = [self._entries[slot][field] for field in fields]
        receipt = _Receipt(landed, len(entries))
        for entry in entries:
            entry.receipts.append(receipt)
        if not entries:
            self._port.tell(landed)

    def overwritten(self, slot: Slot, copy: NativeToken, since: float) -> dict[Field, Held]:
        """Our values for the fields in which somebody's copy is older than our writes `since` then."""
        return {
            entry.field: slot.native.get(field)
            for field, entry in self._entries.get(slot, {}).items()
            if copy.get(field) != slot.native.get(field)
            and any(when >= entry.earliest(since) and old == copy.get(field) for when, old in entry.replaced)
        }

    def crossed(self, slot: Slot, copy: NativeToken) -> dict[Field, Held]:
        """Our values for the fields in which this copy undoes a write that is not yet confirmed."""
        stale = self.overwritten(slot, copy, self._port.now() - LAG)
        return {field: value for field, value in stale.items() if not self._entries[slot][field].confirmed}

    def placed_since(self, slot: Slot, since: float) -> bool:
        entry = self._entries.get(slot, {}).get(POSITION)
        return entry is not None and entry.sent >= since

    def still_placing(self, slot: Slot, away_from: Held, since: float) -> bool:
        """True if we took the token straight from there to its place `since` then, which is unconfirmed."""
        if not self.placed_since(slot, since):
            return False
        entry, ends = self._entries[slot][POSITION], (away_from, slot.native.position)
        return not entry.confirmed and all(old in ends for when, old in entry.replaced if when >= since)

    def outranked(self, slot: Slot, edited: NativeToken) -> None:
        """Lets somebody else's change to this token stand, as if it came after our write."""
        for entry in self._entries.get(slot, {}).values():
            if edited.get(entry.field) != slot.native.get(entry.field):
                if not entry.confirmed or self._port.now() - entry.sent < LAG:
                    entry.contested = True
                    # Our value may still reach them, and come back in their next drop.
                    entry.replaced.append((self._port.now(), slot.native.get(entry.field)))
                    self._want(slot.zone.id)
                self._settle(entry)

    def forget(self, slot: Slot) -> None:
        for entry in self._entries.pop(slot, {}).values():
            self._settle(entry)

    @property
    def writing(self) -> bool:
        return any(not entry.confirmed for entries in self._entries.values() for entry in entries.values())

    def probe(self, zone: str) -> None:
        if not self.awaits(zone):
            self._want(zone)

    def masks_changed(self, zone: str) -> None:
        self._serial += 1
        self._want(zone).masks_changed = self._serial

    def fetch(self, zone: str, take: Callable[[wire.Zone], None]) -> None:
        """Hands over the whole map, as the server has it after all that we have sent so far."""
        self._serial += 1
        self._want(zone).fetches.append((self._serial, take))

    def stop_reading(self, zone: str) -> None:
        """Calls off the next read-back. Asking for a map that is gone raises an error on the GM's screen."""
        self._port.cancel(("read", zone))
        if zone in self._readings:
            self._readings[zone].wanted_since = None

    def resume_reading(self, zone: str) -> None:
        if self._open(zone) or (zone in self._readings and self._readings[zone].fetches):
            self._want(zone)

    def take_over(self, earlier: "Ledger") -> None:
        """Takes over the last campaign's unanswered read-backs, so that they do not pass for new maps."""
        self._readings = {
            zone: _Reading(unanswered=old.unanswered) for zone, old in earlier._readings.items()
        }

    def awaits(self, zone: str) -> bool:
        return zone in self._readings and self._readings[zone].unanswered > 0

    def answered(self, zone: wire.Zone, *, gone: bool = False) -> None:
        reading = self._readings[zone.id]
        reading.unanswered -= 1
        self.stop_reading(zone.id)
        if gone:
            return
        covers = reading.covers
        if 0 < reading.masks_changed <= covers:
            reading.masks_changed = 0
            self._take_masks(zone)
        waiting = self._open(zone.id)
        guids = {slot.native.guid for slot, _ in waiting}
        held = {
            token.id: NativeToken.read(token, self._release) for token in zone.tokens if token.id in guids
        }
        missed = False
        for slot, entry in waiting:
            ours, theirs = slot.native.get(entry.field), held.get(slot.native.guid)
            if entry.contested:
                # Sending the value that stands once more brings every peer to it.
                self.write(slot, entry.field, ours)
            elif entry.serial <= covers and theirs and theirs.get(entry.field) == ours:
                entry.confirmed = True
                self._settle(entry)
            elif entry.serial <= covers:
                missed = True
                self._miss(slot, entry, theirs)
        reading.misses += missed
        if reading.misses >= MISS_LIMIT:
            # Joining again shows what the server holds, and the GM is asked about the rest.
            raise Lost(text("maptool.out-of-step"))
        due = [take for serial, take in reading.fetches if serial <= covers]
        del reading.fetches[: len(due)]
        if reading.masks_changed or reading.fetches or self._open(zone.id):
            reading.wanted_since = None
            self._port.after(QUIET * 2**reading.misses, ("read", zone.id), lambda: self._ask(zone.id))
        for take in due:
            take(zone)

    def _miss(self, slot: Slot, entry: _Entry, theirs: NativeToken | None) -> None:
        """Sends a write again that two read-backs have lacked. One alone may just lag."""
        # A value that we never replaced is somebody's change, of which we have yet to hear.
        is_old = theirs is not None and any(old == theirs.get(entry.field) for _, old in entry.replaced)
        if entry.missed and is_old:
            self._send(slot, entry, slot.native.get(entry.field))
        else:
            entry.missed = True

    def _open(self, zone: str) -> list[tuple[Slot, _Entry]]:
        return [
            (slot, entry)
            for slot, entries in self._entries.items()
            if slot.zone.id == zone
            for entry in entries.values()
            if entry.contested or not entry.confirmed
        ]

    def _settle(self, entry: _Entry) -> None:
        entry.open_since = None
        for receipt in entry.receipts:
            receipt.missing -= 1
            if not receipt.missing:
                self._port.tell(receipt.landed)
        entry.receipts.clear()

    def _want(self, zone: str) -> _Reading:
        reading, now = self._readings.setdefault(zone, _Reading()), self._port.now()
        if reading.wanted_since is None:
            reading.wanted_since = now
        wait = min(QUIET, reading.wanted_since + LONGEST_WAIT - now)
        self._port.after(wait, ("read", zone), lambda: self._ask(zone))
        return reading

    def _ask(self, zone: str) -> None:
        reading = self._readings[zone]
        reading.wanted_since = None
        self._sweep()
        if reading.unanswered >= UNANSWERED_LIMIT:
            wait = reading.asked + ANSWER_WITHIN - self._port.now()
            self._port.after(wait, ("read", zone), lambda: self._give_up(zone))
            return
        reading.unanswered += 1
        reading.covers, reading.asked = self._serial, self._port.now()
        self._port.post(wire.Message(get_zone={"zone": zone}))
        self._port.after(ANSWER_WITHIN, ("read", zone), lambda: self._ask(zone))

    def _give_up(self, zone: str) -> None:
        """Stops waiting for this map's writes. They may yet land, so they are not reported as failed."""
        for _, entry in self._open(zone):
            entry.receipts.clear()
            entry.confirmed, entry.contested, entry.open_since = True, False, None

    def _sweep(self) -> None:
        now = self._port.now()
        if now < self._next_sweep:
            return
        self._next_sweep = now + KEPT_FOR
        for slot, entries in list(self._entries.items()):
            if all(e.confirmed and not e.contested and e.sent < now - KEPT_FOR for e in entries.values()):
                del self._entries[slot]
