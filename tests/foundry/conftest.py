from contextlib import AsyncExitStack

import pytest

from tests.foundry.host import Host
from tests.foundry.world import World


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
