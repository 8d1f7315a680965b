"""Each start and end of a turn happens once, whatever the tracker and the rules do."""

import random

import pytest

from tests.turns.table import Arena

ROUTED = """
[conditions.routed]
[triggers.runs-off]
on = "{}"
when = "actor is routed"
steps = "withdraw(actor)"
"""


def test_a_rewind_repeats_nothing(tmp_path):
    arena = Arena(tmp_path)
    arena.step(10)
    arena.tracker(2, 0)
    assert (arena.step(7), arena.turn) == ("Ben Orc Ada Ben Orc Ada Ben", (4, "Ben"))
    assert [arena.counts(name) for name in ("Ada", "Ben", "Orc")] == [(4, 4), (4, 3), (3, 3)]


def test_a_jump_over_rounds_passes_each_of_them(tmp_path):
    arena = Arena(tmp_path)
    arena.tracker(4, 1)
    assert [arena.counts(name) for name in ("Ada", "Ben", "Orc")] == [(4, 4), (4, 3), (3, 3)]


def test_a_slip_in_the_round_number_is_not_played_out(tmp_path):
    arena = Arena(tmp_path)
    arena.tracker(1_000_000, 0)
    assert "jumped 999999 rounds" in "".join(arena.chat("GM"))
    assert (arena.turn, arena.counts("Orc"), arena.step()) == ((1_000_000, "Ada"), (10, 10), "Ben")


def test_the_turn_ends_when_the_tracker_drops_its_seat(tmp_path):
    arena = Arena(tmp_path)
    arena.tracker(1, 0, "Ben Orc")
    assert (arena.counts("Ada"), arena.counts("Ben")) == ((1, 1), (1, 0))


@pytest.mark.parametrize("moment", ["turn-start", "turn-end"])
def test_a_creature_that_a_trigger_withdraws_leaves_once(tmp_path, moment):
    arena = Arena(tmp_path, rules=ROUTED.format(moment))
    arena.do("condition Ben routed")
    said = arena.do("next") + ("" if moment == "turn-start" else arena.do("next"))
    assert (said.count("Ben leaves the fight"), arena.order, arena.turn) == (1, "Ada Orc", (1, "Orc"))


def test_while_all_sleep_one_round_passes_at_a_time(tmp_path):
    rules = '[triggers.sleeps]\non = "turn-start"\nwhen = "actor is prone"\nsteps = "end_turn()"'
    arena = Arena(tmp_path, rules=rules)
    for name in ("Ada", "Ben", "Orc"):
        arena.do(f"condition {name} prone")
    assert "stays with Ada" in arena.do("next")
    assert arena.turn == (2, "Ada")
    arena.do("clear Orc prone")
    assert (arena.step(2), arena.turn) == ("Orc Orc", (3, "Orc"))


def test_a_hazard_may_ask_as_a_round_starts(tmp_path):
    rules = """
[texts]
spreads = "Does it spread?"
[hazards.smoke]
on = "round-start"
steps = "if ask(spreads): tell_gm(spreads)"
"""
    arena = Arena(tmp_path, rules=rules)
    arena.do("smoke 9,9")
    assert (arena.step(4), arena.turn) == ("Ben Orc Ada Ben", (2, "Ben"))


def test_a_broken_renew_changes_nothing(tmp_path):
    arena = Arena(tmp_path, rules='[initiative]\nrenew = "1 / (round - round) > 0"')
    arena.step(2)
    assert "divides by zero" in arena.do("next")
    assert (arena.order, arena.turn, arena.step()) == ("Ada Ben Orc", (2, "Ada"), "Ben")


def test_a_hazard_with_a_seat_goes_off_once_a_round_and_not_on_entering(tmp_path):
    arena = Arena(tmp_path, "", others="Ada Ben Orc")
    arena.do("begin", dice=[15, 10, 5])
    arena.step()
    arena.do("trap 3,1 damage=1 uses=0 initiative=12")
    arena.board.drag("Ben", [(3, 1)])
    assert (arena.step(2), arena.hp("Ben")) == ("Orc Ada", 10)
    for line in ("next", "previous", "next"):
        arena.do(line)
    assert arena.hp("Ben") == 9


@pytest.mark.parametrize("seed", range(8))
def test_however_the_turn_moves_each_token_has_one_start_and_one_end_a_round(tmp_path, seed):
    chance, names = random.Random(seed), ["Ada", "Ben", "Orc", "Rat"]
    arena = Arena(tmp_path, " ".join(names))
    for _ in range(40):
        round, shuffled = arena.turn[0], " ".join(chance.sample(names, 4))
        line = chance.choice(["next", "next", "previous", "delay", f"order {shuffled}", "jump", "sort"])
        if line in ("jump", "sort"):
            round = max(round + chance.choice([-1, 0, 0, 1]), min(round, 2))
            arena.tracker(round, chance.randrange(4), shuffled if line == "sort" else "")
        else:
            arena.types("GM", line)
        furthest = arena.fight.rounds_begun
        for starts, ends in map(arena.counts, names):
            assert furthest - 1 <= ends <= starts <= furthest
        assert arena.board.orders[arena.fight.key] == arena.fight.order
