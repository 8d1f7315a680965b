"""The review in the console, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.console.page import link_to

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_highlight_a_title_the_search_and_the_campaign(start_two, console):
    desk = await start_two()
    await console.open(link_to(desk))
    for line in (
        "begin Mara Wolf",
        "damage Wolf 9",
        "end",
        "begin Mara Ogre",
        "damage Mara 18",
        "heal Mara 1",
    ):
        desk.do(line)
    await console("nav a", has_text="Review").click()
    paper = console.page.frame_locator("iframe")
    await paper.get_by_role("link", name="The closest call").click()
    await expect(paper.locator(".entry[aria-current] summary")).to_have_text("Mara takes 18 damage.")
    await expect(paper.locator("canvas")).to_have_attribute(
        "aria-label", "Mara 0,0 (2); Ogre 1,1 (59); Wolf 7,4 (0)"
    )

    await console("#evenings .fight").first.click()
    await console.button("Title and notes").click()
    await console("[name=title]").fill("Die Wölfin")
    await console.button("Save", "#caption").click()
    await expect(paper.locator("h1")).to_have_text("Die Wölfin")

    await console("#evenings .fight").last.click()
    await console("#view-review [type=search]").fill("woelfin")
    await expect(console("#evenings .fight")).to_have_count(1)
    await expect(console("#evenings .evening")).to_have_attribute("aria-pressed", "true")
    await console("#view-review [type=search]").fill("")
    await console("#evenings .campaign").click()
    await expect(paper.locator(".character")).to_contain_text("18 damage taken")
    await console("header select").select_option("u")
    await expect(console("#evenings")).to_contain_text("nichts gespielt")
