import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import aiohttp

from support.cluster import free_port, http_get, wait_until
from support.services import write_engines
from support.serving import Server
from syscomb.connectors.engines_file import open_engines
from syscomb.server import running
from syscomb.server.access import Access
from syscomb.server.app import HttpServer
from syscomb.server.backend import WaitPolicy
from syscomb.server.embedded import Embedded
from syscomb.server.profiles import PoolSettings, ServedProfiles
from syscomb.server.service import Service

BODY = {"text": "tide", "deadline": 200, "options": {"target_lang": "de"}}


def test_sigterm_answers_what_was_taken_and_takes_no_more(mock, tmp_path):
    service = mock("deepl", delay=lambda texts: 1.5)
    engines = write_engines(tmp_path / "e.toml", {"only": service.settings()})
    with closing(Server(tmp_path, "--engines", engines)) as server, ThreadPoolExecutor() as pool:
        taken = pool.submit(server.call, "/v1/translate", BODY)
        wait_until(lambda: service.calls, "the engine's call")
        server.popen.terminate()
        wait_until(lambda: http_get(server.port, "/readyz")[0] != 200, "the server to close its port")
        assert taken.result().body["text"] == "TIDE" and server.popen.wait(30) == 0
        assert "Traceback" not in server.log and "tide" not in server.log


def test_a_request_that_outlasts_the_drain_goes_ahead_with_what_it_has(monkeypatch):
    async def quick(texts):
        return texts

    async def stuck(texts):
        os.kill(os.getpid(), signal.SIGTERM)  # the server below has taken the signal over
        await asyncio.sleep(200)

    async def run(port):
        catalogue = ServedProfiles([], open_engines({"quick": quick, "stuck": stuck}), PoolSettings((), None, 1), False)
        service = Service(catalogue, Embedded(catalogue, None), WaitPolicy())
        serving = asyncio.create_task(running.run_server(HttpServer(service, Access()), service, "127.0.0.1", port))
        await asyncio.to_thread(wait_until, lambda: http_get(port, "/readyz")[0], "the server")
        async with aiohttp.request("POST", f"http://127.0.0.1:{port}/v1/translate", json=BODY) as response:
            result = await response.json()
        await serving
        return result

    monkeypatch.setattr(running, "DRAIN_SECONDS", 0.2)
    result = asyncio.run(run(free_port()))
    assert (result["text"], result["missing"]) == ("tide", ["stuck"])
