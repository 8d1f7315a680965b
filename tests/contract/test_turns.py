"""Turn order on every adapter: the table's own tracker against each turn's start and end."""

from tests.contract.stage import Piece
from tests.contract.test_contract import SHEET, heard, settled
from tests.harness import until

COUNTING = """
extends = "chaos"
[stats]
starts = {}
ends = {}
[triggers.count-start]
on = "turn-start"
steps = "set(actor, starts, actor.starts + 1)"
[triggers.count-end]
on = "turn-end"
steps = "set(actor, ends, actor.ends + 1)"
"""


def piece(name, row, **keys):
    return Piece(name, (0, row * 2), SHEET | {"starts": 0, "ends": 0}, **keys)


async def fight(play, tmp_path, *more, rules=""):
    """Ada, Ben and the orc, in this order and on Ada's turn."""
    (tmp_path / "counting.toml").write_text(COUNTING + rules, "utf-8")
    pieces = piece("Ada", 0, owner="Alice"), piece("Ben", 1, owner="Bob"), piece("Orc", 2)
    stage, desk = await play(*pieces, *more, ruleset="counting.toml")
    desk.do("begin Ada Ben Orc", map="A", dice=[15, 10, 5])
    await until(stage.order, (["Ada", "Ben", "Orc"], "Ada"))
    return stage, desk


def turns(desk, *names):
    """How many turns of each have started and ended."""
    return [(desk.token(name).stats["starts"], desk.token(name).stats["ends"]) for name in names]


async def stepped(stage, desk, steps=1):
    await settled(stage, desk)
    last = desk.table.journal.last
    await stage.next_turn(steps)
    await until(lambda: desk.table.journal.last > last)
    await settled(stage, desk)


async def test_a_tracker_that_jumps_over_a_caster_ends_its_spell_on_time(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    await stepped(stage, desk)
    desk.do("condition Orc prone rounds=1")
    await stepped(stage, desk, 2)
    assert await stage.conditions("Orc") == {"prone"}
    await stepped(stage, desk, 2)
    assert await stage.conditions("Orc") == set()
    assert turns(desk, "Ada", "Ben", "Orc") == [(2, 2), (2, 2), (2, 1)]


async def test_a_token_with_two_seats_has_two_turns(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    desk.do("join Orc initiative=12", map="A")
    await until(stage.order, (["Ada", "Orc", "Ben", "Orc"], "Ada"))
    await stepped(stage, desk)
    desk.do("next", map="A")
    desk.do("next", map="A")
    await stepped(stage, desk)
    assert await stage.order() == (["Ada", "Orc", "Ben", "Orc"], "Ada")
    assert turns(desk, "Ada", "Ben", "Orc") == [(2, 1), (1, 1), (2, 2)]
    await stepped(stage, desk, 3)
    assert turns(desk, "Ada", "Ben", "Orc") == [(2, 2), (2, 2), (4, 3)]


async def test_a_new_order_costs_nobody_a_turn(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    desk.do("order Ben Orc Ada", map="A")
    assert "Round 1: Ben's turn" in desk.do("next", map="A")
    await until(stage.order, (["Ben", "Orc", "Ada"], "Ben"))
    await stepped(stage, desk)
    assert "Round 2: Ben's turn" in desk.do("next", map="A")
    assert turns(desk, "Ada", "Ben", "Orc") == [(1, 1), (2, 1), (1, 1)]


async def test_a_spell_ends_at_the_place_of_a_caster_who_has_left(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    await stepped(stage, desk)
    desk.do("condition Orc prone rounds=1")
    desk.do("withdraw Ben")
    await until(stage.order, (["Ada", "Orc"], "Orc"))
    await stepped(stage, desk)
    assert await stage.conditions("Orc") == {"prone"}
    await stepped(stage, desk)
    assert await stage.conditions("Orc") == set()


async def test_a_player_delays_and_is_told_when_they_are_next(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    await stage.type("Alice", "delay after Ben")
    await until(stage.order, (["Ben", "Ada", "Orc"], "Ben"))
    await stepped(stage, desk)
    assert turns(desk, "Ada", "Ben") == [(1, 0), (1, 1)]
    await stepped(stage, desk)
    assert turns(desk, "Ada", "Orc") == [(1, 1), (1, 0)]
    assert "Ada, you are next" in await heard(stage, "Alice")
    assert "Ada, you are next" not in await heard(stage, "Bob")


async def test_the_tracker_is_moved_on_past_the_defeated(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    desk.do("rule skip-defeated auto")
    desk.do("condition Ben dead")
    await stepped(stage, desk)
    await until(stage.order, (["Ada", "Ben", "Orc"], "Orc"))
    assert turns(desk, "Ben", "Orc") == [(1, 1), (1, 0)]


async def test_a_fight_reaches_a_token_on_another_map(play, tmp_path):
    stage, desk = await fight(play, tmp_path, piece("Archer", 0, map="B"))
    desk.do("join Archer initiative=12", map="A")
    assert "Archer's turn" in desk.do("next")
    await stepped(stage, desk)
    assert (await stage.order())[1] == "Ben"
    await stepped(stage, desk, 2)
    assert "Round 2: Archer's turn" in desk.do("next")
    assert turns(desk, "Ada", "Archer", "Ben") == [(2, 2), (2, 1), (1, 1)]


async def test_a_hazard_goes_off_when_the_tracker_passes_its_seat(play, tmp_path):
    stage, desk = await fight(play, tmp_path)
    desk.do("trap 0,0 damage=3 uses=0 initiative=8", map="A")
    await stepped(stage, desk)
    assert await stage.stat("Ada", "hp") == 10
    await stepped(stage, desk)
    assert await stage.stat("Ada", "hp") == 7
    desk.do("undo")
    await until(stage.order, (["Ada", "Ben", "Orc"], "Ben"))
    await until(lambda: stage.stat("Ada", "hp"), 10)


async def test_a_creature_that_flees_as_its_turn_ends_leaves_the_tracker_once(play, tmp_path):
    rules = '[triggers.flees]\non = "turn-end"\nwhen = "actor is prone"\nsteps = "withdraw(actor)"'
    stage, desk = await fight(play, tmp_path, rules=rules)
    desk.do("condition Ada prone")
    await stepped(stage, desk)
    await until(stage.order, (["Ben", "Orc"], "Ben"))
    assert (await heard(stage, "Bob")).count("Ada leaves the fight") == 1


async def test_while_all_sleep_the_tracker_goes_on_by_one_round(play, tmp_path):
    rules = '[triggers.sleeps]\non = "turn-start"\nwhen = "actor is prone"\nsteps = "end_turn()"'
    stage, desk = await fight(play, tmp_path, rules=rules)
    desk.do("condition all prone", map="A")
    await stepped(stage, desk)
    await until(stage.order, (["Ada", "Ben", "Orc"], "Ada"))
    assert turns(desk, "Ada", "Ben", "Orc") == [(2, 1), (1, 1), (1, 1)]
