"""A scene's pictures, fetched through the module."""

from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from tests.console.test_pictures import png
from tests.foundry.world import SIZE, actor, pixels, scene, token

MAP = f"data:image/png;base64,{b64encode(png((400, 200), 'red')).decode()}"


def pictured(version):
    """A bridge two cells long lies turned upright about the corner of cell 3,3."""
    corner = pixels((3, 3)) if version >= 14 else pixels((2, 2.5))
    bridge = {
        "_id": "bridge",
        "width": 2 * SIZE,
        "height": SIZE,
        "rotation": 90,
        "texture": {"src": "bridge.png"},
    }
    tiles = [
        bridge | corner,
        bridge | {"_id": "secret", "hidden": True},
        bridge | {"_id": "roof", "elevation": 20},
    ]
    level = {"_id": "defaultLevel0000", "background": {"src": MAP}, "elevation": {"bottom": 0}}
    background = {"levels": [level]} if version >= 14 else {"background": {"src": MAP}}
    return [scene("A", [token("Mara", texture={"src": "mara.png"})], tiles=tiles, **background)]


async def test_the_background_tiles_and_portraits_lie_on_the_cells(linked, version):
    host, _ = await linked(pictured(version), [actor("Mara")], version=version)
    scenery = await host.adapter.scenery("A")
    assert [(layer.source, layer.matrix) for layer in scenery.layers] == [
        (MAP, pytest.approx((40, 0, 0, 40, 0, 0))),
        ("bridge.png", pytest.approx((0, 2, -1, 0, 3.5, 2))),
    ]
    assert scenery.portraits == {"A.Mara": "mara.png"}
    assert Image.open(BytesIO(await host.adapter.picture(MAP, 100))).size == (100, 50)
    assert await host.adapter.picture("mara.png", 100) is None


async def test_the_released_module_is_not_asked(linked):
    host, _ = await linked(pictured(13), [actor("Mara")], version=13, released=True)
    assert (await host.adapter.scenery("A"), await host.adapter.picture(MAP, 100)) == (None, None)
