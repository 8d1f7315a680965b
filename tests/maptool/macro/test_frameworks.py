"""Formulas, door tokens, vetoes, fog and the GM's macro, as the macro route meets them."""

import pytest

from tests.contract.test_contract import harms, heard, mara, orc

TICK, HELP = {"kind": "tick"}, {"kind": "command", "player": "=GM", "line": "=help"}
LATER = {"steps": ["functions", "evaluate", "call"]}


def taken(stage, name):
    return [step for step in stage.table.steps if step["do"] == name]


async def test_the_properties_that_a_formula_leads_to_are_read_and_no_others(play):
    stage, desk = await play(orc())
    stage.table.defaults = {"Bulk": "{Size * 2}", "Size": "1", "Story": ""}
    stage.clock.now += 31
    await stage.call(HELP)
    stage.tokens["Orc"]["properties"] |= {"hp": "{Bulk + 1}", "size": "8", "story": "long"}
    await stage.call(HELP)
    assert desk.hp("Orc") == 17
    assert "story" not in stage.table._row(stage.tokens["Orc"], taken(stage, "look")[-1]["pattern"])["names"]


@pytest.mark.parametrize(
    ("abilities", "source", "hp"),
    [(LATER, "[r: 14]", 14), (LATER, "[r: 2d6]", "{vigour()}"), ({}, "[r: 14]", "{vigour()}")],
)
async def test_a_harmless_function_is_asked_for_if_the_add_on_can(play, abilities, source, hp):
    stage, desk = await play(orc())
    stage.table.abilities, stage.table.functions = abilities, {"vigour": source}
    stage.table.values, stage.tokens["Orc"]["properties"]["hp"] = {"hp": "14"}, "{vigour()}"
    for _ in range(2):
        await stage.call(HELP)
    assert (desk.hp("Orc"), len(taken(stage, "evaluate"))) == (hp, hp == 14)


@pytest.mark.parametrize("abilities", [LATER, {}])
async def test_the_gms_macro_is_called_once_or_the_gm_hears_why_not(play, abilities):
    stage, _ = await play(orc(), after_damage="Hurt@Lib:Frame")
    stage.table.abilities = abilities
    await stage.type("GM", "damage Orc 4")
    assert [step["macro"] for step in taken(stage, "call")] == ["Hurt@Lib:Frame"] * bool(abilities)
    assert ("too old" in await heard(stage, "GM")) == (not abilities)


@pytest.mark.parametrize("layer", ["TOKEN", "OBJECT"])
async def test_a_door_is_a_wall_until_it_is_opened(play, layer):
    stage, desk = await play(orc())
    points = [{"x": x, "y": y} for x, y in ((0, 0), (100, 0), (100, 10), (0, 10), (0, 0))]
    carried = {"sight": [{"points": points}], "move": [], "size": [100, 100], "flipped": [0, 0, 0]}
    door = stage.table.add(
        "Door", (4, 4), layer=layer, carried=carried | {"facing": "=0", "shape": "=Top down"}
    )
    await stage.call(HELP)
    game, map = desk.table.game, stage.table.ids["A"]
    assert {wall.start for wall in game.maps[map].walls} == {(4, 5), (4, 4), (4.1, 4), (4.1, 5)}
    del door["carried"]
    await stage.call(HELP)
    game = desk.table.game
    assert (game.maps[map].walls, [token.name for token in game.tokens.values()]) == ((), ["Orc"])


async def test_the_timer_does_not_rule_a_drag_that_is_about_to_be_vetoed(play):
    stage, desk = await play(mara())
    desk.do("trap 3,5 damage=4", map="A")
    token = stage.tokens["Mara"]
    start, stage.table.selected = token["cell"], [token["id"]]
    stage.table.drop(token, [(x, 5) for x in range(start[0], 6)])
    await stage.call(TICK)
    token["cell"], token["path"] = start, []
    await stage.call(TICK)
    assert (harms(desk), await heard(stage, "Alice")) == ([], "")


async def test_a_token_that_retraces_its_path_for_the_fog_is_not_moving(play):
    stage, desk = await play(mara())
    token = stage.tokens["Mara"]
    await stage.call(stage.table.drop(token, [(x, 5) for x in range(6)]) | {"withheld": 1})
    desk.do("trap 3,5 damage=4", map="A")
    token["cell"] = (3, 5)
    await stage.call(HELP)
    assert (harms(desk), desk.token("Mara").at) == ([], (5, 5))


@pytest.mark.parametrize(
    ("trap", "steps", "reached"),
    [
        ("teleport=5,5", ["reached"], [{"x": 2, "y": 5}]),
        ("push=0,1", ["reached"], [{"x": 2, "y": 5}]),
        ("stop", ["reached"], []),
        ("teleport=5,5", [], []),
    ],
)
async def test_fog_is_lifted_only_up_to_where_a_trap_took_the_token_off_its_path(play, trap, steps, reached):
    stage, desk = await play(mara())
    table = stage.table
    table.abilities = {"steps": steps, "reveals": 1}
    table.maps[table.current]["board"] = {"has fog": True}
    desk.do(f"trap 2,5 {trap}", map="A")
    await stage.call(table.drop(stage.tokens["Mara"], [(x, 5) for x in range(7)]) | {"withheld": 1})
    assert [step["cell"] for step in table.steps if step["do"] == "reached"] == reached
