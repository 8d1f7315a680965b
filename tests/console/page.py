"""The console in Chromium, as a GM's hands use it."""

from gridwarden.bridge.console.access import login_link
from tests.harness import DEADLINE

STATE = "(await import('/console/static/main.js')).state"


def link_to(desk):
    return login_link(desk.daemon.address, desk.daemon.folder.secret())


class Console:
    def __init__(self, page):
        self.page = page

    def __call__(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def button(self, name, within="body"):
        return self(within).get_by_role("button", name=name, exact=True)

    async def open(self, link):
        await self.page.goto(link)
        await self("#light.on").wait_for()

    async def read(self, expression):
        """`expression` may use `state`."""
        return await self.page.evaluate(f"async () => {{ const state = {STATE}; return {expression}; }}")

    async def pixel(self, cell):
        await self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        x, y = await self.read(f"state.board.toScreen(state.board.grid.centre({list(cell)}))")
        box = await self("#map canvas").bounding_box()
        return box["x"] + x, box["y"] + y

    async def hover(self, cell):
        await self.page.mouse.move(*await self.pixel(cell))

    async def click(self, cell):
        await self.page.mouse.click(*await self.pixel(cell))

    async def drag(self, start, *cells):
        await self.hover(start)
        await self.page.mouse.down()
        for cell in cells:
            await self.page.mouse.move(*await self.pixel(cell), steps=6)
        await self.page.mouse.up()

    async def type(self, line):
        await self("#line").fill(line)
        await self("#line").press("Enter")


def at(desk, route):
    return link_to(desk).replace("/?", f"/{route}?")


class Socket:
    def __init__(self, socket):
        self.socket, self.updates = socket, []

    async def until(self, key):
        while key not in (message := await self.socket.receive_json(timeout=DEADLINE)):
            self.updates.append(message)
        return message

    def told(self, key):
        return next(update[key] for update in reversed(self.updates) if key in update)

    async def ask(self, ask, **details):
        await self.socket.send_json({"id": 1, "ask": ask, **details})
        return await self.until("id")
