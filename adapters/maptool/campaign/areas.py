"""MapTool's areas, which hold blocking, fog and drawings, as closed loops of pixels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.rules.model.grid import Point

Line = tuple[Point, Point]
Loop = Sequence[Point]
"""Its last point is joined to its first. The loop around a hole runs the other way round."""

_CONTROL_POINTS = {"line": 1, "quad": 2, "cubic": 3}


def loops_of(area: bytes, release: Release, curve_steps: int = 4) -> list[Loop]:
    """Reads an area. Each curve becomes `curve_steps` straight lines."""
    outline = wire.Area.FromString(area).outline if release >= (1, 16) else wire.Outline.FromString(area)
    loops: list[list[Point]] = []
    for segment in outline.segments:
        kind = segment.WhichOneof("which")
        if kind == "move":
            loops.append([(segment.move.first.x, segment.move.first.y)])
        elif loops and kind in _CONTROL_POINTS:
            spots: wire.Spots = getattr(segment, kind)
            points = [(s.x, s.y) for s in (spots.first, spots.second, spots.third)[: _CONTROL_POINTS[kind]]]
            loops[-1] += points if kind == "line" else _curve([loops[-1][-1], *points], curve_steps)
    return list(loops)


def area_of(loops: Iterable[Loop], release: Release) -> bytes:
    """Writes an area."""
    outline = wire.Outline(non_zero=True)
    for (x, y), *rest in loops:
        outline.segments.add(move={"first": {"x": x, "y": y}})
        outline.segments.extend(wire.Segment(line={"first": {"x": x, "y": y}}) for x, y in rest)
        outline.segments.add(close={})
    return (wire.Area(outline=outline) if release >= (1, 16) else outline).SerializeToString()


def edges_of(area: bytes, release: Release) -> tuple[Line, ...]:
    """An area's outline as straight lines."""
    return tuple(line for loop in loops_of(area, release) for line in pairwise([*loop, loop[0]]))


def _curve(controls: list[Point], steps: int) -> Iterator[Point]:
    for step in range(1, steps + 1):
        t, points = step / steps, controls
        while len(points) > 1:
            points = [(ax + (bx - ax) * t, ay + (by - ay) * t) for (ax, ay), (bx, by) in pairwise(points)]
        yield points[0]
