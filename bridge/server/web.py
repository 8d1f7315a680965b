"""The daemon's port: the console, control routes for our own command line, and each table's link."""

from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web

from gridwarden.bridge.console import access
from gridwarden.bridge.console.host import Host
from gridwarden.bridge.console.routes import Console
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.status import status_of, words_of
from gridwarden.rules.model.events import Command
from gridwarden.rules.text.catalogue import Catalogue
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

TABLES = web.AppKey("tables", Mapping[str, Table])
CATALOGUE = web.AppKey("catalogue", Catalogue)
SECRET = web.AppKey("secret", str)

_PRIVATE = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def application(host: Host) -> web.Application:
    app = web.Application(middlewares=[_guard])
    app[TABLES], app[SECRET] = host.tables, host.folder.secret()
    app[CATALOGUE] = catalogue(host.config.language)
    app.router.add_get("/control/status", _status)
    app.router.add_post("/control/do", _do)
    app.router.add_route("*", "/link/{table}", _link, name="link")
    app.router.add_route("*", "/link/{table}/{path:.*}", _link, name="link-below")
    Console(host).add_to(app)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Every route needs the secret, except a table's link, which checks its own, and the page's code."""
    route, secret, words = request.match_info.route.name, request.app[SECRET], request.app[CATALOGUE]
    if route in ("link", "link-below"):
        return await handler(request)
    if access.is_foreign(request):
        raise web.HTTPForbidden(text=words.render(text("console.foreign")))
    logged_in = not request.path.startswith("/control/") and access.is_logged_in(request, secret)
    if not (logged_in or access.has_secret(request, secret) or route in ("static", "signpost")):
        raise web.HTTPUnauthorized(text=words.render(text("console.log-in")))
    response = await handler(request)
    if not response.prepared:
        response.headers.update({**_PRIVATE, **response.headers})
    return response


async def _status(request: web.Request) -> web.Response:
    return web.json_response(
        {"tables": {name: status_of(table) for name, table in request.app[TABLES].items()}}
    )


async def _do(request: web.Request) -> web.Response:
    try:
        body = await request.json()
        line, name, actor, map = (str(body.get(key) or "") for key in ("command", "table", "as", "map"))
    except (ValueError, AttributeError):
        raise web.HTTPBadRequest from None
    tables = request.app[TABLES]
    chosen = pick(name, tables) if name else next(iter(tables)) if len(tables) == 1 else None
    if chosen is None:
        said = request.app[CATALOGUE].render(text("control.which-table", tables=", ".join(tables)))
        return web.json_response({"refused": True, "said": [said]})
    table = tables[chosen]
    ruling = table.command(Command(line.strip().removeprefix("!"), actor=actor, map=map))
    return web.json_response({"refused": ruling.refused, "said": words_of(table, ruling)})


async def _link(request: web.Request) -> web.StreamResponse:
    table = request.app[TABLES].get(request.match_info["table"])
    response = await table.adapter.serve(request, request.match_info.get("path", "")) if table else None
    if response is None:
        raise web.HTTPNotFound
    return response
