"""Who may use the server."""

import hmac
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from aiohttp import web
from yarl import URL

from syscomb.core.hosts import is_loopback
from syscomb.server.refusals import RefusalError


@dataclass(frozen=True)
class Access:
    key: str | None = None
    checks_host: bool = True  # a server that listens beyond loopback goes by many names, and has a key
    hosts: tuple[str, ...] = ()  # beside loopback's names
    origins: Collection[str] = ()  # beside the server's own
    allows_protect: bool = False

    def check_browser(self, request: web.Request) -> None:
        """Any page can make its visitor's browser send requests here, also under a name that it points at loopback."""
        host, origin = request.headers.get("Host", "localhost"), request.headers.get("Origin")
        if self.checks_host and not _is_own_name(host, self.hosts):
            raise RefusalError(403, "the server does not go by this Host; start it with --allow-host")
        if origin is not None and origin not in self.origins and origin.partition("://")[2].lower() != host.lower():
            raise RefusalError(403, "pages from this Origin may not use the server; start it with --allow-origin")

    def check_key(self, given: object, status: int, remedy: str) -> None:
        if self.key and not (
            isinstance(given, str) and hmac.compare_digest(given.encode(errors="replace"), self.key.encode())
        ):
            raise RefusalError(status, f"the key is missing or wrong; send it as {remedy}")


@lru_cache(maxsize=16)
def _is_own_name(host: str, allowed: tuple[str, ...]) -> bool:
    try:
        name = URL.build(authority=host).host or ""
    except ValueError:
        return False
    return is_loopback(name) or name in allowed


def credentials(request: web.Request, scheme: str) -> str | None:
    """What follows this scheme in the Authorization header."""
    given, _, rest = request.headers.get("Authorization", "").partition(" ")
    return rest.strip() if given.lower() == scheme.lower() else None
