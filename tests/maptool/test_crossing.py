"""Our writes and a player's drags, vetoes and edits, crossing on slow links in a seeded order."""

import random
from collections import deque

import pytest

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.writes import Landed, Place, SetCondition, SetStat
from gridwarden.rules.model.events import MoveVetoed, TokenSeen, TokensMoved
from gridwarden.rules.model.grid import Grid
from tests.maptool.moves import drag, dropped, put, update
from tests.maptool.recorded import BORIN, CRYPT
from tests.maptool.server import World, copy_of
from tests.maptool.stage import cell_of, pixel
from tests.maptool.table import Table

TICK, SLOWEST = 0.05, 0.4


class Crossing:
    def __init__(self, seed):
        self.dice, self.table = random.Random(seed), Table()
        self.server, self.player = self.table.server, World(self.table.server.campaign)
        self.links = {name: deque() for name in ("from us", "from player", "to us", "to player")}
        self.health, self.at, self.prone = 31, (2, 4), True
        self.edits, self.landed = [], []

    def send(self, link, *messages):
        due = self.table.time + self.dice.uniform(0, SLOWEST)
        self.links[link].extend((due, copy_of(message)) for message in messages)

    def arrived(self, link):
        while self.links[link] and self.links[link][0][0] <= self.table.time:
            yield self.links[link].popleft()[1]

    def tick(self):
        self.hear(self.table.wait(TICK))
        self.send("from us", *self.table.sent)
        self.table.sent.clear()
        for source, target in self.dice.sample([("from us", "to player"), ("from player", "to us")], 2):
            for message in self.arrived(source):
                self.server.apply(message)
                if message.HasField("get_zone"):
                    self.send("to us", wire.Message(put_zone={"zone": self.server.zone(CRYPT)}))
                else:
                    self.send(target, message)
        for message in self.arrived("to player"):
            self.player.apply(message)
        for message in self.arrived("to us"):
            self.hear(self.table.hear(message))

    def hear(self, reports):
        for report in reports:
            match report:
                case TokenSeen(token, before, quiet=False):
                    assert token.conditions == before.conditions
                    self.health = token.stats["hp"]
                    assert self.health in self.edits
                case TokensMoved((move,)):
                    assert move.path[0] == self.at
                    self.at = move.path[-1]
                case MoveVetoed(_, back_to):
                    self.at = back_to
                case Landed(write, stats):
                    assert not stats
                    self.landed.append(write)

    def rule(self):
        before, self.health, self.prone = self.health, self.health - self.dice.randint(1, 5), not self.prone
        self.hear(self.table.write(SetStat(BORIN, "hp", before, self.health)))
        self.hear(self.table.write(SetCondition(BORIN, "prone", self.prone)))
        if self.dice.random() < 0.5:
            self.at = self.cell()
            self.hear(self.table.write(Place(BORIN, self.at)))

    def play(self, *, edits):
        token = copy_of(self.player.token(BORIN))
        if edits and self.dice.random() < 0.3:
            self.edits.append(1000 * (len(self.edits) + 1))
            messages = [update(CRYPT, BORIN, Update.PROPERTY, "HP", str(self.edits[-1]))]
        else:
            path = Grid().line(cell_of(token), self.cell())
            messages = drag(CRYPT, dropped(token, pixel(path[-1]), path))
            if self.dice.random() < 0.3:
                token.ClearField("path")
                messages.append(put(CRYPT, token))
        for message in messages:
            self.player.apply(message)
        self.send("from player", *messages)

    def cell(self):
        return self.dice.randrange(5), self.dice.randrange(5)


def play_through(seed):
    game = Crossing(seed)
    for _ in range(12):
        game.rule() if game.dice.random() < 0.5 else game.play(edits=seed % 2)
        for _ in range(game.dice.choice([0, 1, 3, 10, 40])):
            game.tick()
    for _ in range(200):
        game.tick()
    for peer in (game.server, game.player):
        held = int(peer.properties(BORIN)["HP"]), cell_of(peer.token(BORIN)), "Prone" in peer.states(BORIN)
        assert held == (game.health, game.at, game.prone)
    assert sorted(game.landed) == sorted(f"w{number + 1}" for number in range(game.table.count))
    if game.edits:
        assert game.edits[-1] - 100 < game.health <= game.edits[-1]


@pytest.mark.parametrize("seed", range(60))
def test_all_peers_end_as_the_rules_were_told(seed):
    play_through(seed)
