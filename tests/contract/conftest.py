from contextlib import AsyncExitStack
from importlib import import_module

import pytest

from tests.harness import daemon_with, until

STAGES = {
    "builtin": ("tests.contract.builtin_stage", "BuiltinStage", {}),
    "maptool": ("tests.maptool.stage", "MapToolStage", {}),
    "maptool-macro": ("tests.maptool.macro.stage", "MapToolMacroStage", {}),
    "foundry12": ("tests.foundry.stage", "FoundryStage", {"version": 12}),
    "foundry13": ("tests.foundry.stage", "FoundryStage", {"version": 13}),
    "foundry14": ("tests.foundry.stage", "FoundryStage", {"version": 14}),
}


@pytest.fixture(params=STAGES)
def kind(request):
    return request.param


@pytest.fixture
async def play(kind, tmp_path):
    """`stage, desk = await play(*pieces)`: a table of this kind, joined by the real daemon."""
    async with AsyncExitStack() as stack:

        async def start(*pieces, **keys):
            module, name, options = STAGES[kind]
            stage = getattr(import_module(module), name)(**options)
            stack.push_async_callback(stage.close)
            table = await stage.open(list(pieces))
            desk = await stack.enter_async_context(daemon_with(tmp_path, table | keys))
            await stage.attach(desk.table.adapter)
            await until(lambda: desk.table.joined and len(desk.table.game.tokens) == len(pieces))
            return stage, desk

        yield start
