import os
import shutil
from contextlib import AsyncExitStack

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.console.page import Console
from tests.harness import DEADLINE, daemon_with
from tests.review.evening import foe, hero, write_scene

TOKENS = {"Mara": hero([0, 0], weapon_skill=2), "Ogre": foe([1, 1], ac=13), "Wolf": foe([7, 4], hp=9)}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the console's tests need Chromium on PATH")
    expect.set_options(timeout=DEADLINE * 1000)
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=executable)


@pytest_asyncio.fixture(loop_scope="module")
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start(cleanup, tmp_path):
    """The real daemon on the built-in table."""

    async def start(tokens=TOKENS, *, table=None, scene=None, **keys):
        config = write_scene(tmp_path, tokens, **(scene or {})) | (table or {})
        return await cleanup.enter_async_context(daemon_with(tmp_path, config, **keys))

    return start


@pytest_asyncio.fixture(loop_scope="module")
async def console(browser, cleanup):
    """A page that has not been opened yet. A fault in its scripts fails the test."""
    context = await browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True)
    page, faults = await context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: faults.append(said.text) if "Content Security" in said.text else None)
    yield Console(page)
    await context.close()
    assert faults == []
