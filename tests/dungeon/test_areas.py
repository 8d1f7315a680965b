"""Shapes, durations, auras, and areas that drift and grow."""

import pytest

from gridwarden.rules.mechanics.dungeon.shifting import MAX_GROWN
from gridwarden.rules.model.events import Command
from gridwarden.rules.schema.hazard_options import PLACE_OPTIONS
from tests.dungeon.support import dungeon, piece
from tests.harness import document

TRIO = {"Ada": piece(0, 0), "Ben": piece(0, 5), "Orc": piece(5, 0, "foes")}
ROOM = [[0, 0, 4, 0], [4, 0, 4, 3], [4, 3, 0, 3], [0, 3, 0, 0]]


@pytest.fixture
def fight(tmp_path):
    return dungeon(tmp_path, tokens=TRIO, order=list(TRIO))


def drawn(scene):
    return {cell for each in scene.board.drawings.values() for cell in each.cells}


def pass_turns(scene, count):
    for _ in range(count):
        scene.do("next")


@pytest.mark.parametrize(
    ("shape", "cells"),
    [
        ("radius=1", {(x, y) for x in (1, 2, 3) for y in (1, 2, 3)}),
        ("umkreis=1,5m", {(x, y) for x in (1, 2, 3) for y in (1, 2, 3)}),
        ("line=15ft toward=3,2", {(3, 2), (4, 2), (5, 2)}),
        ("wall=3 toward=2,9", {(2, 2), (2, 3), (2, 4)}),
        ("square=10ft", {(2, 2), (3, 2), (2, 3), (3, 3)}),
        ("cone=3 toward=9,2", {(3, 2), *((x, y) for x in (4, 5) for y in (1, 2, 3))}),
    ],
)
def test_shapes(fight, shape, cells):
    fight.do(f"area 2,2 {shape}")
    assert drawn(fight) == cells


def test_a_radius_on_hexes(tmp_path):
    scene = dungeon(tmp_path, grid="hex-odd-r")
    scene.do("area 4,4 radius=2")
    assert len(drawn(scene)) == 19


def test_a_shape_flows_through_a_door_once_it_opens(tmp_path):
    scene = dungeon(tmp_path, walls=[[3, -9, 3, 2], [3, 3, 3, 9]], doors=[[3, 2, 3, 3]])
    scene.do("area 2,2 radius=1")
    scene.do("trap 1,0 opens=2,2")
    assert (3, 2) not in drawn(scene)
    scene.board.drag("Ada", [(1, 0)])
    assert (3, 2) in drawn(scene)
    scene.do("undo")
    assert (3, 2) not in drawn(scene)


def test_a_blast_rolls_once_and_leaves_nothing(fight):
    fight.do("blast 2,2 radius=3 damage=2d6 save=dex cl=10", dice=[4, 5, 15, 3, 3])
    assert [fight.hp(name) for name in TRIO] == [26, 21, 21]
    assert not fight.table.game.areas
    fight.do("undo")
    assert [fight.hp(name) for name in TRIO] == [30, 30, 30]


def test_a_delayed_blast_goes_off_and_is_gone(fight):
    fight.do("blast 5,0 damage=7 delay=1")
    pass_turns(fight, 2)
    assert fight.hp("Orc") == 30
    fight.do("next")
    assert (fight.hp("Orc"), drawn(fight)) == (23, set())


def test_appear_strikes_when_it_is_placed_or_moved_and_also_on_entering(fight):
    fight.do("area 0,0 radius=1 name=Beam on=appear damage=3")
    fight.do("adjust Beam 5,1")
    fight.do("next")
    fight.board.drag("Ben", [(4, 2)])
    assert [fight.hp(name) for name in TRIO] == [27, 27, 27]


def test_it_lasts_to_the_same_point_of_the_order(fight):
    fight.do("next")
    fight.do("area 0,5 lasts=2 on=turn-start damage=1")
    pass_turns(fight, 5)
    assert drawn(fight)
    fight.do("next")
    assert (drawn(fight), fight.hp("Ben")) == (set(), 29)
    fight.do("undo")
    assert drawn(fight)


