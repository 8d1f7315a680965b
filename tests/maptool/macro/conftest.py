from contextlib import AsyncExitStack

import pytest

from tests.harness import daemon_with
from tests.maptool.macro.stage import MapToolMacroStage


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
async def play(tmp_path):
    """As in the contract suite, but with no timer and a clock that stands still: `stage.clock.now`."""
    async with AsyncExitStack() as stack:

        async def start(*pieces, **keys):
            stage = MapToolMacroStage(timer=False)
            stack.push_async_callback(stage.close)
            desk = await stack.enter_async_context(daemon_with(tmp_path, await stage.open(pieces) | keys))
            stage.clock = desk.table.adapter.clock = Clock()
            await stage.attach(desk.table.adapter)
            return stage, desk

        yield start
