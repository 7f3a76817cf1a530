"""What a server in this process does when a body stalls, or when it fails itself."""

import asyncio

from aiohttp.test_utils import TestClient, TestServer

from syscomb.connectors.engines_file import EnginesFile
from syscomb.server import exchange
from syscomb.server.access import Access
from syscomb.server.app import HttpServer
from syscomb.server.backend import Backend, WaitPolicy
from syscomb.server.profiles import PoolSettings, ServedProfiles
from syscomb.server.service import Service


class Broken(Backend):
    async def combine(self, segments, choices, wait):
        raise KeyError(segments[0].source)

    translate = close = None


def post(**body):
    async def run():
        catalogue = ServedProfiles([], EnginesFile({}), PoolSettings((), None, 1), is_gateway=True)
        server = HttpServer(Service(catalogue, Broken(), WaitPolicy()), Access())
        async with TestClient(TestServer(server.app)) as client, client.post("/v1/combine", **body) as response:
            return response.status, await response.text(), server.load

    return asyncio.run(run())


def test_a_body_that_stalls_gives_its_room_back(monkeypatch):
    async def stalling():
        yield b"{"
        await asyncio.sleep(60)

    monkeypatch.setattr(exchange, "BODY_SECONDS", 0.1)
    status, _, load = post(data=stalling())
    assert (status, load) == (408, exchange.Load())


def test_a_failure_is_logged_without_the_users_text(caplog):
    status, text, load = post(json={"outputs": {}, "source": "confidential"})
    assert (status, load) == (500, exchange.Load())
    assert "KeyError" in caplog.text and "confidential" not in caplog.text + text
