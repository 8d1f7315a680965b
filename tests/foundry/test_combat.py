"""Foundry's encounters: several on a scene, one over several scenes, and our own."""

import pytest

from gridwarden.adapters.foundry.combat import Encounters
from gridwarden.adapters.foundry.wire import Combat, Combatant
from gridwarden.adapters.writes import SetOrder
from gridwarden.rules.model.board import Order, Seat, Token
from tests.contract.test_contract import heard, settled
from tests.contract.test_turns import fight, piece, stepped, turns
from tests.foundry.stage import FoundryStage
from tests.harness import daemon_with, until

ADD = """(await Combat.create(arg[0])).createEmbeddedDocuments("Combatant", arg[1].map(([id, initiative]) =>
    ({tokenId: id, sceneId: token(id).parent.id, initiative})))"""


@pytest.fixture
def play(cleanup, tmp_path, version):
    async def start(*pieces, **keys):
        stage = FoundryStage(version=version)
        cleanup.push_async_callback(stage.close)
        desk = await cleanup.enter_async_context(daemon_with(tmp_path, await stage.open(list(pieces)) | keys))
        await stage.attach(desk.table.adapter)
        await until(lambda: desk.table.joined and len(desk.table.game.tokens) == len(pieces))
        return stage, desk

    return start


@pytest.mark.parametrize("started", [False, True])
async def test_a_second_encounter_on_the_scene_changes_nothing(play, tmp_path, started):
    stage, desk = await fight(play, tmp_path)
    desk.do("condition Orc prone rounds=3")
    await settled(stage, desk)
    before = desk.token("Orc").conditions
    await stage.world.act("[...game.combats][0].update({active: false})")
    await stage.world.act(ADD, [{"scene": "A", "active": True}, [["piece0", 9], ["piece2", 3]]])
    if started:
        await stage.world.act("[...game.combats][1].startCombat()")
    await settled(stage, desk)
    await stage.world.act("[...game.combats][1].delete()")
    await stage.world.act("[...game.combats][0].update({active: true})")
    await settled(stage, desk)
    assert (desk.token("Orc").conditions, turns(desk, "Ada")) == (before, [(1, 0)])
    assert "Round 1: Ben's turn" in desk.do("next")


async def test_two_fights_share_a_scene(play, tmp_path):
    stage, desk = await fight(play, tmp_path, piece("Rat", 3), piece("Cat", 4))
    await stage.world.act(ADD, [{"scene": "A"}, [["piece3", 9], ["piece4", 3]]])
    await stage.world.act("[...game.combats][1].startCombat()")
    await settled(stage, desk)
    assert "Cat's turn" in desk.do("next fight=Rat")
    assert "Ben's turn" in desk.do("next")
    desk.do("end fight=Cat")
    await until(
        lambda: stage.world.read("game.combats.map((each) => [each.turns.length, each.turn])"), [[3, 1]]
    )
    assert turns(desk, "Ada", "Rat", "Cat") == [(1, 1), (1, 1), (1, 0)]


async def test_one_encounter_over_two_scenes(play, tmp_path):
    stage, desk = await fight(play, tmp_path, piece("Archer", 0, map="B"))
    desk.do("end")
    await until(stage.order, ([], None))
    await stage.world.act(ADD, [{"active": True}, [["piece1", 9], ["piece3", 5], ["piece2", 3]]])
    await stage.world.act("[...game.combats][0].startCombat()")
    await stepped(stage, desk)
    assert "Orc's turn" in desk.do("next", map="B")
    await stepped(stage, desk)
    assert "Round 2: Archer's turn" in desk.do("next", map="A")
    await until(stage.order, (["Ben", "Archer", "Orc"], "Archer"))
    assert turns(desk, "Ben", "Archer", "Orc") == [(2, 2), (2, 1), (1, 1)]


async def test_our_turns_move_the_clock_and_use_an_empty_unlinked_encounter(play):
    stage, desk = await play(piece("Ada", 0), piece("Orc", 1))
    await stage.world.act("Combat.create({active: true})")
    await stage.world.act(
        "(window.seconds = 0, Hooks.on('updateCombat', "
        "(_, __, how) => { seconds += how.worldTime?.delta ?? 0; }))"
    )
    desk.do("begin", map="A", dice=[15, 5])
    for _ in range(4):
        desk.do("next")
    await settled(stage, desk)
    assert await stage.world.read("[game.combats.size, seconds]") == [1, 12]


async def test_the_gm_hears_of_combatants_that_the_game_system_drops(play):
    stage, desk = await play(piece("Ada", 0), piece("Orc", 1))
    await stage.world.act("Hooks.on('preCreateCombatant', () => false)")
    desk.do("begin", map="A", dice=[15, 5])
    await settled(stage, desk)
    await settled(stage, desk)
    assert "did not take all tokens" in await heard(stage, "GM")
    assert await stage.world.read("game.combats.size") == 0


def first_release(round, current):
    seats = tuple(Combatant(name) for name in ("orc", "ada", "orc", "ben"))
    return [Combat("c", True, round, current, seats)]


TOKENS = {name: Token(name, name, map, (0, 0)) for name, map in (("orc", "A"), ("ada", "A"), ("ben", "B"))}


def test_the_first_release_of_the_module_names_no_seat_so_the_nearest_is_taken():
    encounters = Encounters(TOKENS)
    steps = ((1, "orc"), (1, "ada"), (1, "orc"), (1, "ben"), (2, "orc"), (1, "ben"), (1, "orc"))
    assert [encounters.read(first_release(*step))[0].order.place for step in steps] == [0, 1, 2, 3, 0, 3, 2]


def test_the_first_release_of_the_module_is_sent_each_token_of_one_scene_once():
    order = Order(tuple(map(Seat, ("orc", "ada", "orc", "ben"))), 1, "ben")
    request = Encounters(TOKENS).request(SetOrder("A", order))
    assert [seat["token"] for seat in request["seats"]] == ["orc", "ada"]
    assert (len(request["lineup"]), request["turn"]) == (4, 3)
