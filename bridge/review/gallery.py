"""Keeps a table's pictures in the data folder, for the console and for replays. All of it may be deleted."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from math import isfinite
from pathlib import Path

from attrs import frozen

from gridwarden.adapters.common.pictures import Layer
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.shrinking import shrink
from gridwarden.bridge.support.atomic import replace_file

LAYER_SIDE, PORTRAIT_SIDE = 4096, 192
"""The most pixels that are kept along a side."""
MOST_BYTES = 300 * 2**20
"""For one table. Beyond this, the pictures that were fetched longest ago go."""

_NAME = re.compile(r"(?P<key>[0-9a-f]{16})-[0-9a-f]{8}-(?P<width>\d+)x(?P<height>\d+)\.webp")


@frozen
class Wanted:
    """A table's picture, at the size for its use."""

    source: str
    side: int

    @property
    def key(self) -> str:
        return _digest(f"{self.side} {self.source}".encode("utf-8", "replace"))[:16]


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()


class Gallery:
    """A picture's name tells its source, content and first size, so a browser may keep it for good."""

    def __init__(self, journal: Path) -> None:
        self._folder = journal.parent / "pictures" / journal.stem

    def names(self) -> dict[str, str]:
        """The pictures that are here, by `Wanted.key`."""
        found = (_NAME.fullmatch(path.name) for path in self._folder.glob("*.webp"))
        return {each["key"]: each[0] for each in found if each}

    def read(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes() if _NAME.fullmatch(name) else None
        except OSError:
            return None

    def put(self, wanted: Wanted, data: bytes) -> bool:
        """False if this is no picture that can be used."""
        if (shrunk := shrink(data, wanted.side)) is None:
            return False
        width, height = shrunk.original_size
        for earlier in self._folder.glob(f"{wanted.key}-*"):
            earlier.unlink()
        self._write(f"{wanted.key}-{_digest(data)[:8]}-{width}x{height}.webp", shrunk.webp)
        self._make_room()
        return True

    def view(self, map: str) -> Json:
        """A map's layers and portraits as they were last seen."""
        with suppress(OSError, ValueError):
            return dict(json.loads((self._folder / _view_name(map)).read_bytes()))
        return {"layers": [], "portraits": {}}

    def keep_view(self, map: str, view: Json) -> None:
        self._write(_view_name(map), json.dumps(view).encode())

    def _write(self, name: str, content: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        replace_file(self._folder / name, content)

    def _make_room(self) -> None:
        files, total = {path: path.stat() for path in self._folder.glob("*.webp")}, 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > MOST_BYTES:
                path.unlink()


def _view_name(map: str) -> str:
    return f"map-{_digest(map.encode('utf-8', 'replace'))[:16]}.json"


def layer_view(layer: Layer, name: str) -> Json | None:
    """A layer as a page draws it. None if the table's numbers put it nowhere."""
    found = _NAME.fullmatch(name)
    width, height = (int(found["width"]), int(found["height"])) if found and layer.in_pixels else (1, 1)
    a, b, c, d, e, f = layer.matrix
    matrix = [round(each, 5) for each in (a * width, b * width, c * height, d * height, e, f)]
    return {"picture": name, "matrix": matrix, "tiled": layer.tiled} if all(map(isfinite, matrix)) else None
