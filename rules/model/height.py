"""How high a creature is, and how far that puts it from another."""

from gridwarden.rules.model.board import Token
from gridwarden.rules.model.grid import Grid

ELEVATION = "elevation"
"""The stat that says how high a token is, on a table that has no height of its own."""


def height_of(token: Token) -> float:
    """Returns its height above the ground, in the map's unit of distance."""
    noted = token.stats.get(ELEVATION)
    return noted if isinstance(noted, int | float) else token.elevation


def width_of(token: Token) -> int:
    """Returns how many cells across it is. It counts as just as tall."""
    return max(len({cell[axis] for cell in token.shape}) for axis in (0, 1))


def vertical_gap(grid: Grid, one: Token, other: Token) -> int:
    """Returns the cells from the top of the lower one to the higher one: 1 if they touch, 0 if level."""
    rise = height_of(other) - height_of(one)
    if not rise:
        return 0
    return max(int(round(abs(rise) / grid.units, 6)) - width_of(one if rise > 0 else other) + 1, 0)
