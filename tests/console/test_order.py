"""The console's turn order, with further seats, hazards and a second fight."""

import pytest
from playwright.async_api import expect

from gridwarden.rules.model.board import Order, Seat
from tests.console.conftest import TOKENS
from tests.console.page import link_to
from tests.review.evening import foe

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_each_seat_has_a_row_and_just_one_has_the_turn(start, console):
    desk = await start(TOKENS | {"Rat": foe([9, 1]), "Cat": foe([9, 2])})
    await console.open(link_to(desk))
    desk.do("begin Mara Ogre Wolf", dice=[20, 10, 5])
    desk.do("join Ogre initiative=2")
    desk.do("trap 5,5 damage=1 initiative=8 name=Blades")
    await console.button("Delay").click()
    await expect(console("#order li .name")).to_have_text(["Ogre", "Blades", "Wolf", "Ogre", "Mara"])
    await expect(console("#order li.turn")).to_have_count(1)
    await expect(console("#order li").last).to_contain_text("waits")

    desk.table.adapter.reorder(
        desk.token("Rat").map, Order((Seat("Rat"), Seat("Cat")), 1, "Rat", tracker="2")
    )
    await console("#order .row", has_text="Another fight, round 1: Rat").get_by_role("button").click()
    await expect(console("#order")).to_contain_text("Another fight, round 1: Cat")
