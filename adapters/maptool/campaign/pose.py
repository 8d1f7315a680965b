"""How a token's picture is turned, and the blocking that is drawn on it."""

from attrs import frozen

from gridwarden.adapters.maptool.campaign.areas import Line
from gridwarden.adapters.maptool.campaign.lattice import Pixel

FACING_DOWN = -90


@frozen
class Pose:
    facing: int = FACING_DOWN
    """In degrees, counter-clockwise from east. It turns only the picture of a top-down token."""
    shape: str = ""
    flipped_x: bool = False
    flipped_y: bool = False
    flipped_iso: bool = False
    offset: Pixel = (0, 0)
    zoom: float = 1.0
    """Offset and zoom are set under Layout in the token editor."""
    corner: Pixel | None = None
    """Where a picture of free size begins, as told by a macro, which cannot tell its footprint."""
    image: str = ""
    """The asset that shows it."""
    z: int = 0
    """Within a layer, the higher is drawn later."""


@frozen
class Carried:
    """The blocking on a token, in the pixels of its picture file, which is `size` large."""

    sight: tuple[Line, ...] = ()
    move: tuple[Line, ...] = ()
    size: Pixel = (1, 1)

    def __bool__(self) -> bool:
        return bool(self.sight or self.move)
