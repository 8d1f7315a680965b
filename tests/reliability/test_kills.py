"""`kill -9` at random moments. For a long run: python -m tests.reliability.test_kills KILLS"""

import asyncio
import random
import re
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from gridwarden.bridge.journal.store import Journal
from gridwarden.rules.model.effects import StatChanged, TokenChanged
from tests.contract.stage import Piece
from tests.harness import until
from tests.reliability.process import SHEET, Process, maptool_with

FULL = 10**12
CAST = (
    Piece("Orc", (0, 0), SHEET | {"hp": FULL, "ac": "{8 + 2}"}),
    Piece("Mara", (5, 0), SHEET, owner="Alice"),
    Piece("Wolf", (0, 5), SHEET, visible=False),
)


class Session:
    """What the GM was told, by the command line or in chat."""

    def __init__(self, stage, daemon):
        self.stage, self.daemon, self.numbers = stage, daemon, count(1000)
        self.blows, self.traps, self.counts = set(), set(), Counter()

    async def play(self):
        for number in self.numbers:
            if number % 20 == 0:
                await self.stage.type("Alice", "dodge", secret=True)
            elif number % 20 == 10:
                await self.ambush()
            elif number % 3 == 0:
                line = f"damage Orc {number}" if number % 2 else f"the orc takes {number} damage"
                await self.stage.type("GM", line, secret=True)
            elif number % 3 == 1:
                if not await self.daemon.do(f"trap 9,{number} damage=1 name=Pit{number}"):
                    return
                self.traps.add(f"Pit{number}")
            elif (answer := await self.daemon.do(f"damage Orc {number}")) and not answer["refused"]:
                self.blows.add(number)

    async def ambush(self):
        """Mara steps on a trap that copies the wolf."""
        x, y = await self.stage.at("Mara")
        if await self.daemon.do(f"trap {x},{y + 1} spawns=Wolf effect={x + 10},{y}"):
            await self.stage.drag("Mara", (x, y + 1))

    async def check(self):
        chat = "\n".join(await self.stage.chat("GM"))
        self.stage.server.received.clear()
        self.blows |= set(map(int, re.findall(r"Orc takes (\d+) damage", chat)))
        journal = Journal(self.daemon.control.folder.journal("t"), read_only=True)
        try:
            journal.verify()
            game, since = journal.rebuild(), journal.entries(after=self.counts["entries"])
            effects = [effect for entry in since for effect in entry.ruling.effects]
            self.counts["entries"] = journal.last
        finally:
            journal.close()
        dealt = [each.harm for each in effects if isinstance(each, StatChanged) and each.harm]
        assert self.blows <= set(dealt) and len(dealt) == len(set(dealt))
        assert self.traps <= {area.name for area in game.areas.values() if area.armed}
        asked = set(re.findall(r"Allow it\? Type: !answer #([\d.]+)", chat))
        assert asked <= set(game.questions)
        self.counts["copies ruled"] += sum(isinstance(e, TokenChanged) and bool(e.copy_of) for e in effects)
        self.counts["copies made"] = len(self.stage.server.zone("A").tokens) - len(CAST)
        assert self.counts["copies made"] <= self.counts["copies ruled"]
        self.counts.update(blows=len(self.blows), questions=len(asked), damage=sum(dealt))
        self.blows = set()
        return set(game.questions)

    async def make_up(self, table):
        """The GM says yes to each blow that the table lacks. Then each has landed exactly once."""
        for question in table["questions"]:
            if "journal" in question["text"]:
                # The kill may fall between a drag and its ruling, or between a ruling and its copy.
                assert re.search(" is gone|Mara: moved", question["text"]), question
                assert "HP" not in question["text"], question
                self.counts["asked about a drag or a copy"] += 1
                await self.daemon.do(f"answer #{question['id']} table")
            elif "The link broke" in question["text"]:
                self.counts["asked after a kill"] += 1
                await self.daemon.do(f"answer #{question['id']} yes")
        await until(lambda: self.stage.stat("Orc", "hp"), FULL - self.counts["damage"])


async def survive(folder, kills):
    dice, questions = random.Random(kills), set()
    async with maptool_with(*CAST) as (stage, keys):
        daemon = Process(folder, {"t": keys | {"rules": {"dodge": "ask"}}})
        session = Session(stage, daemon)
        try:
            for kill in range(kills + 1):
                await daemon.start()
                if kill % 10 == 9 and kill < kills:
                    await asyncio.sleep(dice.uniform(0.3, 1.5))  # somewhere in starting and joining
                else:
                    table = await daemon.joined()
                    assert questions <= {each["id"] for each in table["questions"]}
                    await session.make_up(table)
                    if kill == kills:
                        break
                    playing = asyncio.create_task(session.play())
                    await asyncio.sleep(dice.uniform(0.05, 0.4))
                await daemon.kill()
                await playing
                await until(lambda: not stage.server.clients)
                questions = await session.check()
        finally:
            await daemon.kill()
    return session.counts + Counter(traps=len(session.traps))


async def test_all_that_was_announced_outlives_kill_9(tmp_path):
    counts = await survive(tmp_path, 2)
    assert counts["entries"]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(dict(asyncio.run(survive(Path(scratch), int(sys.argv[1])))))