def test_the_end_of_a_fight_and_game_time_count(fight):
    fight.do("area 1,1 lasts=10")
    fight.do("area 2,2 lasts=100")
    fight.do("end")
    assert drawn(fight) == {(2, 2)}
    fight.do("time 10 minutes")
    assert not drawn(fight)


@pytest.mark.parametrize("ruleset", ["dnd5e", "chaos", "vampire", "slowfast", "hexfield"])
def test_concentration_ties_the_area_and_its_maker(tmp_path, ruleset):
    scene = dungeon(tmp_path, ruleset=ruleset)
    scene.do("area 4,4 by=Ada concentration")
    scene.do("area 5,5 by=Ada concentration")
    assert (drawn(scene), scene.conditions("Ada")) == ({(5, 5)}, ["concentrating"])
    scene.do("clear Ada concentrating")
    assert not drawn(scene)
    scene.do("undo")
    scene.do("remove 5,5")
    assert scene.conditions("Ada") == []


def test_a_failed_concentration_save_ends_the_area_and_what_it_gave(fight):
    fight.do("area 5,0 by=Ada concentration inside=blinded")
    fight.do("damage Ada 4", dice=[2])
    assert (drawn(fight), fight.conditions("Orc")) == (set(), [])
    fight.do("undo")
    assert (drawn(fight), fight.conditions("Orc")) == ({(5, 0)}, ["blinded"])


def test_an_aura_follows_and_spares_its_bearer(fight):
    fight.do("area follows=Ada radius=1 inside=frightened")
    fight.board.drag("Ada", [(4, 0)])
    assert (5, 0) in drawn(fight)
    assert (fight.conditions("Ada"), fight.conditions("Orc")) == ([], ["frightened"])
    number = fight.rulings()[-1].number
    fight.do(f"undo {number}")
    assert ((5, 0) in drawn(fight), fight.conditions("Orc")) == (False, [])


def test_an_aura_that_strikes_on_appearing_sweeps_its_way(fight):
    fight.do("area follows=Ada radius=1 on=appear damage=3")
    fight.board.drag("Ada", [(0, 1), (9, 1)])
    assert [fight.hp(name) for name in TRIO] == [30, 30, 27]


def test_the_aura_of_a_hidden_token_is_not_drawn(tmp_path):
    scene = dungeon(tmp_path, tokens={"Ada": piece(0, 0), "Imp": piece(5, 5, "foes", visible=False)})
    scene.do("area follows=Imp")
    assert not drawn(scene)
    scene.do("trap 1,0 reveals=Imp")
    scene.board.drag("Ada", [(1, 0)])
    assert len(drawn(scene)) == 9


def test_inside_ends_only_its_own_cause_and_respects_the_gm(fight):
    fight.do("area 1,0..3,0 inside=blinded")
    fight.board.drag("Ada", [(1, 0)])
    fight.do("clear Ada blinded")
    fight.board.drag("Ada", [(2, 0)])
    assert fight.conditions("Ada") == []
    fight.do("condition Ben blinded")
    fight.do("next")
    fight.board.drag("Ben", [(3, 0), (4, 1)])
    assert fight.conditions("Ben") == ["blinded"]


def test_a_condition_that_holds_ends_the_move(fight):
    fight.do("area 2,0 inside=restrained")
    fight.board.drag("Ada", [(4, 0)])
    assert (fight.board.tokens["Ada"].at, fight.conditions("Ada")) == ((2, 0), ["restrained"])


def test_a_fire_grows_up_to_the_walls(tmp_path):
    scene = dungeon(tmp_path, walls=ROOM, order=["Ada", "Orc"])
    scene.do("fire 3,2 grows=1")
    pass_turns(scene, 2)
    assert len(drawn(scene)) == 4
    scene.do("undo")
    assert len(drawn(scene)) == 1
    pass_turns(scene, 9)
    assert drawn(scene) == {(x, y) for x in range(4) for y in range(3)}


