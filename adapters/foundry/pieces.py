"""What Foundry's tokens and walls are to the rules."""

from attrs import frozen

from gridwarden.adapters.foundry.geometry import Canvas
from gridwarden.adapters.foundry.wire import Barrier, Figure, Sheet
from gridwarden.rules.model.board import FOES, NEUTRAL, PARTY, Condition, Token, Wall
from gridwarden.rules.text.sheet import Stat

_NAME_SHOWN = (30, 50)
"""The display modes in which every player can read a token's name."""
_SIDES = {1: PARTY, 0: NEUTRAL}
_OPEN, _LOCKED = 1, 2
_SEE_THROUGH = (0, 10, 30)
"""No restriction, terrain, and the proximity walls that windows are made of."""


@frozen
class Reading:
    """A sheet, and what it says in our names."""

    sheet: Sheet
    stats: dict[str, Stat]
    conditions: tuple[Condition, ...]


def token_of(figure: Figure, reading: Reading, canvas: Canvas) -> Token:
    sheet, footprint = reading.sheet, canvas.footprint(figure)
    return Token(
        figure.id,
        figure.name,
        figure.scene,
        canvas.anchor(footprint, figure.x, figure.y),
        footprint.shape,
        reading.stats,
        reading.conditions,
        side=PARTY if sheet.owners else _SIDES.get(figure.disposition, FOES),
        owners=frozenset(sheet.owners),
        visible=not figure.hidden,
        # Foundry shows no name at all by default, and the party still knows its own.
        name_concealed=figure.display_name not in _NAME_SHOWN and not sheet.owners,
        elevation=float(figure.elevation),
        level=figure.level,
        # The sheet of an unlinked token has an id that begins with the token's own.
        creature="" if sheet.id.startswith(f"{figure.id}.") else sheet.id,
    )


def wall_of(barrier: Barrier, canvas: Canvas) -> Wall:
    shut = not (barrier.door and barrier.state == _OPEN)
    return Wall(
        canvas.point(*barrier.ends[:2]),
        canvas.point(*barrier.ends[2:]),
        blocks_move=shut and barrier.move != 0,
        blocks_sight=shut and barrier.sight not in _SEE_THROUGH,
        door=barrier.door != 0,
        secret=barrier.door == 2,
        levels=barrier.levels,
        locked=barrier.door != 0 and barrier.state == _LOCKED,
    )
