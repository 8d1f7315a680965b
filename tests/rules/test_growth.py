"""Large maps, crowds and long campaigns get the same rulings as small ones. The benchmark has their cost."""

import random

import pytest
from attrs import evolve

from gridwarden.bridge.journal.codec import encode
from gridwarden.rules.model.board import Map, Token, Wall
from gridwarden.rules.model.effects import MapChanged, Moved, TokenChanged, inverse
from gridwarden.rules.model.events import MapSeen, Move, TokensMoved
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Grid, Layout
from gridwarden.rules.model.sight import _crosses, blocks
from tests.harness import Scene
from tests.rules.cast import foe, hero


def test_a_changed_wall_is_all_that_the_journal_gets(tmp_path):
    scene, chance = Scene(tmp_path, tokens={"Mara": hero()}), random.Random(1)
    game, journal = scene.table.game, scene.table.journal

    def point():
        return chance.uniform(0, 40), chance.uniform(0, 40)

    def wall():
        x, y = point()
        return Wall((x, y), (x + chance.uniform(-3, 3), y + chance.uniform(-3, 3)), door=True)

    (map,) = game.maps.values()
    walls = [wall() for _ in range(200)] + [Wall((-500, -500), (500, 510))]
    scene.table.report(MapSeen(evolve(map, walls=tuple(walls))))
    for _ in range(40):
        place, earlier = chance.randrange(len(walls)), game.maps[map.id]
        opened = evolve(walls[place], blocks_sight=False)
        walls[place : place + 1] = chance.choice([[], [opened], [wall()], [walls[place], wall(), wall()]])
        scene.table.report(MapSeen(evolve(map, walls=tuple(walls))))
        ruling, now = journal.entry(journal.last), game.maps[map.id]
        assert (now.walls, len(encode(ruling)) < 600) == (tuple(walls), True)
        for start in (point() for _ in range(20)):
            end = start[0] + 3, start[1] - 2
            crossed = any(each.blocks_sight and _crosses(start, end, each) for each in walls)
            assert blocks(now, start, end, sight=True) == crossed
        copy = Game(game.as_effects())
        for effect in reversed(ruling.effects if now != earlier else ()):
            copy.apply(inverse(effect))
        assert copy.maps[map.id] == earlier
    assert journal.rebuild().maps == game.maps


@pytest.mark.parametrize("layout", Layout)
def test_no_token_within_a_radius_is_overlooked(layout):
    grid, chance = Grid(layout), random.Random(2)
    game = Game([MapChanged("m", None, Map("m", "m", grid))])

    def cell():
        return chance.randint(-20, 20), chance.randint(-20, 20)

    for id in map(str, range(60)):
        game.apply(TokenChanged(id, None, Token(id, id, "m", cell(), grid.block(chance.randint(1, 6)))))
    for token in game.tokens_on("m"):
        game.apply(Moved(token.id, token.at, cell()))
        centre, radius = cell(), chance.randint(0, 9)

        def within(tokens, centre=centre, radius=radius):
            return [each for each in tokens if grid.gap(game.cells(each), [centre]) <= radius]

        assert within(game.tokens_near("m", [centre], radius)) == within(game.tokens_on("m"))
        assert grid.within([centre], radius) == grid.within(grid.within([centre], min(radius, 1)), radius - 1)


def test_a_long_reach_provokes_from_afar(tmp_path):
    tokens = {"Mara": hero(0, 0), "Kraken": foe(20, 0, reach=100), "Orc": foe(3, 0)}
    scene = Scene(tmp_path, ruleset="dnd5e", order=list(tokens), tokens=tokens)
    scene.board.drag("Mara", [(-1, 0)])
    assert [each.task.actor for each in scene.table.game.questions.values()] == ["Kraken"]


def test_a_reach_that_hangs_on_a_condition_is_worked_out_for_each_creature(tmp_path):
    rules = 'format = 2\nextends = "dnd5e"\n[settings]\nreach_cells = "if(actor is poisoned, 20, 1)"\n'
    tokens = {"Mara": hero(0, 0), "Kraken": foe(20, 0), "Orc": foe(3, 0)}
    scene = Scene(tmp_path, house_rules=rules, order=list(tokens), tokens=tokens)
    scene.do("condition Kraken poisoned")
    scene.board.drag("Mara", [(-1, 0)])
    assert [each.task.actor for each in scene.table.game.questions.values()] == ["Kraken"]


def test_every_token_of_a_large_drag_is_ruled(tmp_path):
    rows = range(0, 360, 3)
    tokens = {f"H{y}": hero(0, y) for y in rows} | {f"F{y}": foe(1, y) for y in rows}
    scene = Scene(tmp_path, ruleset="dnd5e", order=list(tokens), tokens=tokens)
    config = scene.table.config
    scene.table.reconfigure(evolve(config, policy=evolve(config.policy, enforce=False)))
    scene.table.report(TokensMoved(tuple(Move(f"H{y}", ((0, y), (-3, y))) for y in rows)))
    assert len(scene.table.game.questions) == len(rows)
    assert "Not ruled" not in " ".join(scene.chat("GM"))


def test_a_ruling_from_long_ago_is_asked_about_and_given_back_by_its_difference(tmp_path, monkeypatch):
    monkeypatch.setattr("gridwarden.rules.reconcile.recount.REACH", 4)
    scene = Scene(tmp_path, tokens={"Orc": foe(hp=20, hp_max=20)})
    numbers = []
    for line in (
        "damage Orc 5",
        "damage Orc 4",
        "heal Orc 1",
        "damage Orc 2",
        "damage Orc 1",
        "damage Orc 3",
    ):
        scene.do(line)
        numbers.append(scene.table.journal.last)
    assert "force" in scene.do(f"amend {numbers[0]} amount=1", refused=True)
    assert ("Take it back?" in scene.do(f"undo {numbers[0]}"), scene.hp("Orc")) == (True, 6)
    scene.do("yes")
    assert scene.hp("Orc") == 11
    scene.do(f"force undo {numbers[-1]}")
    assert scene.hp("Orc") == 14
    scene.do(f"force amend {numbers[1]} amount=1")
    assert scene.hp("Orc") == 17
