from contextlib import AsyncExitStack

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.server.daemon import Daemon
from tests.foundry.evening import Evening
from tests.foundry.host import Host
from tests.foundry.world import World
from tests.harness import until, write_config


@pytest.fixture(params=[12, 13, 14], ids=lambda version: f"v{version}")
def version(request):
    return request.param


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def hosted(cleanup):
    async def start(words=None, origins=(), port=0):
        host = await Host(words, origins).start(port)
        cleanup.push_async_callback(host.stop)
        return host

    return start


@pytest.fixture
def opened(cleanup):
    async def open_world(scenes, actors=(), *, version=14, system="worldbuilding", language="en", **rest):
        world = World(version, system, language)
        cleanup.push_async_callback(world.close)
        await world.open(scenes, actors, **rest)
        return world

    return open_world


@pytest.fixture
def linked(hosted, opened):
    """A world whose GM is paired with an adapter."""

    async def link(scenes, actors=(), *, words=None, **rest):
        host, world = await hosted(words), await opened(scenes, actors, **rest)
        await host.link(world)
        return host, world

    return link


@pytest.fixture
def evening(opened, cleanup, tmp_path):
    """A world whose GM is paired with a whole daemon. `table` has further keys of its configuration."""

    async def begin(scenes, actors, table=None, **rest):
        keys = {"adapter": "foundry", "ruleset": "chaos", "mode": "auto", "chat": "long"} | (table or {})
        config = load_config(write_config(tmp_path, {"friday night": keys}, language="en"))
        world = await opened(scenes, actors, **rest)
        daemon = await cleanup.enter_async_context(Daemon(config))
        game = Evening(daemon, world)
        await world.pair(game.code)
        await until(lambda: game.table.joined)
        return game

    return begin
