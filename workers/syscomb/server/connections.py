"""Takes connections, and closes idle ones, so that they never use up the process's open files."""

import asyncio
import errno
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

from aiohttp import web

from syscomb.core.errors import SyscombError

_log = logging.getLogger(__name__)

FIRST_REQUEST_SECONDS = 15.0
IDLE_SECONDS = 90.0  # after a request; longer than load balancers keep theirs
_MOST_CONNECTIONS = 10_000
_SHARE_OF_FILES = 0.6  # the rest are for engines, Kafka and the cache


def _most_connections() -> int:
    with suppress(ImportError):
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) > 0:
            return min(_MOST_CONNECTIONS, int(_SHARE_OF_FILES * limit))
    return _MOST_CONNECTIONS


class Connections:
    """Its `middleware` must be the application's first."""

    def __init__(self) -> None:
        self._most, self._has_warned = _most_connections(), False
        self._idle: dict[asyncio.BaseTransport, float] = {}  # each with the time to close it, longest idle first
        self._busy: set[asyncio.BaseTransport] = set()
        self._tasks: list[asyncio.Task[None]] = []

        @web.middleware
        async def middleware(
            request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
        ) -> web.StreamResponse:
            if (transport := request.transport) is None:
                return await handler(request)
            self._idle.pop(transport, None)
            self._busy.add(transport)
            try:
                return await handler(request)
            finally:
                self._busy.discard(transport)
                self._idle[transport] = monotonic() + IDLE_SECONDS

        self.middleware = middleware

    def listen(self, runner: web.AppRunner, host: str, port: int) -> int:
        """On each of the host's addresses. Returns the port."""
        try:
            for family, *_, address in dict.fromkeys(
                socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
            ):
                listener = socket.create_server((address[0], port), family=family, backlog=1024)
                listener.setblocking(False)
                port = listener.getsockname()[1]
                self._tasks.append(asyncio.create_task(self._accept(listener, runner)))
        except OSError as error:
            if not self._tasks or error.errno == errno.EADDRINUSE:
                raise SyscombError(
                    f"cannot listen on {host}:{port} ({error.strerror}); choose another --port"
                ) from None
        self._tasks.append(asyncio.create_task(self._time_out()))
        return port

    async def stop_listening(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _accept(self, listener: socket.socket, runner: web.AppRunner) -> None:
        loop = asyncio.get_running_loop()
        with listener:
            while runner.server:
                try:
                    connection, _ = await loop.sock_accept(listener)
                    await self._make_room()
                    transport, _ = await loop.connect_accepted_socket(runner.server, connection)
                except OSError as error:
                    self._warn_once(f"cannot take a connection ({error.strerror})")
                    await asyncio.sleep(0.1)
                else:
                    if transport not in self._busy:
                        self._idle.setdefault(transport, monotonic() + FIRST_REQUEST_SECONDS)

    async def _make_room(self) -> None:
        """With none idle, new ones wait in the system's backlog."""
        while len(self._idle) + len(self._busy) >= self._most:
            if not (transport := next(iter(self._idle), None)):
                await asyncio.sleep(0.05)
                continue
            if not transport.is_closing():
                self._warn_once(f"{self._most} connections are open, so the longest idle are closed")
            self._close(transport)

    async def _time_out(self) -> None:
        while True:
            await asyncio.sleep(1)
            for transport in [each for each, due in self._idle.items() if due < monotonic() or each.is_closing()]:
                self._close(transport)

    def _close(self, transport: asyncio.BaseTransport) -> None:
        del self._idle[transport]
        transport.abort()  # type: ignore[attr-defined]

    def _warn_once(self, cause: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            _log.warning("%s; raise `ulimit -n` for more. This is said only once", cause)
