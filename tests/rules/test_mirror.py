"""What the table does by itself: drags in pieces, its own turn tracker, and changes of grid."""

import pytest
from attrs import evolve

from gridwarden.rules.model.board import Map, Order, Seat
from gridwarden.rules.model.events import MapSeen, Move, TokenSeen, TokensMoved
from gridwarden.rules.model.grid import Grid
from tests.harness import Scene
from tests.rules.cast import FAILS, foe, hero


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, tokens={"Orc": foe(0, 0)})


def segment(scene, *path, id="m1"):
    scene.table.report(TokensMoved((Move("Orc", path, id=id),)))


def test_t2_segments_and_a_repeat_are_one_roll_one_harm_and_one_log_entry(scene):
    scene.do("fire 2,0 3,0")
    scene.dice.script(FAILS)
    before = len(scene.rulings())
    segment(scene, (0, 0), (2, 0))
    segment(scene, (2, 0), (5, 0))
    segment(scene, (2, 0), (5, 0))
    assert (scene.hp("Orc"), len(scene.dice.asked), scene.token("Orc").at) == (8, 3, (5, 0))
    assert sum(bool(each.lines) for each in scene.rulings()[before:]) == 1


def test_later_segments_do_not_carry_a_stopped_token_on(scene):
    scene.do("trap 2,0 damage=1 stop")
    scene.do("fire 5,0")
    segment(scene, (0, 0), (4, 0))
    segment(scene, (4, 0), (6, 0))
    assert (scene.hp("Orc"), scene.token("Orc").at) == (9, (2, 0))
    scene.do("undo")
    assert (scene.hp("Orc"), scene.token("Orc").at, scene.table.game.questions) == (10, (0, 0), {})


def test_out_and_back_counts_but_not_its_repeat_or_a_drop_in_place(scene):
    scene.do("trap 0,0 damage=1 uses=9")
    segment(scene, (0, 0))
    assert scene.hp("Orc") == 10
    for _ in range(2):
        segment(scene, (0, 0), (2, 0), (0, 0), id="m2")
    assert scene.hp("Orc") == 9


@pytest.mark.parametrize("lead", ["Front", "Back"])
def test_in_a_column_the_first_to_reach_a_trap_springs_it(tmp_path, lead):
    scene = Scene(tmp_path, tokens={"Back": foe(0, 0), "Front": foe(1, 0)})
    scene.do("trap 3,0 damage=4")
    scene.board.drag(lead, [(6, 0)], {"Front", "Back"} - {lead})
    assert (scene.hp("Front"), scene.hp("Back")) == (6, 10)


def test_an_over_long_drag_only_warns_unless_the_gm_enforces(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe(0, 5)})
    scene.board.drag("Mara", [(6, 0)])
    assert scene.board.tokens["Mara"].at == (0, 0)
    config = scene.table.config
    scene.table.reconfigure(evolve(config, policy=evolve(config.policy, enforce=False)))
    scene.board.drag("Mara", [(6, 0)])
    assert scene.board.tokens["Mara"].at == (6, 0)
    assert "The move stands, but" in scene.chat("Alice")[-1]
    assert scene.chat("Bob") == []


def test_t14_conditions_end_on_the_right_boundary(tmp_path):
    scene = Scene(tmp_path, order=["A", "B", "C"], tokens={name: foe(n, 0) for n, name in enumerate("ABC")})
    scene.do("condition B prone until=next-turn-end")
    scene.do("condition C busy until=next-turn-start")
    scene.do("condition A prone until=next-turn-end")
    seen = []
    for _ in range(4):
        scene.do("next")
        seen.append("".join(name for name in "ABC" if scene.conditions(name)))
    assert seen == ["ABC", "A", "A", ""]


def test_stepping_back_and_on_repeats_nothing(tmp_path):
    scene = Scene(tmp_path, order=["A", "B"], tokens={"A": foe(0, 0), "B": foe(5, 5)})
    scene.do("fire 0,0")
    scene.do("condition B prone rounds=2")
    scene.do("next")
    scene.do("next", dice=FAILS)
    scene.do("dash")
    seats = (Seat("A"), Seat("B"))
    for order in (Order(seats, 1, "B"), Order(seats, 2, "A"), Order(seats[::-1], 2, "A")):
        scene.board.reorder("map", order)
    scene.do("previous")
    scene.do("next", dice=[])
    assert (scene.hp("A"), scene.conditions("B")) == (8, ["prone"])
    assert "minor actions 2" in scene.do("help")


def test_a_round_counter_that_is_reset_starts_a_new_fight(tmp_path):
    scene = Scene(tmp_path, order=["A"], tokens={"A": foe(0, 0)})
    for _ in range(4):
        scene.do("next")
    scene.do("fire 0,0")
    scene.dice.script(FAILS)
    scene.board.reorder("map", Order((Seat("A"),), 1, "A"))
    assert scene.hp("A") == 8


def test_t21_a_shifted_grid_disarms_traps_and_moves_nobody(scene):
    scene.do("trap 1,0 damage=4")
    scene.table.report(MapSeen(Map("map", "Map", Grid(frame="70px"))))
    orc = scene.board.tokens["Orc"]
    scene.table.report(TokenSeen(evolve(orc, at=(1, 0)), orc))
    assert "disarmed its 1 hazard" in scene.chat("GM")[-1]
    segment(scene, (1, 0), (2, 0), (1, 0))
    assert scene.hp("Orc") == 10
    scene.do("yes")
    segment(scene, (1, 0), (2, 0), (1, 0), id="m2")
    assert scene.hp("Orc") == 6


def test_a_hand_edit_to_zero_fells_and_one_above_wakes(scene):
    for hp, conditions in ((0, ["unconscious"]), (3, [])):
        token = scene.board.tokens["Orc"]
        scene.board.edit(evolve(token, stats={**token.stats, "hp": hp}))
        assert (scene.hp("Orc"), scene.conditions("Orc")) == (hp, conditions)


def test_watch_mode_tells_the_gm_and_changes_nothing(scene):
    config = scene.table.config
    scene.table.reconfigure(evolve(config, policy=evolve(config.policy, watch=True)))
    scene.do("trap 2,0 damage=4 stop")
    scene.do("fire 9,9")
    scene.board.drag("Orc", [(5, 0)])
    assert "Only watching" in scene.chat("GM")[-1]
    assert "Orc takes 4" in scene.chat("GM")[-1]
    shown = scene.board.tokens["Orc"]
    assert (shown.at, shown.stats["hp"], scene.hp("Orc"), scene.chat("Alice")) == ((5, 0), 10, 10, [])
    assert scene.board.drawings == {}


def test_a_drag_that_a_trap_cuts_short_is_not_too_long(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe(0, 5)})
    config = scene.table.config
    scene.table.reconfigure(evolve(config, policy=evolve(config.policy, enforce=False)))
    scene.do("trap 3,0 damage=1 stop")
    scene.board.drag("Mara", [(7, 0)])
    assert "The move stands" not in " ".join(scene.chat("Alice"))
    assert "movement 2" in scene.do("help")
