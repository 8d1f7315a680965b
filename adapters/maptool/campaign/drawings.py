"""Our drawings of marked ground."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256

from attrs import frozen
from google.protobuf.message import DecodeError

from gridwarden.adapters.maptool.campaign.areas import area_of
from gridwarden.adapters.maptool.campaign.lattice import Lattice
from gridwarden.adapters.maptool.campaign.schema import NEWEST, Release, wire
from gridwarden.adapters.writes import Draw

_LAYER = "TOKEN"
# The name carries our id, so that we know the drawing again after a restart.
_NAME = re.compile(r".* \(Gridwarden (?P<id>.+)\)", re.DOTALL)


@frozen
class Drawing:
    id: str
    layer: str = _LAYER


def guid_for(id: str) -> str:
    return sha256(f"gridwarden drawing {id}".encode()).hexdigest()[:32].upper()


def drawing(draw: Draw, lattice: Lattice, release: Release) -> wire.Message:
    loops = ([(round(x), round(y)) for x, y in lattice.corners(cell)] for cell in sorted(draw.cells))
    figure = {
        "id": guid_for(draw.id),
        "layer": _LAYER,
        "name": {"value": f"{draw.hazard} (Gridwarden {draw.id})"},
        "shape": {"area": area_of(loops, release)},
    }
    # Opaque, as a signed number. The pen makes it half transparent.
    paint = {"colour": {"argb": int(draw.colour[1:7], 16) - (1 << 24)}}
    form = wire.LaterPen if release > NEWEST else wire.Pen
    pen = form(line=paint, fill=paint, thickness=2, square_cap=True, opacity=0.5)
    drawable = wire.Drawable(figure=figure).SerializeToString()
    return wire.Message(draw={"zone": draw.map, "pen": pen.SerializeToString(), "drawable": drawable})


def ours_in(drawable: wire.Drawable) -> Iterator[tuple[str, Drawing]]:
    """Our drawings in this one, by GUID. The GM may have put them into a group."""
    found = _NAME.fullmatch(drawable.figure.name.value)
    if found and guid_for(found["id"]) == drawable.figure.id:
        yield drawable.figure.id, Drawing(found["id"], drawable.figure.layer)
    for member in drawable.group.drawings:
        yield from ours_in(member.drawable)


def ours_on(zone: wire.Zone, release: Release) -> dict[str, Drawing]:
    found: dict[str, Drawing] = {}
    for data in zone.drawings:
        # Somebody else's drawing that we cannot read is no reason to refuse the map.
        with suppress(DecodeError):
            elements: Iterable[wire.Drawing] = (
                wire.DrawingLayer.FromString(data).content.drawings
                if release >= (1, 15)
                else [wire.Drawing.FromString(data)]
            )
            found.update(pair for element in elements for pair in ours_in(element.drawable))
    return found
