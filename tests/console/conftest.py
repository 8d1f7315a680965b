import os
import shutil
from contextlib import AsyncExitStack

import aiohttp
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.table.dice import ScriptedDice
from tests.console.page import Console, Socket, at
from tests.harness import DEADLINE, Desk, daemon_with, until, write_config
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


@pytest.fixture
def start_two(cleanup, tmp_path):
    """The same with a second table, "u", which speaks German."""

    async def start(first=None, second=None):
        table = write_scene(tmp_path, TOKENS)
        tables = {"t": table | (first or {}), "u": table | {"language": "de"} | (second or {})}
        config, dice = load_config(write_config(tmp_path, tables), sparing=True), ScriptedDice()
        daemon = await cleanup.enter_async_context(Daemon(config, dice=dice))
        return Desk(daemon.tables["t"], dice, daemon)

    return start


@pytest.fixture
def connect(cleanup):
    """The console's socket with no page on it, once it has been told how things stand."""

    async def connect(desk, query="", *, wait=True):
        session = await cleanup.enter_async_context(aiohttp.ClientSession())
        page = Socket(await cleanup.enter_async_context(session.ws_connect(at(desk, "socket") + query)))
        if wait:
            await until(lambda: desk.table.joined)
            page.updates.append(await page.until("status"))
        return page

    return connect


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
