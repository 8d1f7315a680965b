"""A daemon's table and the world that it is paired with."""

from gridwarden.bridge.review.library import Library
from gridwarden.rules.model.events import Command
from gridwarden.rules.text.catalogue import Reader
from tests.harness import until


class Evening:
    def __init__(self, daemon, world):
        self.table, self.world = daemon.tables["friday night"], world
        self.code = self.table.adapter.pairing_code()

    def do(self, line):
        ruling = self.table.command(Command(line))
        assert not ruling.refused, [self.table.catalogue.render(part) for part in ruling.reply]

    async def until(self, name, path, value, tab="GM"):
        """Wait for a value in Foundry, and then for the answers to all writes."""

        async def shows():
            return await self.world.value(name, path, tab) == value and not self.table.outbox.owed

        await until(shows)

    async def heard(self, words, tab="GM"):
        async def lines():
            return [line for line in await self.world.chat(tab) if words in line]

        return await until(lines)

    def stats(self, name):
        return self.table.game.tokens[name].stats

    def log(self, reader=Reader.GM, player=""):
        """The journal's lines, oldest first, as the GM or a player may read them."""
        rulings = list(self.table.journal.recent())[::-1]
        lines = (line for ruling in rulings for line in ruling.lines)
        shown = (line for line in lines if reader is Reader.GM or line.audience.includes(player))
        return [self.table.catalogue.render(line.text, reader) for line in shown]

    async def logged(self, words):
        return await until(lambda: [line for line in self.log() if words in line])

    async def offered(self, tab):
        """Wait until this tab knows that another leads."""
        knows = "Boolean((await import('/modules/gridwarden/scripts/channel.js')).leader())"
        await until(lambda: self.world.read(knows, tab=tab))

    def totals(self, audience="gm"):
        record = Library({"friday": self.table.journal.path}, "en").excerpt().record(audience)
        return {total["name"]: total for total in record.data["totals"]}
