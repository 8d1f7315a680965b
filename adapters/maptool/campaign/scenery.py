"""A map's pictures in the order in which MapTool draws them."""

from collections.abc import Iterator

from gridwarden.adapters.common.pictures import Layer, Scenery, matrix_of
from gridwarden.adapters.maptool.campaign.carried import placement
from gridwarden.adapters.maptool.campaign.mirror import Zone
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.grid import Point

_LAYERS = ("BACKGROUND", "OBJECT")


def scenery_of(zone: Zone) -> Scenery:
    slots = [slot for slot in zone.slots.values() if slot.native.pose.image]
    stamps = [slot.native for slot in slots if slot.native.layer in _LAYERS and slot.native.visible]
    stamps.sort(key=lambda native: (_LAYERS.index(native.layer), native.pose.z))
    return Scenery(
        (*_board(zone), *(_stamp(zone, native) for native in stamps if not native.owner_only)),
        {slot.id: slot.native.pose.image for slot in slots if isinstance(slot.view, Token)},
    )


def _board(zone: Zone) -> Iterator[Layer]:
    board, on_plane = zone.board, zone.lattice.on_plane
    if board.texture:
        matrix = matrix_of(lambda x, y: on_plane(x * board.texture_scale, y * board.texture_scale))
        yield Layer(board.texture, matrix, in_pixels=True, tiled=True)
    if board.picture:
        (left, top), (across, down) = board.corner, board.scale
        matrix = matrix_of(lambda x, y: on_plane(left + x * across, top + y * down))
        yield Layer(board.picture, matrix, in_pixels=True)


def _stamp(zone: Zone, native: NativeToken) -> Layer:
    width, height = (max(side, 1) for side in native.picture)
    placed = placement(native, zone.lattice, (width, height))

    def on_plane(x: float, y: float) -> Point:
        return zone.lattice.on_plane(*placed((x * width, y * height)))

    return Layer(native.pose.image, matrix_of(on_plane))
