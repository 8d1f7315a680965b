"""The console on a large table. Run it with: python -m tests.console.benchmark"""

import asyncio
import random
import shutil
import tempfile
import time
from pathlib import Path

from playwright.async_api import async_playwright

from gridwarden.bridge.review.library import Library
from gridwarden.bridge.support.logs import start_logging
from tests.console.page import Console, link_to
from tests.harness import daemon_with, until
from tests.review.evening import foe, hero, write_scene

TOKENS, HAZARDS, WIDTH, ATTACKS = 3000, 10_000, 150, 2000

# Reading a pixel back makes the browser finish the frame.
FRAME = """(() => {
  const { board } = state;
  [board.zoom, board.focus] = [%d, [75, 75]];
  const times = Array.from({ length: 15 }, () => {
    const start = performance.now();
    board.paint();
    board.canvas.getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[7];
})()"""


def large_table(folder):
    chance = random.Random(1)

    def cell():
        return [chance.randrange(WIDTH), chance.randrange(2, WIDTH)]

    kinds = (chance.choice(["trap", "fire", "rubble"]) for _ in range(HAZARDS))
    areas = "".join(f'[[areas]]\nhazard = "{kind}"\ncells = {cell()}\n' for kind in kinds)
    (folder / "hazards.toml").write_text(f'map = "Crypt"\n{areas}', "utf-8")
    rats = {f"Rat {number}": foe(cell()) for number in range(TOKENS)}
    scene = write_scene(folder, {"Mara": hero([0, 0]), "Ogre": foe([1, 0], hp=10**6), **rats})
    return scene | {"encounters": ["hazards.toml"]}


async def main(folder):
    async with daemon_with(folder, large_table(folder)) as desk, async_playwright() as playwright:
        await until(lambda: desk.table.joined)
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        console = Console(await browser.new_page(viewport={"width": 1440, "height": 860}))
        start = time.perf_counter()
        await console.open(link_to(desk))
        print(f"opening the page: {time.perf_counter() - start:.1f} s")
        for zoom in (5, 32, 60):
            print(f"a frame at {zoom} pixels to a cell: {await console.read(FRAME % zoom):.0f} ms")
        await browser.close()
        for _ in range(ATTACKS):
            desk.do("attack Ogre", actor="Mara")
        start = time.perf_counter()
        Library({"t": desk.table.journal.path}, "en").excerpt().exported("gm", "html")
        print(f"exporting {ATTACKS} attacks as HTML: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    start_logging(quiet=True)
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
