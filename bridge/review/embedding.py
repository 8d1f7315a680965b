"""Puts the pictures of a replay's maps and tokens into its file."""

from base64 import b64encode
from collections.abc import Mapping
from math import hypot

from gridwarden.bridge.review.gallery import Gallery
from gridwarden.bridge.review.scene import MAPS, TOKENS, Json, Piece
from gridwarden.bridge.review.shrinking import shrink

NO_PICTURES: Json = {"sceneries": {}, "files": {}}
PIXELS_PER_CELL, LONGEST_SIDE, PORTRAIT_SIDE = 80, 2560, 128
MOST_BYTES = 5 * 2**20
"""So that the file can still be sent in a chat. Pictures beyond this are left out."""


def embedded(gallery: Gallery, aliases: Mapping[Piece, str]) -> Json:
    """The sceneries under the replay's names, and their files. Only pieces that are in the replay get one."""
    files: dict[str, str] = {}
    renamed: dict[str, str | None] = {}

    def file_of(picture: str, side: float) -> str | None:
        if picture not in renamed:
            renamed[picture] = None
            data = gallery.read(picture)
            shrunk = shrink(data, round(min(max(side, PORTRAIT_SIDE), LONGEST_SIDE))) if data else None
            if shrunk and sum(map(len, files.values())) + len(shrunk.webp) <= MOST_BYTES:
                renamed[picture] = name = f"p{len(files)}"
                files[name] = f"data:image/webp;base64,{b64encode(shrunk.webp).decode()}"
        return renamed[picture]

    sceneries = {}
    for alias, map_id in sorted((alias, id) for (shelf, id), alias in aliases.items() if shelf == MAPS):
        view = gallery.view(map_id)
        layers = [layer | {"picture": file_of(layer["picture"], _side_of(layer))} for layer in view["layers"]]
        shown = ((aliases.get((TOKENS, id)), picture) for id, picture in view["portraits"].items())
        portraits = {token: file_of(picture, PORTRAIT_SIDE) for token, picture in shown if token}
        sceneries[alias] = {"layers": [each for each in layers if each["picture"]], "portraits": portraits}
    return {"sceneries": sceneries, "files": files}


def _side_of(layer: Json) -> float:
    a, b, c, d, _, _ = layer["matrix"]
    return max(hypot(a, b), hypot(c, d)) * PIXELS_PER_CELL
