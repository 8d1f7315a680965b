from attrs import evolve

from gridwarden.adapters.builtin.adapter import with_condition
from gridwarden.adapters.writes import Channel
from gridwarden.rules.model.board import FOES, PARTY, Map, Token
from gridwarden.rules.model.events import Command, TableSeen, Way
from gridwarden.rules.model.grid import Grid
from tests.contract.stage import Stage


class BuiltinStage(Stage):
    async def open(self, pieces):
        self.pieces = pieces
        return {"adapter": "builtin"}

    async def attach(self, adapter):
        tokens = tuple(
            Token(
                piece.name,
                piece.name,
                piece.map,
                piece.at,
                Grid().block(piece.size),
                {**piece.stats, "pc": True} if piece.owner else piece.stats,
                side=PARTY if piece.owner else FOES,
                owners=frozenset(filter(None, [piece.owner])),
                visible=piece.visible,
            )
            for piece in self.pieces
        )
        self.board = adapter
        adapter.context = evolve(
            adapter.context, remembered=lambda: TableSeen("stage", (Map("A", "A"), Map("B", "B")), tokens)
        )
        adapter.open()

    async def close(self):
        pass

    async def drag(self, name, *waypoints, along=()):
        self.board.drag(name, waypoints, along)

    async def drag_without_path(self, name, to):
        self.board.drag(name, [to], way=Way.GUESSED)

    async def teleport(self, name, to):
        self.board.drag(name, [to], way=Way.TELEPORTED)

    async def edit(self, name, *, rename=None, **stats):
        token = self.board.tokens[name]
        self.board.edit(evolve(token, name=rename or token.name, stats={**token.stats, **stats}))

    async def toggle(self, name, condition, on):
        self.board.edit(with_condition(self.board.tokens[name], condition, on))

    async def mark(self, name, at):
        self.board.mark(name, "A", [at])

    async def type(self, player, command, *, secret=False):
        self.board.context.report(Command(command, player, player == "GM", overheard=not secret, map="A"))

    async def next_turn(self, steps=1):
        order = self.board.orders["A"]
        wraps, place = divmod(order.place + steps, len(order.seats))
        self.board.reorder("A", evolve(order.at(place), round=order.round + wraps))

    async def at(self, name):
        return self.board.tokens[name].at

    async def stat(self, name, stat):
        return self.board.tokens[name].stats.get(stat)

    async def conditions(self, name):
        return {each.name for each in self.board.tokens[name].conditions}

    async def order(self):
        order = self.board.orders.get("A")
        return ([seat.token for seat in order.seats], order.current or None) if order else ([], None)

    async def drawings(self):
        return len(self.board.drawings)

    async def chat(self, viewer):
        return [
            say.text
            for say in self.board.chat
            if say.channel is Channel.PUBLIC
            or say.player == viewer
            or (say.channel is Channel.GM and viewer == "GM")
        ]
