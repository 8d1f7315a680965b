"""A campaign with formulas, through the whole daemon."""

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.rules.model.events import Command
from tests.harness import until, write_config
from tests.maptool.moves import new_token
from tests.maptool.recorded import PASSWORD
from tests.maptool.test_sheets import ORC, campaign


async def test_a_dependent_stat_follows_and_a_typed_one_outlasts_a_restart(server, tmp_path):
    declared = {"REF": "", "AC": "{10 + REF}", "INT": "{wits()}", "MaxHP": "20", "HP": "{MaxHP}"}
    server.campaign = campaign([new_token("Orc", (0, 0), {"REF": 2}, id=ORC)], declared)
    keys = {"adapter": "maptool", "ruleset": "chaos", "port": server.port, "password": PASSWORD}
    config = load_config(write_config(tmp_path, {"t": keys | {"version": server.version}}))

    def stats(*names):
        return tuple(table.game.tokens[ORC].stats[name] for name in names)

    async def do(line):
        assert not table.command(Command(line, gm=True)).refused
        await until(lambda: not table.outbox.owed)

    async with Daemon(config) as daemon:
        table = daemon.tables["t"]
        await until(lambda: table.joined)
        await do("set Orc ref=5")
        assert stats("ref", "ac") == (5, 15)
        await do("undo")
        assert stats("ref", "ac") == (2, 12)
        await do("set Orc int=3")
        await do("damage Orc 4")
    async with Daemon(config) as daemon:
        table = daemon.tables["t"]
        await until(lambda: table.joined)
        assert (stats("int", "hp", "ac"), table.game.questions) == ((3, 16, 12), {})
    held = {pair.key: pair.value for pair in server.campaign.zones[0].tokens[0].properties}
    assert held == {"REF": "2", "gridwarden.int": "3", "HP": "16"}
