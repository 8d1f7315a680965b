"""Telling a drag from a teleport, an edit and a veto, and finding the cells that it crossed.

A drag is a start that lists its tokens, a stop, and then one put for each token. A put's path counts
only in that sequence, since every later put still carries it. If the campaign has a macro that can veto
a drag, the drag is reported only when the dragger's MapTool has finished with it.
"""

from attrs import define, evolve, field

from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot
from gridwarden.adapters.maptool.campaign.paths import VETO_WITHIN
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.network.fog import Fog
from gridwarden.adapters.maptool.network.peers import ADDON, Peers
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.rules.model.events import Move, TokensMoved
from gridwarden.rules.model.grid import Cell

GROUP_WAIT = 0.5
"""How long a group waits for its next token."""
PUT_WITHIN = 10.0
"""A drag that was called off has a stop and no puts."""
VERDICT_WITHIN = 5.0
"""How long a drag waits for a client that may veto it, and does not answer."""


@define(eq=False)
class Drag:
    player: str
    slots: list[Slot]
    started: float
    stopped: float = 0.0
    moves: dict[Slot, Move] = field(factory=dict)
    awaited: set[Slot] = field(factory=set)
    on_trial: bool = False
    """The framework may still veto it, so it is not reported yet."""


@define(eq=False)
class Drop:
    """The last put of a token's last drag."""

    drag: Drag
    native: NativeToken
    at: float
    moved: bool


class Drags:
    def __init__(self, mirror: Mirror, port: Port, peers: Peers, fog: Fog) -> None:
        self._mirror, self._port, self._peers, self._fog = mirror, port, peers, fog
        self._lifted: dict[tuple[str, str], Drag] = {}
        self._stopped: dict[Slot, Drag] = {}
        self._held: dict[Slot, Drag] = {}
        self._drops: dict[Slot, Drop] = {}
        self.leaving: set[Slot] = set()
        """The rules already have these on another map, where a move on this one would be a wrong one."""

    def start(self, key: tuple[str, str], player: str, slots: list[Slot]) -> None:
        self._lifted[key] = Drag(player, slots, self._port.now())
        self._fog.lifted(slots, player)

    def stop(self, key: tuple[str, str], leader: Slot | None) -> None:
        now = self._port.now()
        # A drag that began before we joined has no start.
        drag = self._lifted.pop(key, None) or Drag("", [leader] if leader else [], now)
        drag.stopped, drag.awaited = now, set(drag.slots)
        self._stopped.update(dict.fromkeys(drag.slots, drag))
        # What another add-on does after a drag cannot be seen from here.
        may_veto = self._mirror.judges or self._peers.libraries - {ADDON}
        if may_veto and (client := self._peers.connected(drag.player)):
            drag.on_trial = True
            self._peers.when_idle(client, VERDICT_WITHIN, lambda: self._judged(drag))
        self._fog.let_go(drag.slots)

    def _judged(self, drag: Drag) -> None:
        drag.on_trial = False
        self._report(drag)

    def shorten(self, slot: Slot, cell: Cell) -> bool:
        """Ends a move that is not reported yet on this cell of its path. False if there is no such move."""
        drag = self._held.get(slot)
        if drag is None or cell not in drag.moves[slot].path:
            return False
        move = drag.moves[slot]
        drag.moves[slot] = evolve(move, path=move.path[: move.path.index(cell) + 1])
        if cell == move.path[0]:
            self.overrule(slot)
        return True

    def ending_with(self, slot: Slot, native: NativeToken) -> Drag | None:
        """The drag that this put belongs to, if any."""
        drag = self._stopped.pop(slot, None)
        if drag is None:
            return None
        late = self._port.now() - drag.stopped
        changed = (native.position, native.trail) != (slot.native.position, slot.native.trail)
        return drag if late <= (PUT_WITHIN if changed else GROUP_WAIT) else None

    def last_drop(self, slot: Slot) -> Drop | None:
        drop = self._drops.get(slot)
        return drop if drop and self._port.now() - drop.at <= VETO_WITHIN else None

    def dropped(self, drag: Drag, slot: Slot, native: NativeToken, move: Move | None) -> None:
        move = None if slot in self.leaving else move
        self._drops[slot] = Drop(drag, native, self._port.now(), move is not None)
        if move:
            drag.moves[slot], self._held[slot] = move, drag
        self.count(drag, slot)

    def count(self, drag: Drag, slot: Slot) -> None:
        drag.awaited.discard(slot)
        if drag.on_trial:
            return
        if drag.awaited:
            self._port.after(GROUP_WAIT, drag, lambda: self._report(drag))
        else:
            self._report(drag)

    def release(self, slot: Slot, *, on_trial_too: bool = True) -> None:
        """Reports this token's move now, because something later is about to be reported.

        What a framework changes while it judges a move must not give that move away.
        """
        if (drag := self._held.get(slot)) and (on_trial_too or not drag.on_trial):
            self._report(drag)

    def release_all(self, *, on_trial_too: bool = True) -> None:
        for slot in list(self._held):
            self.release(slot, on_trial_too=on_trial_too)

    def overrule(self, slot: Slot) -> None:
        """Forgets this token's move, if it is not reported yet."""
        if drag := self._held.pop(slot, None):
            del drag.moves[slot]

    def edited(self, slot: Slot) -> None:
        self._drops.pop(slot, None)

    def forget(self, slot: Slot) -> None:
        self.release(slot)
        self._stopped.pop(slot, None)
        self._drops.pop(slot, None)

    def _report(self, drag: Drag) -> None:
        self._port.cancel(drag)
        # Puts come in no fixed order.
        slots = sorted(drag.moves, key=lambda slot: (slot is not drag.slots[0], slot.native.name, slot.id))
        for slot in slots:
            self._fog.dropped(slot, drag.moves[slot])
        if slots:
            self._port.tell(TokensMoved(tuple(drag.moves.pop(slot) for slot in slots), drag.player))
        for slot in slots:
            del self._held[slot]
