"""Stairs, an ambush and a summoning on every adapter, and their undo."""

import pytest

from gridwarden.adapters.maptool.macro.session import DEED_STEPS
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.ruling import Corrected
from tests.contract.stage import Piece
from tests.contract.test_conditions import do
from tests.contract.test_contract import mara, orc
from tests.harness import until


@pytest.fixture
async def dungeon(play, kind):
    wolf = Piece("Wolf", (7, 7), {"hp": 9}, map="B", visible=False)
    stage, desk = await play(mara((0, 0)), orc(at=(9, 9), visible=False), wolf)
    if kind == "maptool-macro":
        stage.table.abilities = {"steps": list(DEED_STEPS.values())}
        await as_the_table_has_it(stage, desk)
    return stage, desk


def standing(desk):
    game = desk.table.game
    return sorted(
        (each.name, game.maps[each.map].name, each.at, each.visible, each.stats["hp"])
        for each in game.tokens.values()
    )


async def as_the_table_has_it(stage, desk):
    """Has the whole table read afresh, which would undo in our record whatever has not landed."""
    await do(stage, desk)
    reports, report = [], desk.table._table_seen
    desk.table._table_seen = lambda table: (reports.append(table), report(table))
    desk.table.adapter.relearn(desk.table.config.vocabulary())
    await do(stage, desk)
    await until(lambda: any(isinstance(each, TableSeen) for each in reports))
    assert not any(isinstance(each.cause, Corrected) for each in desk.rulings())
    return standing(desk)


async def test_a_whole_chain_lands_and_is_taken_back(dungeon):
    stage, desk = dungeon
    before = standing(desk)
    await do(
        stage, desk, "trap 2,0 map=A reveals=Orc spawns=Wolf effect=2,0..3,0 teleport=4,4 teleport_map=B"
    )
    await do(stage, desk, "trap 4,4 map=B damage=3")
    await stage.drag("Mara", (5, 0))
    await until(lambda: len(desk.table.game.tokens) == 4)
    hero, foe, wolf = before
    assert await as_the_table_has_it(stage, desk) == [
        ("Mara", "B", (4, 4), True, hero[4] - 3),
        ("Orc", "A", (9, 9), True, foe[4]),
        ("Wolf", "A", (2, 0), True, 9),
        wolf,
    ]
    await do(stage, desk, "undo")
    assert await as_the_table_has_it(stage, desk) == before
    await stage.drag("Mara", (1, 0))
    await until(lambda: desk.token("Mara").at == (1, 0))
