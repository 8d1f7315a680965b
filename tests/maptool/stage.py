"""The contract suite's stage, on the stand-in server."""

import html
import re

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.rules.model.grid import Grid
from gridwarden.rules.text.sheet import read_stat, write_stat
from tests.contract.stage import Stage
from tests.maptool.moves import drag, dropped, guid, new_token, put, said, update, whispered
from tests.maptool.recorded import PASSWORD
from tests.maptool.server import Server, copy_of, set_entry

SIZE, OFFSET = 50, (-13, -7)
STATES = ("Hidden", "Prone", "Unconscious", "Dead")


def pixel(cell):
    return cell[0] * SIZE + OFFSET[0], cell[1] * SIZE + OFFSET[1]


def cell_of(token):
    return (token.x - OFFSET[0]) // SIZE, (token.y - OFFSET[1]) // SIZE


def property_for(stat):
    return "HP" if stat == "hp" else stat


class MapToolStage(Stage):
    async def open(self, pieces):
        grid = {"x": OFFSET[0], "y": OFFSET[1], "size": SIZE, "square": {}}
        campaign = wire.Campaign(id=guid(), definitions={"states": [{"name": {"value": s}} for s in STATES]})
        zones = {}
        for name in "AB":
            zone = zones[name] = campaign.zones.add(id=guid(), name=name, grid=grid, units=5, visible=True)
            zone.initiative.CopyFrom(wire.Initiative(current=-1, round=-1, zone=zone.id))
        self.ids = {}
        for piece in pieces:
            token = new_token(
                piece.name,
                pixel(piece.at),
                {property_for(stat): write_stat(value) for stat, value in piece.stats.items()},
                piece.size,
                visible=piece.visible,
                kind="PC" if piece.owner else "NPC",
                owners=[piece.owner] if piece.owner else [],
            )
            zones[piece.map].tokens.append(token)
            self.ids.setdefault(piece.name, token.id)
        roles = {"GM": "GM", "Alice": "PLAYER", "Bob": "PLAYER"}
        self.server = await Server(
            campaign, {name: (role, zones["A"].id) for name, role in roles.items()}
        ).start()
        return {
            "adapter": "maptool",
            "port": self.server.port,
            "password": PASSWORD,
            "version": "1.18.6",
            "stats": {"hp": "HP"},
        }

    async def close(self):
        await self.server.stop()

    def _find(self, name):
        zone, token = self.server.find(self.ids[name])
        return zone.id, copy_of(token)

    async def drag(self, name, *waypoints, along=()):
        zone, leader = self._find(name)
        path = Grid().through([cell_of(leader), *map(tuple, waypoints)])
        tokens = []
        for token in (self._find(each)[1] for each in (name, *along)):
            dx, dy = cell_of(token)[0] - path[0][0], cell_of(token)[1] - path[0][1]
            cells = [(x + dx, y + dy) for x, y in path]
            tokens.append(dropped(token, pixel(cells[-1]), cells))
        self.server.relay(*drag(zone, *tokens))

    async def drag_without_path(self, name, to):
        zone, token = self._find(name)
        self.server.relay(*drag(zone, dropped(token, pixel(to), [cell_of(token), to])))

    async def teleport(self, name, to):
        zone, token = self._find(name)
        self.server.relay(update(zone, token.id, Update.XY, *pixel(to)))

    async def edit(self, name, *, rename=None, **stats):
        zone, token = self._find(name)
        token.name = rename or token.name
        for stat, value in stats.items():
            key = property_for(stat)
            set_entry(
                token.properties,
                lambda p, key=key: p.key.lower() == key.lower(),
                key=key,
                value=write_stat(value),
            )
        self.server.relay(put(zone, token, "edit_token"))

    async def toggle(self, name, condition, on):
        zone, token = self._find(name)
        entry = {"name": condition.title(), "value": {"flag": True}} if on else {}
        set_entry(token.states, lambda state: state.name == condition.title(), **entry)
        self.server.relay(put(zone, token))

    async def mark(self, name, at):
        self.server.relay(put(self.server.zone("A").id, new_token(name, pixel(at), layer="OBJECT")))

    async def type(self, player, command, *, secret=False):
        self.server.relay(whispered(player, "Gridwarden", command) if secret else said(player, f"!{command}"))

    async def next_turn(self, steps=1):
        listed = copy_of(self.server.zone("A").initiative)
        wraps, listed.current = divmod(listed.current + steps, len(listed.seats))
        listed.round = 1 if listed.round < 0 else listed.round + wraps
        self.server.relay(wire.Message(set_initiative={"initiative": listed}))

    async def at(self, name):
        return cell_of(self._find(name)[1])

    async def stat(self, name, stat):
        held = {key.lower(): raw for key, raw in self.server.properties(self.ids[name]).items()}
        return read_stat(held.get(stat, ""))

    async def conditions(self, name):
        return {state.lower() for state in self.server.states(self.ids[name])}

    async def order(self):
        listed, names = self.server.zone("A").initiative, {id: name for name, id in self.ids.items()}
        seated = [names[seat.token] for seat in listed.seats]
        return seated, seated[listed.current] if listed.current >= 0 and seated else None

    async def drawings(self):
        return len(self.server.figures())

    async def chat(self, viewer):
        def shows(line):
            whisper = line.channel == 5 and line.target.value.lower() == viewer.lower()
            return whisper or line.channel in (0, 1) or (line.channel == 2 and viewer == "GM")

        lines = (each.line.html.replace("<br>", "\n") for each in self.server.got("chat") if shows(each.line))
        return [html.unescape(re.sub("<[^>]*>", "", line)).removeprefix("Gridwarden: ") for line in lines]
