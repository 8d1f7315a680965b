"""What lies under everything else on a map: its texture, and the picture that it was made with."""

from attrs import frozen

from gridwarden.adapters.maptool.campaign.lattice import Pixel
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.rules.model.grid import Point


@frozen
class Board:
    """Pictures go by the checksum under which MapTool keeps them."""

    picture: str = ""
    corner: Pixel = (0, 0)
    scale: Point = (1.0, 1.0)
    texture: str = ""
    texture_scale: float = 1.0

    @classmethod
    def read(cls, zone: wire.Zone) -> "Board":
        texture, scale = zone.background.texture, (zone.board_scale_x or 1.0, zone.board_scale_y or 1.0)
        corner = zone.board_corner.x, zone.board_corner.y
        return cls(zone.board.value, corner, scale, texture.asset, texture.scale or 1.0)
