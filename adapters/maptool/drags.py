"""Telling a drag from a teleport, an edit and a veto, and finding the cells that it crossed.

A drag is a start that lists its tokens, a stop, and then one put for each token. A put's path counts
only in that sequence, since every later put still carries it.
"""

from itertools import count, pairwise
from secrets import token_hex

from attrs import define, field

from gridwarden.adapters.maptool.footprints import Footprint
from gridwarden.adapters.maptool.lattice import Pixel
from gridwarden.adapters.maptool.mirror import Slot
from gridwarden.adapters.maptool.pieces import Piece
from gridwarden.adapters.maptool.port import Port
from gridwarden.rules.events import Move, TokensMoved, Way
from gridwarden.rules.grid import Cell

GROUP_WAIT = 0.5
"""How long a group waits for its next token."""
PUT_WITHIN = 10.0
"""A drag that was called off has a stop and no puts."""
VETO_WITHIN = 10.0
"""Revert Last Move looks just like a veto. Later than this, it is a teleport and undoes nothing."""
LONGEST_PATH = 2000

_MOVES = map(f"{token_hex(8)}-{{}}".format, count())
"""MapTool gives a drag no id. Ours differ from those of any earlier run."""


@define(eq=False)
class Drag:
    player: str
    slots: list[Slot]
    started: float
    stopped: float = 0.0
    moves: dict[Slot, Move] = field(factory=dict)
    awaited: set[Slot] = field(factory=set)


@define(eq=False)
class Drop:
    """The last put of a token's last drag."""

    drag: Drag
    piece: Piece
    at: float
    moved: bool


class Drags:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._lifted: dict[tuple[str, str], Drag] = {}
        self._stopped: dict[Slot, Drag] = {}
        self._held: dict[Slot, Drag] = {}
        self._drops: dict[Slot, Drop] = {}

    def start(self, key: tuple[str, str], player: str, slots: list[Slot]) -> None:
        self._lifted[key] = Drag(player, slots, self._port.now())

    def stop(self, key: tuple[str, str], leader: Slot | None) -> None:
        now = self._port.now()
        # A drag that began before we joined has no start.
        drag = self._lifted.pop(key, None) or Drag("", [leader] if leader else [], now)
        drag.stopped, drag.awaited = now, set(drag.slots)
        self._stopped.update(dict.fromkeys(drag.slots, drag))

    def ending_with(self, slot: Slot, piece: Piece) -> Drag | None:
        """The drag that this put belongs to, if any."""
        drag = self._stopped.pop(slot, None)
        if drag is None:
            return None
        late = self._port.now() - drag.stopped
        changed = (piece.position, piece.trail) != (slot.piece.position, slot.piece.trail)
        return drag if late <= (PUT_WITHIN if changed else GROUP_WAIT) else None

    def last_drop(self, slot: Slot) -> Drop | None:
        drop = self._drops.get(slot)
        return drop if drop and self._port.now() - drop.at <= VETO_WITHIN else None

    def dropped(self, drag: Drag, slot: Slot, piece: Piece, move: Move | None) -> None:
        self._drops[slot] = Drop(drag, piece, self._port.now(), move is not None)
        if move:
            drag.moves[slot], self._held[slot] = move, drag
        self.count(drag, slot)

    def count(self, drag: Drag, slot: Slot) -> None:
        drag.awaited.discard(slot)
        if drag.awaited:
            self._port.after(GROUP_WAIT, drag, lambda: self._report(drag))
        else:
            self._report(drag)

    def release(self, slot: Slot) -> None:
        """Report this token's move now, because something later is about to be reported."""
        if slot in self._held:
            self._report(self._held[slot])

    def release_all(self) -> None:
        for slot in list(self._held):
            self.release(slot)

    def overrule(self, slot: Slot) -> None:
        """We are placing a token whose move nobody has heard of yet."""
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
        slots = sorted(drag.moves, key=lambda slot: (slot is not drag.slots[0], slot.piece.name, slot.id))
        if slots:
            self._port.tell(TokensMoved(tuple(drag.moves.pop(slot) for slot in slots), drag.player))
        for slot in slots:
            del self._held[slot]


def dragged(token: str, start: Cell, piece: Piece, footprint: Footprint) -> Move | None:
    """The move of a token that we last saw on `start`. None if it crossed no cell."""
    grid, end = footprint.lattice.grid(), footprint.anchor(piece.position)
    points = piece.trail.points
    if piece.trail.in_pixels and points:
        # The path follows the point by which the picture is held, which need not be its corner.
        dx, dy = piece.position[0] - points[-1][0], piece.position[1] - points[-1][1]
        points = tuple((x + dx, y + dy) for x, y in points)
        cells = [footprint.anchor(point) for point in points]
    else:
        cells = list(points)
    fits = bool(cells) and (cells[0], cells[-1]) == (start, end)
    if not fits:
        cells = [start, end]
    elif not piece.trail.in_pixels and 1 < len(cells) <= LONGEST_PATH and grid.is_unbroken(cells):
        return Move(token, tuple(cells), Way.WALKED, next(_MOVES))
    steps = grid.strides(cells)
    if sum(steps) > LONGEST_PATH:
        return Move(token, (start, end), Way.TELEPORTED, next(_MOVES))
    if not any(steps):
        return None
    if fits and piece.trail.in_pixels:
        cells = [start]
        for (a, b), parts in zip(pairwise(points), steps, strict=True):
            cells += [footprint.anchor(_between(a, b, step / parts)) for step in range(1, parts + 1)]
    sure = fits and (piece.trail.in_pixels or max(steps) == 1)
    return Move(token, grid.through(cells), Way.WALKED if sure else Way.GUESSED, next(_MOVES))


def _between(a: Pixel, b: Pixel, share: float) -> Pixel:
    return round(a[0] + (b[0] - a[0]) * share), round(a[1] + (b[1] - a[1]) * share)
