"""A linked actor's tokens are one creature, and a status that Foundry refuses is not had."""

import pytest

from tests.foundry.world import actor, scene, token
from tests.harness import daemon_with, until


@pytest.fixture
def joined(opened, cleanup, tmp_path):
    async def join(scenes, actors, ruleset="chaos", **rest):
        world = await opened(scenes, actors, **rest)
        desk = await cleanup.enter_async_context(
            daemon_with(tmp_path, {"adapter": "foundry", "ruleset": ruleset})
        )
        await world.pair(desk.table.adapter.pairing_code())
        await until(lambda: desk.table.joined)
        return world, desk

    return join


async def do(desk, *lines, map="A"):
    for line in lines:
        desk.do(line, map=map)
        await until(lambda: not desk.table.outbox.owed)


def linked(id, at=(0, 0)):
    return token(id, at, actorId="Mara", actorLink=True)


ACTORS = [actor("Mara", owner="Alice"), actor("Orc")]


@pytest.mark.parametrize("where", ["A", "B"])
async def test_two_tokens_count_a_duration_and_take_damage_once(joined, where):
    tokens = {"A": [linked("Mara"), token("Orc", (5, 5))], "B": []}
    tokens[where].append(linked("Double", (2, 2)))
    world, desk = await joined([scene(*each) for each in tokens.items()], ACTORS)
    await do(desk, "order Mara Orc", "condition party prone rounds=2 damage=1", "next", "next")
    assert "prone" in await world.statuses("Mara")
    await do(desk, "next", "next", "damage Mara Double 3")
    assert "prone" not in await world.statuses("Mara")
    assert (desk.conditions("Double"), await world.value("Mara", "health.value")) == ([], 5)


@pytest.mark.parametrize("deleted", ["before", "after", "never"])
async def test_a_round_ends_for_a_token_that_is_made_anew_on_another_scene(joined, deleted):
    scenes = [scene("A", [linked("Mara"), token("Orc", (5, 5))]), scene("B", [token("Imp", actorId="Orc")])]
    world, desk = await joined(scenes, ACTORS)
    await do(desk, "condition Mara prone rounds=1")
    if deleted == "before":
        await world.act("token('Mara').delete()")
        await until(lambda: "A.Mara" not in desk.table.game.tokens)
    await world.act(
        "scene('B').createEmbeddedDocuments('Token', [arg], {keepId: true})", linked("Anew", (2, 2))
    )
    await until(lambda: "B.Anew" in desk.table.game.tokens)
    if deleted == "after":
        await world.act("token('Mara').delete()")
        await until(lambda: "A.Mara" not in desk.table.game.tokens)
    await do(desk, "order Imp Anew", map="B")
    assert "prone" in await world.statuses("Anew")
    await do(desk, "next", map="B")
    assert "prone" not in await world.statuses("Anew")


async def test_unlinked_tokens_of_one_actor_stay_apart(joined):
    _, desk = await joined([scene("A", [token("Orc"), token("Imp", (2, 2), actorId="Orc")])], ACTORS)
    await do(desk, "condition Orc prone rounds=1")
    assert (desk.conditions("Orc"), desk.conditions("Imp")) == (["prone"], [])


async def test_a_status_that_the_system_refuses_is_not_had(joined):
    skeleton = actor("Skeleton", {"traits.ci.value": ["poisoned"]}, type="npc")
    scenes = [
        scene("A", [token("Skeleton", actorLink=True)]),
        scene("B", [token("Bones", actorId="Skeleton", actorLink=True)]),
    ]
    world, desk = await joined(scenes, [skeleton], ruleset="dnd5e", system="dnd5e")
    await do(desk, "condition Skeleton poisoned damage=1")
    assert (desk.conditions("Skeleton"), desk.conditions("Bones")) == ([], [])

    async def told():
        return any("did not allow" in line for line in await world.chat("GM"))

    await until(told)
