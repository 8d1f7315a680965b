"""The contract's stage on the Foundry stand-in, in a Simple Worldbuilding world."""

from tests.contract.stage import Stage
from tests.foundry.world import SIZE, World, actor, pixels, scene, token

_PATHS = {"hp": "health.value", "hp_max": "health.max"}
_STATUSES = {"hidden": "invisible"}


def _path(stat):
    return _PATHS.get(stat, f"attributes.{stat}.value")


class FoundryStage(Stage):
    def __init__(self, version=14):
        self.world = World(version)
        self._ids = {}

    async def open(self, pieces):
        self._ids = {piece.name: f"piece{number}" for number, piece in enumerate(pieces)}
        actors, tokens = [], {"A": [], "B": []}
        for piece in pieces:
            name = self._ids[piece.name]
            stats = {"hp": None, "hp_max": None} | piece.stats
            actors.append(actor(name, {_path(stat): value for stat, value in stats.items()}, piece.owner))
            look = {"width": piece.size, "height": piece.size, "hidden": not piece.visible}
            side = {"actorLink": bool(piece.owner), "disposition": 1 if piece.owner else -1}
            tokens[piece.map].append(token(name, piece.at, **look, **side) | {"name": piece.name})
        scenes = [scene(name, placed, tokenVision=False) for name, placed in tokens.items()]
        await self.world.open(scenes, actors, tabs=("GM", "Alice", "Bob"))
        return {"adapter": "foundry", "stats": {}}

    async def attach(self, adapter):
        await self.world.pair(adapter.pairing_code())
        await self.world.wait_for_light("connected")

    async def close(self):
        await self.world.close()

    async def drag(self, name, *waypoints, along=()):
        x, y = await self.at(name)
        paths = {}
        for each in (name, *along):
            own_x, own_y = await self.at(each)
            paths[self._ids[each]] = [pixels((to[0] + own_x - x, to[1] + own_y - y)) for to in waypoints]
        await self.world.drag(paths)

    async def drag_without_path(self, name, to):
        await self.world.act("token(arg[0]).update(arg[1], {pathless: true})", [self._ids[name], pixels(to)])

    async def teleport(self, name, to):
        await self.world.teleport(self._ids[name], pixels(to))

    async def edit(self, name, *, rename=None, **stats):
        if rename:
            await self.world.act("token(arg[0]).update({name: arg[1]})", [self._ids[name], rename])
        changes = {f"system.{_path(stat)}": value for stat, value in stats.items()}
        await self.world.act("token(arg[0]).actor.update(arg[1])", [self._ids[name], changes])

    async def toggle(self, name, condition, on):
        arg = [self._ids[name], _STATUSES.get(condition, condition), on]
        await self.world.act("token(arg[0]).actor.toggleStatusEffect(arg[1], {active: arg[2]})", arg)

    async def mark(self, name, at):
        box = {"width": SIZE, "height": SIZE}
        kind, data = (
            "Region",
            {"name": name, "visibility": 2, "shapes": [{"type": "rectangle"} | pixels(at) | box]},
        )
        if self.world.version == 12:
            kind, data = "Drawing", {"text": name, "shape": box} | pixels(at)
        await self.world.act("scene('A').createEmbeddedDocuments(arg[0], [arg[1]])", [kind, data])

    async def type(self, player, command, *, secret=False):
        await self.world.type(f"/gw {command}" if secret else f"!{command}", tab=player)

    async def next_turn(self, steps=1):
        await self.world.act("game.combats.find((each) => each.scene?.id !== 'B').step(arg)", steps)

    async def at(self, name):
        x, y = await self.world.at(self._ids[name])
        assert (x, y) == (int(x), int(y)), f"{name} is off the grid"
        return int(x), int(y)

    async def stat(self, name, stat):
        return await self.world.value(self._ids[name], _path(stat))

    async def conditions(self, name):
        ours = {status: condition for condition, status in _STATUSES.items()}
        return {ours.get(status, status) for status in await self.world.statuses(self._ids[name])}

    async def order(self):
        found = await self.world.read("""game.combats.filter((each) => each.scene?.id !== "B").map((combat) =>
            [combat.turns.map((each) => each.tokenId), combat.combatant?.tokenId ?? null])""")
        turns, current = found[0] if found else ([], None)
        names = {token_id: name for name, token_id in self._ids.items()}
        return [names[each] for each in turns], names.get(current)

    async def drawings(self):
        regions = "[...game.scenes].flatMap((each) => [...each.regions])"
        return await self.world.read(f"{regions}.filter((each) => each.flags.gridwarden).length")

    async def chat(self, viewer):
        return await self.world.chat(viewer)
