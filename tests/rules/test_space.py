"""Height, walls, footprints, the map's scale, and riders."""

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.rules.model.board import Map, Wall
from gridwarden.rules.model.events import MapSeen, Move, TokensMoved
from gridwarden.rules.model.grid import Grid
from gridwarden.rules.model.sight import _crosses, blocks
from tests.harness import Scene
from tests.rules.cast import foe, hero

FLANKING = 'extends = "dnd5e"\n[settings]\nflanking = "opposite"'
WALL = [[3, -5, 3, 5]]


def rescale(scene, units):
    map = scene.table.game.maps["map"]
    scene.table.report(MapSeen(evolve(map, grid=evolve(map.grid, units=units))))


@pytest.mark.parametrize(
    ("height", "size", "reaches"), [(60, 1, False), (10, 1, False), (5, 1, True), (10, 2, True)]
)
def test_c1_a_fist_reaches_only_so_high(tmp_path, height, size, reaches):
    tokens = {"Mara": hero() | {"size": size}, "Bat": foe(size, 0, keys={"elevation": height})}
    Scene(tmp_path, tokens=tokens).do("attack Bat", actor="Mara", refused=not reaches)


@pytest.mark.parametrize("flier", ["Orc", "Tork", None])
def test_c1_nobody_flanks_across_a_height(tmp_path, flier):
    tokens = {"Mara": hero(), "Orc": foe(1, 0), "Tork": hero(2, 0)}
    if flier:
        tokens[flier]["elevation"] = 60
    said = Scene(tmp_path, house_rules=FLANKING, tokens=tokens).do("attack Orc", actor="Mara")
    assert ("flanking" in said) == (flier is None)


def fly(scene, height, *cells):
    token = scene.board.tokens["Bat"]
    scene.board.tokens["Bat"] = evolve(token, at=(token.at, *cells)[-1], elevation=height)
    scene.table.report(TokensMoved((Move("Bat", (token.at, *cells), id="flight", elevation=height),)))


@pytest.mark.parametrize(
    ("start", "leave", "provokes"),
    [
        (60, lambda scene: scene.board.drag("Bat", [(5, 0)]), False),
        (0, lambda scene: fly(scene, 30), True),
        (0, lambda scene: fly(scene, 30, (1, 1)), True),
        (0, lambda scene: fly(scene, 5), False),
        (60, lambda scene: fly(scene, 0, (5, 0)), False),
        (0, lambda scene: scene.do("set Bat elevation=30"), True),
        (0, lambda scene: scene.board.edit(evolve(scene.board.tokens["Bat"], elevation=30)), True),
    ],
)
def test_c1_only_leaving_reach_provokes_and_upwards_counts(tmp_path, start, leave, provokes):
    tokens = {"Mara": hero(), "Bat": foe(keys={"elevation": start})}
    scene = Scene(tmp_path, ruleset="dnd5e", order=["Bat", "Mara"], tokens=tokens)
    leave(scene)
    assert len(scene.table.game.questions) == provokes


@pytest.mark.parametrize("barrier", ["walls", "doors"])
@pytest.mark.parametrize("line", ["attack Orc", "cast Orc bolt", "assassinate Orc 1"])
def test_c2_no_shot_or_spell_passes_a_wall_unless_the_gm_forces_it(tmp_path, barrier, line):
    tokens = {"Mara": hero(weapon="ranged", magic_skill=1), "Orc": foe(6, 0)}
    scene = Scene(tmp_path, tokens=tokens, **{barrier: WALL})
    assert "A wall is in the way" in scene.do(line, actor="Mara", refused=True)
    scene.do(f"force {line}", actor="Mara")


@pytest.mark.parametrize("wall", [[4, -3, 4, 5], [4, 1, 4, 5]])
def test_c3_a_pushed_creature_stops_when_its_edge_meets_a_wall(tmp_path, wall):
    scene = Scene(
        tmp_path, ruleset="dnd5e", walls=[wall], tokens={"Ada": hero(), "Ogre": foe(keys={"size": 2})}
    )
    scene.do("shove Ogre feet=20", actor="Ada")
    assert scene.token("Ogre").at == (2, 0)


@pytest.mark.parametrize(("units", "cells"), [(5, 2), (10, 1), (2.5, 4), (1.5, 2), (3, 1), (1, 2)])
def test_c4_lengths_follow_the_scale_of_the_map(tmp_path, units, cells):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": hero(), "Orc": foe()})
    rescale(scene, units)
    scene.do("shove Orc feet=10", actor="Ada")
    assert scene.token("Orc").at == (1 + cells, 0)


