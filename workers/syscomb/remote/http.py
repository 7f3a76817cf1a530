"""The HTTP client for all services: JSON out, and a reply of bounded size back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from syscomb.core.hosts import is_loopback
from syscomb.remote.errors import EngineError, LockedOutError, TransientError

_MAX_REPLY_BYTES = 8 * 2**20


class Call(NamedTuple):
    body: Any
    headers: Mapping[str, str] = {}
    query: Mapping[str, str] = {}


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class HttpClient:
    """For one address, on one event loop. The caller limits the time."""

    def __init__(self, url: URL) -> None:
        import aiohttp

        host = url.host or ""
        self._url = url
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(),
            proxy=None if is_loopback(host) or proxy_bypass(host) else getproxies().get(url.scheme),
            headers={"User-Agent": "syscomb", "Content-Type": "application/json"},
        )

    async def post(self, call: Call) -> Reply:
        import aiohttp

        data, body = json.dumps(call.body, ensure_ascii=False).encode(errors="replace"), bytearray()
        try:
            # A redirection would take the key and the texts to another host.
            async with self._session.post(
                self._url, data=data, headers=call.headers, params=call.query, allow_redirects=False
            ) as response:
                async for piece in response.content.iter_any():
                    body += piece
                    if len(body) > _MAX_REPLY_BYTES:
                        raise EngineError(f"its reply is over {_MAX_REPLY_BYTES // 2**20} MiB")
                return Reply(response.status, response.headers, bytes(body))
        except aiohttp.ClientSSLError:
            raise LockedOutError("its TLS certificate or handshake failed; check url") from None
        except aiohttp.ClientConnectorError:
            raise TransientError("cannot be reached; check url, and that the service runs") from None
        except aiohttp.ClientError as error:
            raise TransientError(f"the connection failed ({type(error).__name__})") from None

    async def close(self) -> None:
        await self._session.close()
