"""Asks the leading tab for a scene's pictures. Only it can fetch them, with the GM's own session."""

import asyncio
from cmath import rect
from collections.abc import Callable
from itertools import count
from math import radians

from gridwarden.adapters.common.pictures import Layer, Scenery, matrix_of
from gridwarden.adapters.foundry import wire
from gridwarden.adapters.foundry.geometry import Canvas
from gridwarden.rules.model.grid import Point

SCENERY_WITHIN, PICTURE_WITHIN = 5.0, 60.0

Answer = wire.Scenery | wire.Picture


class Pictures:
    """A tab that does not answer in time gives None. Nothing else waits for it."""

    def __init__(self) -> None:
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Answer]] = {}

    def take(self, answer: Answer) -> None:
        if (waiting := self._waiting.get(answer.id)) and not waiting.done():
            waiting.set_result(answer)

    async def scenery(self, send: Callable[[bytes], None], scene: str, canvas: Canvas) -> Scenery | None:
        answer = await self._ask(send, SCENERY_WITHIN, "scenery", scene=scene)
        if not isinstance(answer, wire.Scenery):
            return None
        return Scenery(tuple(_layer(each, canvas) for each in answer.sprites), answer.portraits)

    async def picture(self, send: Callable[[bytes], None], source: str, side: int) -> bytes | None:
        answer = await self._ask(send, PICTURE_WITHIN, "picture", source=source, side=side)
        return answer.data or None if isinstance(answer, wire.Picture) else None

    async def _ask(
        self, send: Callable[[bytes], None], within: float, kind: str, **fields: object
    ) -> Answer | None:
        id = next(self._ids)
        self._waiting[id] = asyncio.get_running_loop().create_future()
        send(wire.encode(kind, id=id, **fields))
        try:
            return await asyncio.wait_for(self._waiting[id], within)
        except TimeoutError:
            return None
        finally:
            del self._waiting[id]


def _layer(sprite: wire.Sprite, canvas: Canvas) -> Layer:
    def on_plane(x: float, y: float) -> Point:
        # Points are complex numbers here, so that turning is a multiplication.
        spot = complex((x - sprite.anchor_x) * sprite.width, (y - sprite.anchor_y) * sprite.height)
        spot = complex(sprite.x, sprite.y) + spot * rect(1, radians(sprite.rotation))
        return canvas.point(spot.real, spot.imag)

    return Layer(sprite.source, matrix_of(on_plane))