def test_a_fire_in_the_open_has_a_limit(fight):
    fight.do("area 90,90 grows=20")
    pass_turns(fight, 5)
    assert f"limit is {MAX_GROWN}" in fight.do("next")
    size = len(drawn(fight))
    pass_turns(fight, 3)
    assert len(drawn(fight)) == size <= MAX_GROWN


def test_a_cloud_drifts_until_a_wall(tmp_path):
    scene = dungeon(tmp_path, walls=[[6, -9, 6, 9]], order=["Ada", "Orc"])
    scene.do("area 2,2 radius=1 drifts=2,0")
    pass_turns(scene, 6)
    assert drawn(scene) == {(x, y) for x in (4, 5) for y in (1, 2, 3)}


def test_a_hazard_with_a_seat_does_its_deeds_with_nobody_in_it(fight):
    fight.do("area 9,9 initiative=-5 spawns=Orc")
    pass_turns(fight, 3)
    assert len(fight.board.tokens) == 4


def test_each_option_has_a_german_name_that_a_command_understands(fight):
    same_in_german, words = {"name", "initiative"}, fight.table.pack.words
    for name in sorted(set(PLACE_OPTIONS) - same_in_german):
        answers = [fight.table.command(Command(f"area 1,1 {key}=?")) for key in (name, words[name].de[0])]
        assert answers[0].reply == answers[1].reply, name


def test_an_encounter_takes_the_options_in_either_language(tmp_path):
    entries = [
        {"gefahr": "fläche", "von": "Ada", "folgt": "Orc", "umkreis": "10ft", "darin": "blind"},
        {"cells": "1,0", "opens": [2, 2], "arms": ["Blade"]},
        {"hazard": "area", "name": "Blade", "cells": "5,5", "armed": False},
        {"cells": "7,7", "reveals": "Nobody"},
    ]
    (tmp_path / "e.toml").write_text(document({"map": "Map", "areas": entries}), "utf-8")
    scene = dungeon(tmp_path, encounters=["e.toml"], doors=[[3, 2, 3, 3]])
    assert "Nobody" in " ".join(scene.chat("GM"))
    assert len(drawn(scene)) == 25
    scene.board.drag("Ada", [(1, 0)])
    assert (5, 5) in drawn(scene)


HOUSE = """
format = 2
extends = "dnd5e"

[hazards.rune]
secret = true
uses = 1
opens = "2,2"
teleport = [7, 7]

[actions.conjure]
takes = { at = "cell" }
steps = '''
cloud = place(area, radius='5ft', inside=blinded, lasts=2, concentration=true, name='Mist')
move_area(cloud, cell(9, 9))
wolf = spawn('Orc')
slide(wolf, 0, 2)
lock_door(cell(2, 2))
teleport(actor, cell(0, 4))
place(blast, damage=3, at=cell(9, 9))
'''
"""


def test_house_rules_have_the_options_and_a_step_for_each(tmp_path):
    scene = dungeon(tmp_path, house_rules=HOUSE, doors=[[3, 2, 3, 3]])
    scene.do("rune 1,0")
    scene.do("move 1,0", actor="Ada")
    assert scene.token("Ada").at == (7, 7)
    scene.do("conjure 4,4", actor="Ada")
    assert (scene.token("Ada").at, scene.token("Orc #2").at) == ((0, 4), (4, 6))
    assert (scene.conditions("Orc"), scene.hp("Orc")) == (["blinded"], 27)
    assert scene.board.maps["map"].walls[0].locked


def test_a_released_house_rule_keeps_its_own_blast_and_use(tmp_path):
    rules = """
extends = "dnd5e"
[hazards.area]
damage = 2
[actions.blast]
takes = { kegel = "number" }
steps = "damage(actor, kegel)"
[actions.use]
steps = "damage(actor, 1)"
"""
    scene = dungeon(tmp_path, house_rules=rules)
    scene.do("area 1,0")
    for line in ("blast kegel=4", "use", "move 1,0"):
        scene.do(line, actor="Ada")
    assert scene.hp("Ada") == 23