@pytest.mark.parametrize(("units", "feet", "metres"), [(5, 4, 4), (1.5, 4, 4), (10, 2, 2), (1, 4, 6)])
def test_c4_twenty_feet_and_six_metres(units, feet, metres):
    assert (Grid(units=units).cells_in(20), Grid(units=units).cells_in(6, metres=True)) == (feet, metres)


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("options", ["", "exempt=Horse", "exempt=Ada"])
@pytest.mark.parametrize("lead", ["Horse", "Ada"])
def test_c5_horse_and_rider_stop_together(tmp_path, size, options, lead):
    tokens = {"Horse": hero() | {"size": size}, "Ada": hero(), "Ben": hero(0, 4)}
    scene = Scene(tmp_path, ruleset="dnd5e", tokens=tokens)
    scene.do(f"trap 3,0 damage=2 stop {options}")
    scene.do("trap 6,0 damage=5")
    scene.board.drag(lead, [(8, 0)], along=[name for name in tokens if name != lead])
    stop = (3, 0) if options == "exempt=Horse" else (4 - size, 0)
    assert [scene.board.tokens[name].at for name in tokens] == [stop, stop, (8, 4)]
    assert scene.hp("Horse") + scene.hp("Ada") == 18
    scene.do("undo")
    assert [scene.board.tokens[name].at for name in tokens] == [(0, 0), (0, 0), (0, 4)]


@pytest.mark.parametrize(
    ("walls", "more", "said"),
    [
        ([], {}, None),
        ([], {"Imp": foe(3, 0)}, "half cover"),
        ([], {"Imp": foe(3, 0, keys={"visible": False})}, None),
        ([[6, -5, 6, 0.6]], {}, "half cover"),
        (WALL, {}, "total cover"),
    ],
)
def test_an_attacker_hears_of_cover(tmp_path, walls, more, said):
    scene = Scene(tmp_path, ruleset="dnd5e", walls=walls, tokens={"Ada": hero(), "Orc": foe(6, 0), **more})
    heard = scene.types("Alice", "attack Orc ranged")
    assert said in heard if said else "cover" not in heard


def test_cover_counts_against_a_trap(tmp_path):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": hero(save_dex=0)})
    scene.do("condition Ada three-quarters cover")
    scene.do("trap 1,0 damage=4 save=dex cl=15")
    scene.do("trap 2,0 damage=4 attack=14")
    scene.dice.script([10])
    scene.board.drag("Ada", [(2, 0)])
    assert scene.hp("Ada") == 8


@pytest.mark.parametrize(
    ("orc", "hampered"), [({}, True), ({"conditions": ["stunned"]}, False), ({"visible": False}, False)]
)
def test_e2_a_shot_beside_an_enemy_has_disadvantage(tmp_path, orc, hampered):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": hero(), "Orc": foe(keys=orc), "Imp": foe(0, 8)})
    assert ("isadvantage" in scene.types("Alice", "attack Imp ranged")) == hampered


def test_e8_an_exact_name_wins(tmp_path):
    scene = Scene(tmp_path, tokens={"A": foe(keys={"name": "Йети"}), "B": foe(3, 0, keys={"name": "Иети"})})
    scene.do("damage йети 2")
    scene.do("damage Иети 3")
    assert (scene.hp("A"), scene.hp("B")) == (8, 7)


POINTS = st.tuples(*[st.one_of(st.integers(-14, 14), st.floats(-200, 200))] * 2)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.builds(Wall, POINTS, POINTS), max_size=6), POINTS, POINTS)
def test_the_index_misses_no_wall(walls, start, end):
    expected = any(_crosses(start, end, wall) for wall in walls)
    assert blocks(Map("m", "m", walls=tuple(walls)), start, end, sight=True) == expected


@pytest.mark.parametrize("visible", [True, False])
def test_fear_gives_away_no_hidden_source(tmp_path, visible):
    scene = Scene(
        tmp_path, ruleset="dnd5e", tokens={"Ada": hero(), "Ghost": foe(6, 0, keys={"visible": visible})}
    )
    scene.do("condition Ada frightened with=Ghost")
    scene.types("Alice", "move 2,0")
    assert scene.token("Ada").at == ((0, 0) if visible else (2, 0))


@pytest.mark.parametrize("visible", [True, False])
def test_arriving_steps_aside_for_no_hidden_token(tmp_path, visible):
    scene = Scene(tmp_path, tokens={"Ada": hero(), "Spy": foe(9, 9, keys={"visible": visible})})
    scene.do("trap 1,0 teleport=9,9")
    scene.board.drag("Ada", [(1, 0)])
    assert (scene.token("Ada").at == (9, 9)) != visible
