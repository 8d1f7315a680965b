"""A summoning and a hand of cards on every adapter, and their undo."""

from gridwarden.adapters.maptool.macro.session import DEED_STEPS
from tests.contract.stage import Piece
from tests.contract.test_conditions import do
from tests.contract.test_contract import mara, orc
from tests.contract.test_dungeon import as_the_table_has_it
from tests.harness import until


async def test_the_copy_is_its_summoner_s_on_the_table(play, kind):
    wolf = Piece("Wolf", (7, 7), {"hp": 9}, map="B", visible=False)
    stage, desk = await play(mara((0, 0), magic_skill=1, hand_cards="Wolf 1/1"), orc(), wolf)
    if kind == "maptool-macro":
        stage.table.abilities = {"steps": list(DEED_STEPS.values())}
    before = await as_the_table_has_it(stage, desk)
    game = desk.table.game
    known = set(game.tokens)
    await do(stage, desk, "begin map=A", "force Mara: summon Wolf 2,2")
    await until(lambda: len(desk.table.game.tokens) == 4)
    assert ("Wolf", "A", (2, 2), True, 9) in await as_the_table_has_it(stage, desk)
    (copy,) = (token for id, token in desk.table.game.tokens.items() if id not in known)
    assert copy.owners == desk.token("Mara").owners != frozenset()
    assert (copy.stats["summoner"], desk.token("Mara").stats["hand_cards"]) == ("Mara", "Wolf 0/1")
    assert desk.table.game.fight_of(copy).tokens[-1] == copy.id
    await do(stage, desk, "undo")
    assert await as_the_table_has_it(stage, desk) == before
    assert desk.token("Mara").stats["hand_cards"] == "Wolf 1/1"
