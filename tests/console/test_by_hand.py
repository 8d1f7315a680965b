"""The controls for the GM's corrections, in Chromium."""

import pytest
from attrs import evolve
from playwright.async_api import expect

from tests.console.conftest import TOKENS
from tests.console.page import link_to
from tests.harness import until
from tests.review.evening import foe

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_stats_a_duration_the_order_and_several_tokens(start, console):
    desk = await start()
    await console.open(link_to(desk))
    desk.do("begin Mara Ogre Wolf", dice=[20, 10, 5])
    await console("#inspector").get_by_text("Edit stats").click()
    await console("[name=hp]").fill("12")
    await console("[name=weapon]").select_option(label="large weapon")
    await console.button("Apply").click()
    await until(lambda: (desk.hp("Mara"), desk.token("Mara").stats.get("weapon")), (12, "large"))

    await console("[name=condition]").select_option("prone")
    await console("summary", has_text="Duration, save").click()
    await console("[name=new-time]").fill("5")
    await console.button("Give").click()
    await expect(console(".held")).to_contain_text("5 rounds left")
    for _ in range(3):
        desk.do("next")
    await expect(console(".held")).to_contain_text("4 rounds left")
    await console(".held summary").click()
    await console(".held input").fill("2")
    await console.button("Set", ".held").click()
    await expect(console(".held summary")).to_have_text("prone (2 rounds left)")
    await console(".undo-last").click()
    await expect(console(".held summary")).to_have_text("prone (4 rounds left)")

    names = console("#order li .name")
    await console.button("Move Wolf in the order").drag_to(names.first)
    await expect(names).to_have_text(["Wolf", "Mara", "Ogre"])
    await console("summary", has_text="Side, initiative").click()
    await console("[name=initiative]").fill("1")
    await console("[name=initiative]").press("Enter")
    await expect(names).to_have_text(["Wolf", "Ogre", "Mara"])

    await console.button("Several").click()
    await console.drag((1, 1), (7, 4))
    await console("[name=amount]").fill("4")
    await console.button("Damage").click()
    await until(lambda: [desk.hp(name) for name in ("Mara", "Ogre", "Wolf")], [12, 55, 5])


async def test_a_token_that_was_revealed_is_in_the_fight_that_begins(start, console):
    desk = await start(TOKENS | {"Spy": foe([3, 3], visible=False)})
    await console.open(link_to(desk))
    board = desk.table.adapter
    board.edit(evolve(board.tokens["Spy"], visible=True))
    await until(lambda: console.read("state.scene.tokens.get('Spy').unseen"), False)
    await console.button("Begin a fight").click()
    await expect(console("#order ol")).to_contain_text("Spy")
