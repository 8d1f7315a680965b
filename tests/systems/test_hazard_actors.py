"""pf2e on Foundry: its hazard actors are offered to the GM, and what the system does is left to it."""

from contextlib import AsyncExitStack

import pytest

from gridwarden.adapters.foundry.hazard_actors import read_hazard
from gridwarden.adapters.foundry.wire import StatBlock, Strike
from tests.foundry.world import World, actor, scene, token
from tests.harness import Scene, daemon_with, until

DISABLE = "<p>@Check[thievery|dc:17|name:Jam it] (trained) twice on the lever</p>"
SPARKS = "<p>Sparks deal @Damage[(2d4+1)[fire]] damage (@Check[type:reflex|dc:19|basic:true]).</p>"


@pytest.mark.parametrize(
    ("reaction", "options", "unread"),
    [
        (SPARKS, {"damage": "(2d4+1)", "type": "fire", "save": "reflex", "cl": "19"}, []),
        ("It makes a Strike.", {"attack": "d20+9", "damage": "1d8+2", "type": "slashing"}, []),
        (
            "@Damage[4[acid]|options:x] to creatures within 10 feet",
            {"damage": "4", "type": "acid", "spread": "10ft"},
            [],
        ),
        (
            "@Damage[1d6[cold],1d4[fire]] in a @Template[cone|distance:15]",
            {"damage": "1d6+1d4"},
            ["types", "area"],
        ),
        ("@Damage[1d6[persistent,bleed]]", {}, ["effect"]),
        ("@Damage[(@actor.level)d6[fire]]", {}, ["effect"]),
        (f"{SPARKS}<p><strong>Success</strong> Nothing.</p>", {}, ["effect"]),
        (
            "@Damage[9] <strong>Success</strong> half damage <strong>Critical Failure</strong> double damage",
            {"damage": "9"},
            ["conditions"],
        ),
        ("A bell rings.", {}, ["effect"]),
    ],
)
def test_what_is_not_certain_is_left_out_and_named(reaction, options, unread):
    reading = read_hazard(StatBlock(8, False, DISABLE, (reaction,), (Strike(9, "1d8+2[slashing]"),)))
    assert reading.options == {"spot": "18", "disarm": "17", "successes": "2", **options}
    assert reading.unread == unread


def test_a_strike_that_does_more_is_named():
    block = StatBlock(8, False, DISABLE, ("It Strikes.",), (Strike(9, "1d8[slashing]", does_more=True),))
    assert read_hazard(block).unread == ["conditions"]


def test_a_complex_hazard_rolls_its_stealth_for_initiative():
    reading = read_hazard(StatBlock(-1, True, "Prayer.", (SPARKS,)))
    assert (reading.options["joins"], reading.unread) == ("d20-1", ["disable", "routine"])


async def test_a_hazard_actor_does_nothing_until_the_gm_confirms_it(tmp_path):
    reaction = {"actionType": {"value": "reaction"}, "description": {"value": SPARKS}}
    block = {"attributes": {"stealth": {"value": 8}}, "details": {"disable": DISABLE}}
    sparks = actor(
        "Sparks",
        block,
        type="hazard",
        items=[{"_id": "r", "name": "Spark", "type": "action", "system": reaction}],
    )
    sheet = {"attributes": {"hp": {"value": 30, "max": 30}}, "saves": {"reflex": {"totalModifier": 4}}}
    table = {"adapter": "foundry", "ruleset": "pf2e", "mode": "auto"}
    world = World(14, "pf2e", "en")
    async with AsyncExitStack() as cleanup, daemon_with(tmp_path, table) as desk:
        cleanup.push_async_callback(world.close)
        tokens = [token("Ada", actorLink=True), token("Sparks", (1, 0), hidden=True)]
        await world.open([scene("A", tokens)], [actor("Ada", sheet, "Alice", type="character"), sparks])
        await world.pair(desk.table.adapter.pairing_code())
        await until(lambda: desk.table.joined)
        assert "damage=(2d4+1)" in desk.do("questions")
        assert "hazard" not in desk.do("move 2,0", actor="Ada", dice=[])
        desk.do("yes")
        assert "critical failure" in desk.do("move 1,0", actor="Ada", dice=[5, 2, 2])
        await until(lambda: world.value("Ada", "attributes.hp.value"), 20)


def test_what_a_game_system_does_is_not_done_twice(tmp_path):
    stats = {"hp": 9, "save_dex": 4, "game_system": True, "weaknesses": "fire 5", "pc": True}
    places = {"Ada": ("party", 0), "Orc": ("foes", 1), "Bram": ("party", 2)}
    tokens = {name: {"side": side, "at": [x, 0], "stats": stats} for name, (side, x) in places.items()}
    table = Scene(tmp_path, ruleset="pf2e", tokens=tokens, order=list(tokens))
    table.do("condition Ada frightened")
    table.do("condition Ada persistent-damage")
    assert "14 = D20 10 + Reflex 4." in table.do("Ada: check reflex", dice=[10])
    assert "off-guard" not in table.do("Ada: attack Orc")
    assert "takes 9 damage" in table.do("damage Ada 9 type=fire")
    table.do("next", dice=[])
    assert table.conditions("Ada") == ["frightened", "persistent-damage"]
