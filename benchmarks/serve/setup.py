"""Four mock services that replay a suite, in a process of their own, and a load generator."""

import asyncio
import gc
import multiprocessing
import os
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import aiohttp
import psutil

from benchmarks.queue.setup import read_suite
from support.services import KEY, MockService, write_engines

DELAYS = 0.8, 0.5, 0.3, 0.1  # seconds a call
KINDS = "openai", "deepl", "google", "azure"
LANGUAGE = "en-GB"  # the mocks replay whatever it is


def distinct_segments(suite: Path, count: int) -> list[tuple[str, dict[str, str]]]:
    """With the suite's first four engines. Trailing spaces tell repeats apart, which would be asked for only once."""
    segments = {}
    for source, outputs in read_suite(suite, count):
        while source in segments:
            source += " "
        segments[source] = dict(list(outputs.items())[: len(DELAYS)])
    return list(segments.items())


def _replay(segments, kinds, pipe):
    gc.disable()  # a full collection would count as the server's delay
    by_source, services = dict(segments), {}

    def answer(name, text):
        return by_source[text][name] if text in by_source else text  # asked again, with its markup hidden

    for name, kind, delay in zip(segments[0][1], kinds, DELAYS, strict=True):
        services[name] = MockService(kind, partial(answer, name), lambda texts, d=delay: d)
    pipe.send({name: service.settings() for name, service in services.items()})
    while pipe.recv():
        pipe.send(sum(len(service.calls) for service in services.values()))


@contextmanager
def replaying(segments, folder: Path, kinds=KINDS):
    """Yields the engines' settings, slowest first, which are also in engines.toml, and a count of all calls."""
    os.environ["MOCK_KEY"] = KEY
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=_replay, args=(segments, kinds, theirs))
    process.start()
    try:
        tables = ours.recv()
        write_engines(folder / "engines.toml", tables)
        yield tables, lambda: ours.send(True) or ours.recv()
    finally:
        process.kill()


async def post_steadily(url, bodies, rate, headers=None):
    """Whether or not earlier ones have been answered. Returns each reply with its seconds since it was due."""
    gc.disable()  # as in the mocks
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), headers=headers) as session:

        async def post(body, due):
            async with session.post(url, json=body) as response:
                return await response.json(), time.monotonic() - due

        start, tasks = time.monotonic(), []
        for number, body in enumerate(bodies):
            await asyncio.sleep((due := start + number / rate) - time.monotonic())
            tasks.append(asyncio.create_task(post(body, due)))
        return await asyncio.gather(*tasks)


def _foreign_cpu_seconds():
    machine, own = psutil.cpu_times(), psutil.Process()
    ours = sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])
    return machine.user + machine.nice + machine.system - ours


@contextmanager
def reporting_load():
    """Times mean little if something else had the cores."""
    start, before = time.monotonic(), _foreign_cpu_seconds()
    yield
    cores = max(0, _foreign_cpu_seconds() - before) / (time.monotonic() - start)
    print(f"  meanwhile, other programs used {cores:.1f} of {os.cpu_count()} cores", flush=True)
