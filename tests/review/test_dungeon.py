"""The replay shows what hazards did to the dungeon, and the players' copy nothing that was still to come."""

import json

import pytest

from tests.review.evening import FORMATS, foe, hero


@pytest.fixture
def evening(play):
    tokens = {"Mara": hero([0, 0]), "Spy": foe([6, 6], visible=False), "Wolf": foe([9, 9], visible=False)}
    game = play(tokens, doors=[[3, 2, 3, 3]], maps={"Cellar": {}})
    game.board.gm_map = lambda: "map"
    game.do("trap 2,0 teleport=20,0 opens=2,2 reveals=Spy spawns=Wolf")
    game.do("trap 21,0 push=0,2")
    game.do("area 22,2 teleport=1,1 teleport_map=Cellar")
    game.do('trap 7,7 text="Unheard words"')
    game.do("fire 30,30 grows=1")
    game.board.drag("Mara", [(5, 0)])
    game.board.drag("Mara", [(25, 0)])
    game.do("begin Mara Spy", dice=[10, 9])
    game.board.drag("Mara", [(22, 2)])
    game.do("undo")
    return game


def shown(step, shelf):
    return [view for view in step["patch"].get(shelf, {}).values() if view]


def test_the_replay_has_doors_arrivals_and_only_the_ways_that_were_walked(evening):
    steps = evening.replay()["steps"]
    sprung, pushed, begun, *_, undone = steps[5:]
    assert [wall[-1] for view in shown(sprung, "maps") for wall in view["walls"]] == ["open"]
    assert {view["name"] for view in shown(sprung, "tokens")} == {"Mara", "Spy", "Wolf #1", "Wolf #2"}
    assert sprung["ways"] == [[(0, 0), (1, 0), (2, 0)]]
    assert pushed["ways"] == [[(20, 0), (21, 0), (21, 1), (21, 2)]]
    assert [len(view["cells"]) for view in shown(begun, "areas")] == [9]
    maps = [view["map"] for step in (pushed, steps[-2], undone) for view in shown(step, "tokens")]
    assert maps[0] == maps[2] != maps[1]


def test_the_players_copy_has_no_unsprung_hazard(evening):
    for format in FORMATS:
        assert "Unheard words" not in evening.export(format, "players")
    assert "Spy" in json.dumps(evening.replay("players"))


@pytest.mark.parametrize("silent", ['quiet tell="Heard."', "quiet damage=1"])
@pytest.mark.parametrize("loud", [0, 1])
def test_the_players_totals_count_no_silent_trap(play, silent, loud):
    game = play({"Mara": hero([0, 0])})
    game.do(f"trap 1,0 {silent}")
    game.do("trap 3,0 damage=2")
    game.board.drag("Mara", [(2 + loud, 0)])
    assert game.totals()["Mara"]["traps"] == loud + 1
    assert game.totals("players")["Mara"]["traps"] == loud


@pytest.mark.parametrize(
    ("hazard", "traps"),
    [
        ("area follows=Imp radius=1", 0),
        ("area 0,0 by=Imp concentration", 0),
        ("area 0,0 uses=2", 0),
        ("area 0,0 secret", 1),
        ("trap 0,0", 1),
    ],
)
def test_only_a_trap_counts_as_one(play, hazard, traps):
    game = play({"Mara": hero([0, 0]), "Imp": foe([1, 0])})
    game.do("order Imp Mara")
    game.do(f"{hazard} on=turn-start damage=2")
    game.do("next")
    for audience in ("gm", "players"):
        mara = game.totals(audience)["Mara"]
        assert (mara["damage_taken"], mara["traps"]) == (2, traps)
        told = [each["text"] for each in game.data(audience)["highlights"] if each["kind"] == "trap"]
        assert len(told) == traps and not any("turn" in each for each in told)


@pytest.mark.parametrize(("hurt", "wolves"), [(False, ["Wolf"]), (True, ["Wolf", "Wolf #1"])])
def test_a_summoning_that_was_taken_back_leaves_no_second_row_of_one_name(play, hurt, wolves):
    game = play({"Mara": hero([0, 0]), "Wolf": foe([9, 9], visible=False)})
    game.do("order Mara")
    game.do("trap 1,0 spawns=Wolf")
    game.board.drag("Mara", [(1, 0)])
    summoning = game.table.journal.last
    if hurt:
        game.do('damage "Wolf #1" 1')
    game.do(f"force undo {summoning}")
    game.do("damage Wolf 6")
    assert sorted(each["name"] for each in game.data()["totals"]) == ["Mara", *wolves]


def test_two_rows_of_one_name_are_numbered(play):
    game = play({"Mara": hero([0, 0]), "Wolf": foe([1, 0]), "Ogre": foe([2, 0])})
    game.do("damage Wolf Ogre 1")
    game.edit("Wolf", name_concealed=True)
    game.edit("Ogre", name_concealed=True)
    assert all("someone (2)" in game.export(format, "players") for format in ("html", "md"))


@pytest.mark.parametrize(("face", "traps"), [(1, 1), (99, 0)])
def test_a_trap_with_a_chance_counts_if_it_goes_off(play, face, traps):
    game = play({"Mara": hero([0, 0])})
    game.do("trap 1,0 damage=2 chance=50")
    game.do("Mara: move 2,0", dice=[face])
    assert game.totals()["Mara"]["traps"] == traps
