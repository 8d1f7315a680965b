"""Who may link: the page's origin, the secret and the protocol version."""

import hmac
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _parts(address: str) -> tuple[str, str, int] | None:
    try:
        url = urlsplit(address.strip())
        if url.scheme in _DEFAULT_PORTS and url.hostname:
            return url.scheme, url.hostname, url.port or _DEFAULT_PORTS[url.scheme]
    except ValueError:
        pass
    return None


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def origin_allowed(origin: str, listed: Iterable[str]) -> bool:
    """Whether a page is on this computer or listed. A listed address may have a path, or no scheme."""
    if (parts := _parts(origin)) is None:
        return False
    forms = (
        [each] if "://" in each else [f"http://{each}", f"https://{each}"] for each in map(str.strip, listed)
    )
    return _is_loopback(parts[1]) or any(_parts(form) == parts for group in forms for form in group)


def same_secret(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def download_key(secret: str) -> str:
    """The key in the module's address. Players can see that, so it must not be the link's secret."""
    return hmac.new(secret.encode(), b"foundry module", "sha256").hexdigest()[:20]
