"""A map's pictures, from the stand-in for MapTool's server to the canvas."""

from io import BytesIO

import pytest
from PIL import Image

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.frames import pack
from gridwarden.bridge.review import gallery
from gridwarden.bridge.review.gallery import Gallery, Wanted
from tests.console.page import at, link_to
from tests.harness import daemon_with, free_port, until
from tests.maptool import recorded
from tests.maptool.recorded import CRYPT, EOWYN, PASSWORD
from tests.maptool.server import Server

pytestmark = pytest.mark.asyncio(loop_scope="module")


def png(size, colour, patch=None):
    image, file = Image.new("RGB", size, colour), BytesIO()
    if patch:
        image.paste("lime", patch)
    image.save(file, "PNG")
    return file.getvalue()


class ServerWithAssets(Server):
    """It sends a picture in pieces, and a broken one for what it lacks, as MapTool 1.18 does."""

    def __init__(self, assets):
        super().__init__(recorded.campaign(), {"Host": ("GM", CRYPT)})
        self.assets = assets

    def _handle(self, message, writer):
        super()._handle(message, writer)
        id = message.get_asset.value
        if data := self.assets.get(id):
            pieces = (
                {"chunk": {"asset": id, "data": data[start : start + 500]}}
                for start in range(0, len(data), 500)
            )
            answers = [{"start_asset": {"header": {"asset": id, "size": len(data)}}}]
            answers += [{"asset_chunk": piece} for piece in pieces]
        else:
            answers = [{"put_asset": {"asset": {"id": id}}}] if id else []
        for answer in answers:
            writer.write(pack(wire.Message(**answer).SerializeToString()))


async def strongest(console, cell):
    """Which of red, green and blue there is most of in the middle of this cell."""
    colour = await console.read(f"""(() => {{
      const {{ board }} = state;
      board.paint();
      const [x, y] = board.toScreen(board.grid.centre({list(cell)}));
      return [...board.canvas.getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3);
    }})()""")
    return "rgb"[colour.index(max(colour))] if max(colour) > 100 else ""


async def test_the_map_and_a_token_have_their_pictures_also_after_a_restart(tmp_path, console, cleanup):
    server = ServerWithAssets(
        {"map": png((800, 800), "red", (700, 500, 800, 600)), "face": png((9, 9), "blue")}
    )
    zone = server.zone(CRYPT)
    zone.board.value, zone.board_corner.x, zone.board_corner.y = "map", zone.grid.size, 0
    zone.board_scale_x = zone.board_scale_y = zone.grid.size / 100
    del server.token(EOWYN).images[:]
    server.token(EOWYN).images.add(key="", value="face")
    cleanup.push_async_callback((await server.start()).stop)
    table = {"adapter": "maptool", "port": server.port, "password": PASSWORD, "version": "1.18.6"}
    web = {"port": free_port()}

    async def seen(desk):
        return [await strongest(console, cell) for cell in ((8, 5), (7, 5), (8, 6), desk.token(EOWYN).at)]

    async with daemon_with(tmp_path, table, web=web) as desk:
        await console.open(link_to(desk))
        await until(lambda: seen(desk), ["g", "r", "r", "b"])
        await console.button("Show the table's pictures").click()
        assert await strongest(console, (8, 5)) == ""
        await console.button("Show the table's pictures").click()
        desk.do(f'begin "#{EOWYN}"', map=CRYPT)
        copies = {}
        for query in ("gm", "players", "players&pictures=yes"):
            answer = await console.page.request.get(at(desk, "export") + f"&format=html&audience={query}")
            copies[query] = (await answer.text()).count("data:image/webp")
        assert copies == {"gm": 2, "players": 0, "players&pictures=yes": 2}
    async with daemon_with(tmp_path, table | {"port": free_port()}, web=web) as desk:
        await console.page.reload()
        await console("#light.off").wait_for()
        await console.read(f"state.showMap('{CRYPT}'), state.render()")
        await until(lambda: seen(desk), ["g", "r", "r", "b"])
    assert [each.value for each in server.got("get_asset")].count("map") == 1


async def test_what_is_kept_is_limited_and_is_a_picture(tmp_path, monkeypatch):
    kept = Gallery(tmp_path / "table-t.sqlite")
    assert not kept.put(Wanted("script", 64), b"<svg onload='x'/>")
    assert kept.put(Wanted("wide", 64), png((640, 320), "red"))
    (name,) = kept.names().values()
    assert (Image.open(BytesIO(kept.read(name))).size, name.endswith("-640x320.webp")) == ((64, 32), True)
    assert kept.read("../../table-t.sqlite") is None
    monkeypatch.setattr(gallery, "MOST_BYTES", 0)
    kept.put(Wanted("more", 64), png((9, 9), "red"))
    assert kept.names() == {}
