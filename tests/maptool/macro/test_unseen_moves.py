"""Moves that MapTool does not announce, or that leave a token just as it was."""

import pytest

from tests.contract.test_contract import harms, heard, mara, orc
from tests.maptool.macro.standin import SIZE

TICK = {"kind": "tick"}


def revert(token):
    """Revert Last Move, for which MapTool calls no macro."""
    token["cell"], token["path"] = (token["path"][0]["x"], token["path"][0]["y"]), []


async def test_revert_last_move_takes_the_ruling_back(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop", map="A")
    await stage.drag("Orc", (6, 0))
    revert(stage.tokens["Orc"])
    await stage.call(TICK)
    assert (await stage.stat("Orc", "hp"), desk.hp("Orc"), desk.token("Orc").at) == (10, 10, (0, 0))


@pytest.mark.parametrize("seconds", [2, 60])
async def test_a_revert_springs_nothing_where_the_drag_began(play, seconds):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 uses=0", map="A")
    await stage.drag("Orc", (3, 0))
    await stage.drag("Orc", (6, 0))
    revert(stage.tokens["Orc"])
    stage.clock.now += seconds
    await stage.type("GM", "areas")
    assert (await stage.stat("Orc", "hp"), desk.token("Orc").at) == (6, (3, 0))


@pytest.mark.parametrize(("seconds", "hp"), [(2, 9), (60, 5)])
async def test_a_drag_after_an_unseen_revert_is_ruled_on_its_own_path(play, seconds, hp):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4", map="A")
    desk.do("trap 0,2 damage=1 stop", map="A")
    await stage.drag("Orc", (6, 0))
    revert(stage.tokens["Orc"])
    stage.clock.now += seconds
    await stage.drag("Orc", (0, 4))
    assert (await stage.stat("Orc", "hp"), await stage.at("Orc")) == (hp, (0, 2))


async def test_reverting_and_dragging_again_gets_nobody_past_a_trap(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4 stop", map="A")
    await stage.drag("Orc", (6, 0))
    revert(stage.tokens["Orc"])
    await stage.drag("Orc", (6, 0))
    assert (await stage.stat("Orc", "hp"), await stage.at("Orc")) == (6, (3, 0))


async def test_a_vetoed_drag_does_not_take_back_the_one_before(play):
    stage, desk = await play(orc())
    desk.do("trap 2,0 damage=4 push=-2,0", map="A")
    await stage.drag("Orc", (6, 0))
    stage.tokens["Orc"]["path"] = []
    await stage.type("GM", "areas")
    assert (await stage.stat("Orc", "hp"), desk.token("Orc").at) == (6, (0, 0))


async def test_a_group_that_a_macro_moved_unseen_is_ruled_from_where_it_set_out(play):
    stage, desk = await play(orc(), mara())
    desk.do("trap 10,2 10,7 damage=4 uses=0", map="A")
    stage.tokens["Orc"]["cell"], stage.tokens["Mara"]["cell"] = (10, 0), (10, 5)
    await stage.drag("Orc", (10, 3), along=("Mara",))
    assert (harms(desk), desk.table.game.questions) == ([4, 4], {})


async def test_two_drags_between_looks_are_still_a_guess(play):
    stage, desk = await play(orc())
    desk.do("trap 2,0 damage=4", map="A")
    drops = [stage.table.drop(stage.tokens["Orc"], [(x + n, 0) for n in range(4)]) for x in (0, 3)]
    for drop in drops:
        await stage.call(drop)
    assert (harms(desk), len(desk.table.game.questions)) == ([], 1)


async def test_a_drag_that_crossed_our_stop_is_still_a_guess(play):
    stage, desk = await play(orc())
    desk.do("trap 1,0 stop", map="A")
    desk.do("trap 2,0 damage=4", map="A")
    await stage.drag("Orc", (4, 0))
    await stage.call(stage.table.drop(stage.tokens["Orc"], [(4, 0), (5, 0)]))
    assert (harms(desk), len(desk.table.game.questions)) == ([], 1)


@pytest.mark.parametrize("hazard", ["trap 6,0 damage=4", "fire 6,0"])
@pytest.mark.parametrize("how", ["drag", "teleport"])
async def test_a_hazard_from_the_console_spares_a_token_that_may_have_been_there_first(play, how, hazard):
    stage, desk = await play(orc("Ghost", visible=False))
    await getattr(stage, how)("Ghost", (6, 0))
    desk.do(hazard, map="A")
    await stage.type("GM", "areas")
    assert (harms(desk), desk.token("Ghost").at) == ([], (6, 0))
    assert "which came first" in await heard(stage, "GM")
    assert "Ghost" not in await heard(stage, "Alice")


async def test_a_trap_that_was_there_at_the_last_look_springs_on_a_token_found_late(play):
    stage, desk = await play(orc())
    await stage.type("GM", "trap 6,0 damage=4")
    await stage.teleport("Orc", (6, 0))
    await stage.type("GM", "areas")
    assert harms(desk) == [4]


async def test_a_round_trip_is_ruled_each_time_but_not_for_each_announcement(play):
    stage, desk = await play(orc())
    desk.do("trap 2,0 damage=1 uses=0", map="A")
    for times in (1, 2, 3):
        drop = stage.table.drop(stage.tokens["Orc"], [(0, 0), (1, 0), (2, 0), (1, 0), (0, 0)])
        await stage.call(drop)
        await stage.call(drop)
        stage.clock.now += 6
        await stage.type("GM", "areas")
        assert harms(desk) == [1] * times


async def test_a_round_trip_that_was_found_before_its_announcement_is_ruled_once(play):
    stage, desk = await play(orc())
    desk.do("trap 1,0 damage=1 uses=0", map="A")
    await stage.drag("Orc", (0, 1))
    stage.clock.now += 60
    drop = stage.table.drop(stage.tokens["Orc"], [(0, 1), (1, 0), (0, 1)])
    await stage.call({"kind": "changed"})
    await stage.call(drop)
    assert harms(desk) == [1]


async def test_a_path_is_not_shifted_to_where_a_framework_put_the_token_after_its_drop(play):
    stage, desk = await play(orc())
    desk.do("trap 1,4 damage=4", map="A")
    drop = stage.table.drop(stage.tokens["Orc"], [(x, 0) for x in range(7)])
    stage.tokens["Orc"]["cell"] = (6, 4)
    await stage.call(drop | {"corner": [drop["corner"][0], drop["corner"][1] + 4 * SIZE]})
    assert (harms(desk), desk.table.game.questions, desk.token("Orc").at) == ([], {}, (6, 4))
