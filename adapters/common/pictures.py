"""How a table shows a map: the pictures that make it up, and its tokens' own. The rules never see these."""

from collections.abc import Callable, Mapping

from attrs import field, frozen

from gridwarden.rules.model.grid import Point

LARGEST_FILE = 64 * 2**20
"""Bytes. An adapter does not fetch a picture that is larger."""

Matrix = tuple[float, float, float, float, float, float]
"""As a canvas has it: x, y goes to a·x + c·y + e, b·x + d·y + f."""


@frozen
class Layer:
    """One picture, laid on the plane of the rules, where neighbouring cells are 1 apart."""

    source: str
    """What `Adapter.picture` takes."""
    matrix: Matrix
    """From the picture, which is 1 wide and 1 high, to the plane."""
    in_pixels: bool = False
    """The matrix starts from the file's pixels, since the table does not tell how many it has."""
    tiled: bool = False
    """It repeats without end."""


@frozen
class Scenery:
    layers: tuple[Layer, ...] = ()
    """The lowest first. What the GM has hidden is left out."""
    portraits: Mapping[str, str] = field(factory=dict)
    """The source of each token's picture."""


def matrix_of(place: Callable[[float, float], Point]) -> Matrix:
    """The matrix that does what this function does, which may only shift, stretch and turn."""
    (e, f), (right_x, right_y), (down_x, down_y) = place(0, 0), place(1, 0), place(0, 1)
    return right_x - e, right_y - f, down_x - e, down_y - f, e, f
