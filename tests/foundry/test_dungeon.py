"""Doors, sounds, and a fighter who changes scenes."""

from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

DOOR = {"_id": "door", "c": [*pixels((3, 2)).values(), *pixels((3, 3)).values()], "door": 1}
DOOR_STATE = "game.scenes.get('A').walls.get('door')._source.ds"
CAST = [actor("Mara", owner="Alice"), actor("Orc")]


def world():
    return [scene("A", [token("Mara", actorLink=True), token("Orc", (9, 9))], walls=[DOOR]), scene("B", [])]


async def test_a_plate_locks_a_door_and_plays_a_sound(evening):
    game = await evening(world(), CAST)
    game.do("trap 1,0 map=A locks=2,2 sound=sounds/lock.ogg")
    await game.world.drag({"Mara": [pixels((1, 0))]})
    await until(lambda: game.world.read(DOOR_STATE), 2)
    await until(lambda: game.world.read("globalThis.played"), [["sounds/lock.ogg", True]])
    game.do("undo")
    await until(lambda: game.world.read(DOOR_STATE), 0)


async def test_one_who_takes_the_stairs_keeps_their_seat(evening):
    game = await evening(world(), CAST)
    game.do("order Mara Orc map=A")
    game.do("area 1,0 map=A teleport=4,4 teleport_map=B")
    await until(lambda: not game.table.outbox.owed)
    await game.world.drag({"Mara": [pixels((1, 0))]})
    seats = "game.combats.contents[0].turns.map((each) => `${each.token?.name} ${each.sceneId}`)"
    await until(lambda: game.world.read(seats), ["Mara B", "Orc A"])
    await until(lambda: not game.table.outbox.owed)
    assert [fight.tokens for fight in game.table.game.fights.values()] == [["A.Mara", "A.Orc"]]
    assert game.table.game.tokens["A.Mara"].map == "B"
