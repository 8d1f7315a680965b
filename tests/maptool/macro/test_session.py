"""What is peculiar to a table that we only hear from when it calls."""

import pytest

from gridwarden.adapters.writes import Channel, Say, Write
from tests.contract.test_contract import harms, heard, mara, orc
from tests.harness import until

TICK = {"kind": "tick"}


async def test_a_console_write_lands_with_the_next_event_on_top_of_an_unseen_hand_edit(play):
    stage, desk = await play(orc(), mara())
    await stage.edit("Orc", hp=20)
    desk.do("damage Orc 4")
    assert await stage.stat("Orc", "hp") == 20
    await stage.drag("Mara", (1, 5))
    assert (await stage.stat("Orc", "hp"), desk.hp("Orc"), desk.table.outbox.owed) == (16, 16, {})


async def test_a_drag_outranks_a_move_that_was_still_waiting(play):
    stage, desk = await play(orc())
    desk.do("put Orc 5,5")
    await stage.drag("Orc", (2, 0))
    assert (await stage.at("Orc"), desk.token("Orc").at) == ((2, 0), (2, 0))


async def test_the_same_drag_after_an_undo_from_the_console_is_ruled_again(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4", map="A")
    await stage.drag("Orc", (6, 0))
    desk.do("undo")
    await stage.call(TICK)
    assert (await stage.at("Orc"), await stage.stat("Orc", "hp")) == ((0, 0), 10)
    await stage.drag("Orc", (6, 0))
    assert await stage.stat("Orc", "hp") == 6


async def test_an_invisible_token_that_is_found_late_is_a_question(play):
    stage, desk = await play(orc("Ghost", visible=False), mara())
    await stage.drag("Ghost", (6, 0))
    desk.do("trap 3,0 damage=4", map="A")
    await stage.type("Alice", "help")
    assert (harms(desk), len(desk.table.game.questions)) == ([], 1)
    assert "Ghost" not in await heard(stage, "Alice")


async def test_the_open_panel_reports_an_invisible_token_at_once(play):
    stage, desk = await play(orc("Ghost", visible=False))
    desk.do("trap 3,0 damage=4", map="A")
    stage.clock.now += 600
    await stage.drag("Ghost", (6, 0))
    await stage.call({"kind": "changed"})
    assert harms(desk) == [4]


async def test_after_a_gap_only_the_drag_that_ends_it_is_ruled(play):
    stage, desk = await play(orc(), mara())
    desk.do("trap 3,0 3,5 damage=4 uses=0", map="A")
    stage.table.drop(stage.tokens["Orc"], [(x, 0) for x in range(4)])
    stage.table.fresh = True
    await stage.drag("Mara", (6, 5))
    assert (await stage.stat("Orc", "hp"), await stage.stat("Mara", "hp"), harms(desk)) == (10, 6, [4])


async def test_after_a_gap_the_turn_that_ends_it_is_ruled(play):
    stage, desk = await play(mara(), orc())
    desk.do("fire 0,0", map="A")
    desk.do("begin Mara Orc", map="A", dice=[15, 5, 1, 1, 1])
    await stage.call(TICK)
    stage.table.fresh = True
    await stage.next_turn()
    assert harms(desk) == [2]


async def test_a_player_cannot_make_up_a_turn(play):
    stage, desk = await play(mara(), orc())
    desk.do("begin Mara Orc", map="A", dice=[15, 5])
    await stage.call(TICK)
    stage.clock.now += 10
    await stage.call({"kind": "turn", "player": "=Bob", "old": [1, 0], "new": [9, 1]})
    order = desk.table.game.fights[stage.table.current].order
    assert (order.round, order.current) == (1, desk.token("Mara").id)


async def test_writes_of_a_conversation_that_broke_off_are_not_repeated(play):
    stage, desk = await play(orc())
    desk.do("damage Orc 4")
    request = stage.table.opening(TICK)
    while await stage.stat("Orc", "hp") == 10:
        request = stage.table.obey(await stage.post(request))
    await stage.call(TICK)
    assert (await stage.stat("Orc", "hp"), desk.hp("Orc"), desk.table.game.questions) == (6, 6, {})


async def test_a_repeated_request_is_ruled_once(play):
    stage, desk = await play(orc())
    request = stage.table.opening({"kind": "command", "line": "=damage Orc 4"})
    while request:
        reply = await stage.post(request)
        assert await stage.post(request) == reply
        request = stage.table.obey(reply)
    assert (await stage.stat("Orc", "hp"), harms(desk)) == (6, [4])


async def test_nothing_is_ruled_while_the_network_adapter_is_in_the_game(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4", map="A")
    stage.table.aside = True
    await stage.drag("Orc", (6, 0))
    assert "nothing is ruled twice" in desk.table.catalogue.render(desk.table.link.cause)
    stage.table.aside = False
    await stage.call(TICK)
    assert (desk.table.joined, desk.token("Orc").at, harms(desk)) == (True, (6, 0), [])


async def test_a_players_drop_does_not_take_back_a_hit_that_it_crossed(play):
    stage, desk = await play(mara())
    await stage.type("GM", "damage Mara 4")
    stage.tokens["Mara"]["properties"]["hp"] = "10"
    await stage.call(stage.table.drop(stage.tokens["Mara"], [(0, 5), (1, 5)]) | {"player": "=Alice"})
    assert (await stage.stat("Mara", "hp"), desk.hp("Mara")) == (6, 6)
    stage.clock.now += 10
    stage.tokens["Mara"]["properties"]["hp"] = "10"
    await stage.call(stage.table.drop(stage.tokens["Mara"], [(1, 5), (2, 5)]) | {"player": "=Alice"})
    assert (await stage.stat("Mara", "hp"), desk.hp("Mara")) == (10, 10)


async def test_the_echo_of_a_half_built_initiative_list_does_not_end_the_fight(play):
    stage, desk = await play(mara(), orc())
    desk.do("begin Mara Orc", map="A", dice=[15, 5])
    await stage.call(TICK)
    stage.table.maps[stage.table.current]["initiative"] = {"round": -1, "current": -1, "tokens": []}
    await stage.type("GM", "areas")
    assert len(desk.table.game.fights) == 1
    stage.clock.now += 4
    await stage.call(TICK)
    assert desk.table.game.fights == {}


async def test_a_token_that_changes_maps_keeps_what_only_we_know(play):
    stage, desk = await play(orc())
    await stage.type("GM", "condition Orc busy")
    token, maps = stage.tokens["Orc"], stage.table.maps
    maps[stage.table.ids["B"]]["tokens"][token["id"]] = maps[stage.table.ids["A"]]["tokens"].pop(token["id"])
    await stage.call(TICK)
    assert (desk.token("Orc").map, desk.conditions("Orc")) == (stage.table.ids["B"], ["busy"])


async def test_maps_and_tokens_come_and_go(play):
    stage, desk = await play(orc(), orc("Far", map="B"))
    table = stage.table
    del table.maps[table.ids["B"]], table.maps[table.ids["A"]]["tokens"][stage.tokens["Orc"]["id"]]
    table.ids["C"] = table.add_map("C")
    table.add("Imp", (1, 1), {"HP": "3"}, map="C")
    await stage.call(TICK)
    game = desk.table.game
    assert sorted(map.name for map in game.maps.values()) == ["A", "C"]
    assert [(token.name, token.stats["hp"]) for token in game.tokens.values()] == [("Imp", 3)]


async def test_t21_a_new_grid_moves_nobody(play):
    stage, desk = await play(orc())
    desk.do("trap 3,0 damage=4", map="A")
    stage.table.maps[stage.table.current]["size"] = 25
    stage.tokens["Orc"]["cell"] = (3, 0)
    await stage.call(TICK)
    assert (desk.token("Orc").at, harms(desk), len(desk.table.game.questions)) == ((3, 0), [], 1)


async def test_a_state_that_the_gm_deleted_is_not_written(play):
    stage, desk = await play(orc())
    stage.table.states.remove("Prone")
    await stage.type("GM", "condition Orc prone")
    await stage.call(TICK)
    assert (desk.conditions("Orc"), "prone" in desk.table.showable) == (["prone"], False)


async def test_changed_rules_do_not_swallow_the_next_drag(play):
    stage, desk = await play(orc("Ghost", visible=False))
    desk.do("trap 3,0 damage=4", map="A")
    desk.table.adapter.relearn(desk.table.config.vocabulary())
    await stage.drag("Ghost", (6, 0))
    await stage.call({"kind": "changed"})
    assert (await stage.stat("Ghost", "hp"), desk.hp("Ghost"), desk.table.game.questions) == (6, 6, {})


async def test_a_default_of_the_campaign_counts(play):
    stage, desk = await play(orc())
    stage.table.defaults["Max HP"] = "30"
    stage.clock.now += 31
    await stage.type("GM", "areas")
    await stage.call(TICK)
    assert desk.token("Orc").stats["hp_max"] == 30


async def test_taking_off_hidden_by_hand_shows_the_token_again(play):
    stage, _ = await play(mara())
    await stage.type("GM", "condition Mara hidden")
    assert stage.tokens["Mara"]["owner_only"]
    await stage.toggle("Mara", "hidden", False)
    await stage.call(TICK)
    assert not stage.tokens["Mara"]["owner_only"]


async def test_the_gm_is_told_when_another_library_gets_the_drags(play):
    stage, _ = await play(orc())
    stage.table.selected = [stage.tokens["Orc"]["id"]]
    for x in range(5):
        assert ("moved@lib:gridwarden" in await heard(stage, "GM")) == (x > 2)
        stage.table.drop(stage.tokens["Orc"], [(x, 0), (x + 1, 0)])
        await stage.call(TICK)
    assert (await heard(stage, "GM")).count("moved@lib:gridwarden") == 1


async def test_a_quiet_table_is_only_glanced_at(play):
    stage, _ = await play(orc(), mara())
    stage.table.steps.clear()
    await stage.drag("Orc", (2, 0), along=("Mara",))
    assert [step["do"] for step in stage.table.steps] == ["look"]
    stage.table.steps.clear()
    await stage.call(TICK)
    assert [(step["do"], step["glance"]) for step in stage.table.steps] == [("look", 1)]


async def test_the_link_is_lost_when_the_timer_stops(play):
    stage, desk = await play(orc(), timer=True)
    await stage.call(TICK)
    stage.clock.now += 61
    await until(lambda: not desk.table.joined)
    stage.table.steps.clear()
    await stage.drag("Orc", (1, 0))
    assert (desk.table.joined, {"do": "timer"} in stage.table.steps) == (True, True)


@pytest.mark.parametrize("name", ["all", "Not-GM", "self"])
async def test_a_whisper_to_a_player_named_like_a_group_goes_to_the_gm(play, name):
    stage, desk = await play()
    desk.table.adapter.send([Write("1", Say("psst", Channel.WHISPER, name))])
    await stage.call(TICK)
    assert stage.table.chat[-1][0] == "gm"


async def test_chat_gives_advice_that_works_here_and_fakes_no_roll(play):
    stage, desk = await play()
    desk.table.adapter.send([Write("1", Say("«Orc» falls! Type: !yes or (!no), not “!boo”"))])
    await stage.call(TICK)
    assert await stage.chat("Bob") == ['"Orc" falls! Type: /gw yes or (/gw no), not “!boo”']
