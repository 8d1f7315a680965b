"""What is exposed on one map, as a list of changes from which single ones can be struck."""

from collections.abc import Collection, Iterable
from enum import Enum, auto

import pyclipper
from attrs import define

from gridwarden.adapters.maptool.campaign.areas import area_of, loops_of
from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.rules.model.grid import Point

SHARED = ""
"""The layer that all players share. Each token has another, under its `fog_id`."""
KEPT_CHANGES = 400
"""Older changes are merged, and can no longer be struck."""

_SCALE = 1024
"""Clipper counts in whole numbers."""
_FURTHEST_PIXEL = 2**31
_CURVE_STEPS = 16

_Shape = list[list[tuple[int, int]]]


class Does(Enum):
    EXPOSE = auto()
    COVER = auto()
    REPLACE = auto()


@define(eq=False)
class Change:
    does: Does
    area: bytes
    layers: tuple[str, ...]


class FogHistory:
    """Areas stay undecoded until fog has to be covered, which most drags never need."""

    def __init__(self, zone: wire.Zone, release: Release) -> None:
        self._release = release
        self._oldest = {SHARED: zone.exposed} | {each.key: each.value for each in zone.own_exposed}
        self._changes: list[Change] = []

    def add(self, change: Change) -> None:
        self._changes.append(change)
        if len(self._changes) > KEPT_CHANGES:
            old, self._changes = self._changes[:10], self._changes[10:]
            for layer in {layer for each in old for layer in each.layers}:
                self._oldest[layer] = self._area(self._replayed(layer, old))

    def clear(self, *, shared_only: bool) -> None:
        if shared_only:
            self.add(Change(Does.REPLACE, b"", (SHARED,)))
        else:
            self._oldest, self._changes = {}, []

    def strike(self, struck: Collection[Change]) -> bytes | None:
        """Forgets these exposures. Returns the shared area that nothing else has exposed, if any."""
        self._changes = [change for change in self._changes if change not in struck]
        # A pixel wider, or rounding would leave hairlines that trace the rooms.
        widening = pyclipper.PyclipperOffset()
        widening.AddPaths(self._united(struck), pyclipper.JT_MITER, pyclipper.ET_CLOSEDPOLYGON)
        kept = self._replayed(SHARED, self._changes)
        rest = _clipped(widening.Execute(_SCALE), kept, pyclipper.CT_DIFFERENCE)
        return self._area(rest) if rest else None

    def exposed(self, layer: str) -> bytes:
        return self._area(self._replayed(layer, self._changes))

    def shows(self, points: Iterable[Point], without: Collection[Change]) -> list[bool]:
        """For each pixel, whether it is exposed to all, leaving these changes aside."""
        shape = self._replayed(SHARED, [change for change in self._changes if change not in without])
        spots = ((round(x * _SCALE), round(y * _SCALE)) for x, y in points)
        return [sum(pyclipper.PointInPolygon(spot, loop) != 0 for loop in shape) % 2 == 1 for spot in spots]

    def _replayed(self, layer: str, changes: Iterable[Change]) -> _Shape:
        shape, exposures = self._shape(self._oldest.get(layer, b"")), list[Change]()
        for change in (change for change in changes if layer in change.layers):
            if change.does is Does.EXPOSE:
                exposures.append(change)
                continue
            if change.does is Does.COVER:
                so_far = _clipped(shape, self._united(exposures), pyclipper.CT_UNION)
                shape = _clipped(so_far, self._shape(change.area), pyclipper.CT_DIFFERENCE)
            else:
                shape = self._shape(change.area)
            exposures = []
        return _clipped(shape, self._united(exposures), pyclipper.CT_UNION)

    def _united(self, changes: Iterable[Change]) -> _Shape:
        return _clipped([loop for each in changes for loop in self._shape(each.area)], [], pyclipper.CT_UNION)

    def _shape(self, area: bytes) -> _Shape:
        """With all outlines running one way and all holes the other, so that shapes can be laid together."""
        loops = [
            [(round(x * _SCALE), round(y * _SCALE)) for x, y in loop]
            for loop in loops_of(area, self._release, _CURVE_STEPS)
            if all(abs(x) + abs(y) < _FURTHEST_PIXEL for x, y in loop)
        ]
        return _clipped(loops, [], pyclipper.CT_UNION)

    def _area(self, shape: _Shape) -> bytes:
        return area_of(([(x / _SCALE, y / _SCALE) for x, y in loop] for loop in shape), self._release)


def _clipped(subject: _Shape, clip: _Shape, operation: int) -> _Shape:
    clipper = pyclipper.Pyclipper()
    # Clipper refuses loops that enclose nothing, and refuses to run without any.
    loops = [(loop, pyclipper.PT_SUBJECT) for loop in subject] + [(loop, pyclipper.PT_CLIP) for loop in clip]
    loops = [(loop, role) for loop, role in loops if pyclipper.Area(loop)]
    for loop, role in loops:
        clipper.AddPath(loop, role)
    return clipper.Execute(operation, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO) if loops else []
