"""A world on the Foundry stand-in, with the shipped module running in each user's tab."""

import asyncio

from tests.foundry.browser import chromium
from tests.harness import until

SIZE = 100
PADDING = 1000
USERS = {"GM": 4, "Helper": 3, "Alice": 1, "Bob": 1}

_HELPERS = """
    const scene = (name) => game.scenes.find((each) => each.name === name);
    const token = (id) => game.scenes.map((each) => each.tokens.get(id)).find(Boolean);
"""


def pixels(cell):
    return {"x": PADDING + cell[0] * SIZE, "y": PADDING + cell[1] * SIZE}


def scene(name, tokens=(), **fields):
    """40 by 40 squares that every player may look at. The id is the name."""
    size = {"width": 40 * SIZE, "height": 40 * SIZE, "padding": 0.25}
    plain = {"_id": name, "name": name, "active": name == "A", "ownership": {"default": 2}}
    return plain | size | {"tokens": list(tokens)} | fields


def actor(name, system=None, owner=None, **fields):
    ownership = {"default": 0} | ({f"user{owner}": 3} if owner else {})
    return {"_id": name, "name": name, "system": system or {}, "ownership": ownership} | fields


def token(name, at=(0, 0), **fields):
    """The id, and unless given the actor's, is the name."""
    return {"_id": name, "name": name, "actorId": name, "displayName": 50} | pixels(at) | fields


class World:
    def __init__(self, version=14, system="worldbuilding", language="en"):
        """`system` may have a version after it: `dnd5e 6.0.1`."""
        self.version = version
        system, _, release = system.partition(" ")
        self._plain = {"id": "friday", "version": version, "system": system, "language": language}
        self._plain["systemVersion"] = release or "5.3.3"
        self.chromium = chromium()
        self.page, self._released = None, False

    async def open(self, scenes, actors=(), combats=(), tabs=("GM",), site=None, released=False, midi=None):
        """With `midi`, Midi-QOL is on and has these settings."""
        users = [{"_id": f"user{name}", "name": name, "role": role} for name, role in USERS.items()]
        data = {"users": users, "scenes": list(scenes), "actors": list(actors), "combats": list(combats)}
        data["midi"], self._released = midi, released
        data["module"] = "/released/gridwarden/" if released else "/modules/gridwarden/"
        self.page = await self.chromium.page()
        await self.do(self.page.goto(f"{site or f'http://127.0.0.1:{self.chromium.port}'}/index.html"))
        try:
            async with asyncio.timeout(60):
                await self.server("server.open(...arg)", [self._plain | data, list(tabs)])
        except TimeoutError:
            raise AssertionError(await self.server("server.errors")) from None

    async def close(self):
        """Fails if anything threw in any tab."""
        if self.page:
            errors = await self.server("server.errors")
            await self.chromium.give_back(self.page)
            self.page = None
            assert errors == [], errors

    async def do(self, call):
        return await self.chromium.do(call)

    async def server(self, expression, arg=None):
        return await self.do(self.page.evaluate(f"(arg) => {expression}", arg))

    def frame(self, tab="GM"):
        return next(frame for frame in self.page.frames if frame.name == tab and not frame.is_detached())

    async def read(self, expression, arg=None, tab="GM"):
        """Evaluate in a user's tab, where `scene(name)` and `token(id)` find documents."""
        return await self.do(
            self.frame(tab).evaluate(f"async (arg) => {{{_HELPERS} return {expression}; }}", arg)
        )

    async def act(self, expression, arg=None, tab="GM"):
        await self.read(f"void await ({expression})", arg, tab)

    async def join(self, tab, user, browser=None):
        await self.server("server.join(...arg)", [tab, user, browser or tab])

    async def leave(self, tab):
        await self.server("server.leave(arg)", tab)

    async def pair(self, code, tab="GM"):
        fill = "Object.assign(document.querySelector('#gridwarden input'), {value: arg})"
        await self.act(f"{fill}.form.requestSubmit()", code, tab)

    async def light(self, tab="GM"):
        return await self.read("document.querySelector('#gridwarden .light').dataset.state", tab=tab)

    async def wait_for_light(self, state, tab="GM"):
        await until(lambda: self.light(tab), state)

    async def drag(self, paths, tab="GM"):
        """`paths` has each token's waypoints in pixels. On v12, waypoints need the ruler."""
        names, first = list(paths), next(iter(paths))
        update = "token(arg[0]).parent.updateEmbeddedDocuments('Token', arg[1], arg[2])"
        if self.version >= 13:
            movement = {name: {"waypoints": path, "method": "dragging"} for name, path in paths.items()}
            await self.act(update, [first, [{"_id": name} for name in names], {"movement": movement}], tab)
        elif len(paths[first]) > 1:
            for measured in paths.items():
                await self.act("canvas.controls.ruler.moveToken(token(arg[0]), arg[1])", measured, tab)
        else:
            await self.act(update, [first, [{"_id": name} | to for name, (to,) in paths.items()], {}], tab)
        if not self._released:
            await self.act("(await import('/modules/gridwarden/scripts/moves.js')).movesMade()", tab=tab)

    async def be_patient(self, *tabs):
        """The module's time limits become a hundred times as long, so that a busy machine changes nothing."""
        slow = "((real) => (window.setTimeout = (run, time) => real(run, time >= 300 ? time * 100 : time)))"
        for tab in tabs:
            await self.act(f"{slow}(window.setTimeout.bind(window))", tab=tab)

    async def teleport(self, name, to, tab="GM"):
        call = (
            "move({...arg[1], action: 'displace'})"
            if self.version >= 13
            else "update(arg[1], {teleport: true})"
        )
        await self.act(f"token(arg[0]).{call}", [name, to], tab)

    async def type(self, text, tab="GM", selected=None):
        await self.act("client.type(...arg)", [text, selected], tab)

    async def at(self, name, tab="GM"):
        x, y = await self.read("[token(arg)._source.x, token(arg)._source.y]", name, tab)
        return (x - PADDING) / SIZE, (y - PADDING) / SIZE

    async def value(self, name, path, tab="GM"):
        return await self.read(
            "foundry.utils.getProperty(token(arg[0]).actor.system, arg[1])", [name, path], tab
        )

    async def statuses(self, name):
        return set(await self.read("[...token(arg).actor.statuses]", name))

    async def chat(self, tab="GM", only_ours=True):
        """What this tab shows, enriched and then read as plain text."""
        ours = "each.flags.gridwarden?.ours" if only_ours else "true"
        texts = await self.read(
            f"""Promise.all(game.messages.filter((each) => each.visible && {ours}).map(async (message) => {{
                const html = (await client.enrichHTML(message.content)).replaceAll("<br>", "\\n");
                return new DOMParser().parseFromString(html, "text/html").body.textContent;
            }}))""",
            tab=tab,
        )
        return [each.replace("\u2060", "") for each in texts]
