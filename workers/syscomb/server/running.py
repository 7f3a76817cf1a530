"""Runs the server until it is told to stop."""

import asyncio
import gc
import logging
import signal
from time import monotonic

from aiohttp import web
from yarl import URL

from syscomb.server.app import HttpServer
from syscomb.server.service import Service

_log = logging.getLogger(__name__)

DRAIN_SECONDS = 15  # then requests go ahead with the engines that they have heard
_LAST_SECONDS = 4


def new_runner(app: web.Application) -> web.AppRunner:
    # aiohttp's own log quotes malformed requests, with their keys.
    logging.getLogger("aiohttp.server").disabled = True
    return web.AppRunner(
        app, access_log=None, handler_cancellation=True, auto_decompress=False, shutdown_timeout=_LAST_SECONDS / 2
    )


async def run_server(server: HttpServer, service: Service, host: str, port: int) -> None:
    """Serve until SIGTERM or SIGINT, and then answer the requests that were taken."""
    stop = asyncio.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = new_runner(server.app)
    await runner.setup()
    refreshing = asyncio.create_task(_refresh_profiles(service))
    try:
        port = server.connections.listen(runner, host, port)
        # A full collection over the libraries' objects would hold every request up for tens of milliseconds.
        gc.freeze()
        _log.info("ready on %s", URL.build(scheme="http", host=host, port=port))
        await stop.wait()
        _log.info("stopping")
        server.is_stopping = True
        await server.connections.stop_listening()
        await _drain(server, DRAIN_SECONDS)
        service.backend.hurry()
        await _drain(server, _LAST_SECONDS)
    finally:
        refreshing.cancel()
        await server.connections.stop_listening()
        await runner.cleanup()
        await service.backend.close()


async def _drain(server: HttpServer, seconds: float) -> None:
    give_up = monotonic() + seconds
    while server.load.requests and monotonic() < give_up:
        await asyncio.sleep(0.02)


async def _refresh_profiles(service: Service) -> None:
    while service.catalogue.names:
        await asyncio.sleep(1)
        await asyncio.to_thread(service.catalogue.profiles.refresh)
