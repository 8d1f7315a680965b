"""Who may use the daemon's port."""

import hmac
import ipaddress
import socket
from functools import cache

from aiohttp import web

from gridwarden.rules.text.sentences import Text, text

PAGE = "/console/"
COOKIE_AGE = 400 * 24 * 3600


def _derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()[:32]


def login_link(address: str, secret: str) -> str:
    """Its key opens the console, and tells nothing of the secret that it comes from."""
    return f"{address}{PAGE}?key={_derived(secret, 'console')}"


def invitation(address: str, secret: str) -> Text:
    """For the terminal. Never log it."""
    return text("console.invitation", link=login_link(address, secret))


def _cookie(secret: str) -> str:
    # Cookies ignore ports, so a demo beside the real daemon needs a name of its own.
    return f"gridwarden-{_derived(secret, 'cookie')[:8]}"


def _is(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), wanted.encode())


def has_secret(request: web.Request, secret: str) -> bool:
    return _is(request.headers.get("Authorization", ""), f"Bearer {secret}")


def is_logged_in(request: web.Request, secret: str) -> bool:
    offered = (request.query.get("key", ""), request.cookies.get(_cookie(secret), ""))
    return any(_is(key, _derived(secret, "console")) for key in offered)


def log_in(response: web.StreamResponse, secret: str) -> None:
    key = _derived(secret, "console")
    response.set_cookie(_cookie(secret), key, path=PAGE, max_age=COOKIE_AGE, httponly=True, samesite="Lax")


@cache
def _own_names() -> set[str]:
    machine = socket.gethostname().lower()
    return {"localhost", machine, f"{machine.partition('.')[0]}.local"}


def is_foreign(request: web.Request) -> bool:
    """Another site's page, or a name that someone else could point at this machine."""
    host = request.headers.get("Host", "").lower()
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return True
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name not in _own_names()
    return False
