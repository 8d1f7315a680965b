"""Initiative and drawings. The server sends these back to their sender too, which confirms ours."""

from attrs import frozen

from gridwarden.adapters.maptool.campaign.drawings import Drawing, drawing, guid_for, ours_in
from gridwarden.adapters.maptool.campaign.initiative import Initiative
from gridwarden.adapters.maptool.campaign.mirror import Zone
from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.adapters.maptool.network.port import Lost, Port
from gridwarden.adapters.writes import Draw, Landed
from gridwarden.rules.model.events import MarkGone, OrderSeen
from gridwarden.rules.text.sentences import text

ECHO_WITHIN = 30.0
REDRAW_WITHIN = 0.5
"""Grouping or rearranging a drawing removes it and draws it again."""


@frozen
class _Sent:
    what: Initiative | str
    """A list, or whether we drew or erased."""
    write: str
    at: float


class Echoes:
    def __init__(self, port: Port, release: Release) -> None:
        self._port, self._release = port, release
        self._due: dict[tuple[str, str], list[_Sent]] = {}

    @property
    def writing(self) -> bool:
        return any(map(self._waiting, self._due))

    def set_order(self, zone: Zone, initiative: Initiative, write: str = "") -> None:
        zone.initiative = initiative
        self._send(initiative.message(zone.id), (zone.id, ""), initiative, write)
        self._port.after(ECHO_WITHIN, ("echo", zone.id), lambda: self._no_echo(zone.id))

    def _no_echo(self, zone: str) -> None:
        if self._due.get((zone, "")):
            raise Lost(text("maptool.out-of-step"))

    def order_arrived(self, zone: Zone, initiative: Initiative) -> None:
        if not self._is_echo((zone.id, ""), initiative):
            self.order_changed(zone, initiative)
        elif initiative != zone.initiative and not self._due.get((zone.id, "")):
            # The GM's change reached the server just before ours, and the GM outranks us.
            self.set_order(zone, zone.initiative)

    def order_changed(self, zone: Zone, initiative: Initiative) -> None:
        before, zone.initiative = zone.order(), initiative
        if zone.order() != before:
            self._port.tell(OrderSeen(zone.id, zone.order()))

    def draw(self, zone: Zone, draw: Draw, write: str) -> None:
        message, guid = drawing(draw, zone.lattice, self._release), guid_for(draw.id)
        self.erase(zone, draw.id)
        zone.drawings[guid] = Drawing(draw.id)
        self._send(message, (zone.id, guid), "drawn", write)

    def erase(self, zone: Zone, id: str, write: str = "") -> None:
        guid = guid_for(id)
        self._port.cancel(("erased", zone.id, guid))
        if zone.drawings.pop(guid, None):
            message = wire.Message(undo_draw={"zone": zone.id, "drawing": guid})
            self._send(message, (zone.id, guid), "erased", write)
        elif write:
            self._port.tell(Landed(write))

    def drawn(self, zone: Zone, drawable: wire.Drawable) -> None:
        for guid, ours in ours_in(drawable):
            if not self._is_echo((zone.id, guid), "drawn"):
                self._port.cancel(("erased", zone.id, guid))
                zone.drawings[guid] = ours

    def erased(self, zone: Zone, guid: str) -> None:
        if not self._is_echo((zone.id, guid), "erased") and (ours := zone.drawings.pop(guid, None)):
            self._port.after(
                REDRAW_WITHIN, ("erased", zone.id, guid), lambda: self._port.tell(MarkGone(ours.id))
            )

    def cleared(self, zone: Zone, layer: str) -> None:
        for guid, ours in list(zone.drawings.items()):
            if ours.layer == layer and not self._waiting((zone.id, guid)):
                del zone.drawings[guid]
                self._port.tell(MarkGone(ours.id))

    def _send(self, message: wire.Message, key: tuple[str, str], what: Initiative | str, write: str) -> None:
        self._port.post(message)
        self._due[key] = [*self._waiting(key), _Sent(what, write, self._port.now())]

    def _waiting(self, key: tuple[str, str]) -> list[_Sent]:
        return [sent for sent in self._due.get(key, ()) if sent.at > self._port.now() - ECHO_WITHIN]

    def _is_echo(self, key: tuple[str, str], what: Initiative | str) -> bool:
        """True if this is the echo of our oldest unconfirmed write, which it then confirms."""
        waiting = self._waiting(key)
        echo = bool(waiting) and waiting[0].what == what
        if echo and (write := waiting.pop(0).write):
            self._port.tell(Landed(write))
        if waiting:
            self._due[key] = waiting
        else:
            self._due.pop(key, None)
        return echo
