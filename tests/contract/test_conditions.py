"""Durations, saves and immunity on every adapter, with the turns passed on the table's own tracker."""

from tests.contract.test_contract import mara, orc, settled
from tests.harness import until


async def do(stage, desk, *lines):
    for line in lines:
        desk.do(line)
    await settled(stage, desk)
    await until(lambda: not desk.table.outbox.owed)


async def next_turn(stage, desk):
    last = desk.table.journal.last
    await stage.next_turn()
    await until(lambda: desk.table.journal.last > last)
    await do(stage, desk)


async def test_an_effect_ends_at_the_place_of_a_caster_who_has_left(play):
    stage, desk = await play(mara(), orc("Mage"), orc(at=(9, 9)))
    await do(stage, desk, "order Mara Mage Orc", "next", "condition Orc prone rounds=1", "next")
    await do(stage, desk, "withdraw Mage")
    await next_turn(stage, desk)
    assert await stage.conditions("Orc") == {"prone"}
    await next_turn(stage, desk)
    assert await stage.conditions("Orc") == set()


async def test_an_hour_outlasts_the_fight_and_immunity_keeps_a_state_off(play):
    stage, desk = await play(mara(immunities="liegend"), orc())
    await do(stage, desk, "order Mara Orc", "condition all prone rounds=600", "next", "end")
    assert (await stage.conditions("Mara"), await stage.conditions("Orc")) == (set(), {"prone"})
    await do(stage, desk, "time 1 hour")
    assert await stage.conditions("Orc") == set()


async def test_the_tracker_brings_damage_and_a_save_that_can_be_amended(play):
    stage, desk = await play(mara(), orc())
    await do(stage, desk, "order Mara Orc", "condition Orc prone damage=3 save=str cl=2")
    await next_turn(stage, desk)
    desk.dice.script([6, 1, 1])
    await next_turn(stage, desk)
    assert (await stage.stat("Orc", "hp"), await stage.conditions("Orc")) == (7, {"prone"})
    desk.dice.script([6, 1, 1])
    await do(stage, desk, "amend +3")
    assert (await stage.stat("Orc", "hp"), await stage.conditions("Orc")) == (7, set())
    assert await stage.order() == (["Mara", "Orc"], "Mara")
