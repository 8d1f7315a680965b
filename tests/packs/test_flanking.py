"""Flanking by position, on squares and hexes, and who hears of it."""

import pytest

from gridwarden.rules.model.grid import Grid, Layout
from gridwarden.rules.model.sight import on_opposite_sides
from tests.harness import Scene

FLANKING = 'extends = "dnd5e"\n[settings]\nflanking = "opposite"\n'


def ring(grid, space):
    return grid.within(space, 1) - set(space)


@pytest.mark.parametrize(
    ("size", "attacker", "partners"),
    [
        (1, (4, 5), {(6, 5)}),
        (1, (4, 4), {(6, 6)}),
        (2, (4, 5), {(7, 5), (7, 6)}),
        (2, (4, 4), {(7, 7)}),
        (3, (4, 5), {(8, 5), (8, 6), (8, 7)}),
        (3, (4, 4), {(8, 8)}),
    ],
)
def test_on_squares_the_line_between_centres_crosses_opposite_sides(tmp_path, size, attacker, partners):
    tokens = {
        "Ogre": {"at": [5, 5], "size": size},
        "Ada": {"side": "party", "at": attacker},
        "Bo": {"side": "party", "at": [0, 0]},
    }
    scene, grid, found = Scene(tmp_path, house_rules=FLANKING, tokens=tokens), Grid(), set()
    for x, y in grid.within(grid.cover((5, 5), grid.block(size)), 2):
        scene.do(f"put Bo {x},{y}")
        if "flanking" in scene.do("attack Ogre", actor="Ada"):
            found.add((x, y))
    assert found == partners


@pytest.mark.parametrize("layout", [each for each in Layout if each is not Layout.SQUARE])
@pytest.mark.parametrize(("size", "between"), [(1, {2}), (2, {3, 4}), (3, {5}), (4, {6, 7})])
def test_on_hexes_the_hexes_between_them_are_counted(layout, size, between):
    grid = Grid(layout)
    space = grid.cover((5, 5), grid.block(size))
    around = ring(grid, space)
    for start in around:
        walk = [start]
        while len(walk) < len(around):
            walk.append(min(set(grid.neighbours(walk[-1])) & around - set(walk)))
        gaps = {gap for gap, cell in enumerate(walk[1:]) if on_opposite_sides(grid, space, [start], [cell])}
        assert gaps == between


@pytest.mark.parametrize(("either_way", "flanks"), [("true", True), ("false", False)])
def test_the_way_round_a_large_creature_is_a_setting(tmp_path, either_way, flanks):
    tokens = {
        "Ogre": {"at": [5, 5], "size": 2},
        "Ada": {"side": "party", "at": [4, 5]},
        "Bo": {"side": "party", "at": [7, 5]},
    }
    rules = f"{FLANKING}flanking_either_way = {either_way}"
    scene = Scene(tmp_path, house_rules=rules, grid="hex", tokens=tokens)
    assert ("flanking" in scene.do("attack Ogre", actor="Ada")) == flanks


def pincer(tmp_path, rules=FLANKING, **ally):
    tokens = {
        "Ada": {"side": "party", "at": [2, 5], "owner": "Alice", "stats": {"reach": 10}},
        "Orc": {"at": [5, 5], "owner": ""},
        "Bo": {"side": "party", "at": [6, 5], "owner": "Bob", **ally},
    }
    return Scene(tmp_path, house_rules=rules, tokens=tokens)


def test_the_hint_goes_to_the_attacker_as_it_arrives(tmp_path):
    scene = pincer(tmp_path)
    scene.board.drag("Ada", [(3, 5)])
    assert not scene.chat("Alice")
    scene.board.drag("Ada", [(4, 5)])
    assert scene.chat("Alice") == ["Ada flanks Orc: advantage on melee attacks."]
    assert not scene.chat("Bob")
    assert "flanking" not in scene.do("attack Orc ranged", actor="Ada")


@pytest.mark.parametrize(
    "ally", [{"visible": False, "owner": ""}, {"conditions": ["stunned"]}, {"conditions": ["blinded"]}]
)
def test_an_ally_who_is_not_in_play_or_cannot_help_does_not_flank(tmp_path, ally):
    scene = pincer(tmp_path, **ally)
    scene.board.drag("Ada", [(4, 5)])
    assert "flank" not in " ".join((*scene.chat("Alice"), scene.do("attack Orc", actor="Ada")))


@pytest.mark.parametrize(
    ("rules", "at", "flanks"),
    [('extends = "dnd5e"', (4, 5), False), (f'{FLANKING}flanking_reach = "reach_cells"', (3, 5), True)],
)
def test_it_is_off_by_default_and_may_count_reach(tmp_path, rules, at, flanks):
    scene = pincer(tmp_path, rules)
    scene.board.drag("Ada", [at])
    assert bool(scene.chat("Alice")) == flanks
