"""`syscomb serve`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import optional_broker, profile_arguments, start_log
from syscomb.core.errors import SyscombError
from syscomb.core.hosts import is_loopback

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker
    from syscomb.server.access import Access

KEY_VARIABLE = "SYSCOMB_API_KEY"


def _listening(
    host: Annotated[str, typer.Option(help=f"Any but loopback needs a key in {KEY_VARIABLE}.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port, and logs it.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name under which a proxy passes requests on. Repeats.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Pages from here may call the server. Repeats.")
    ] = None,
    allow_protect: Annotated[
        bool, typer.Option("--allow-protect", help="Let requests bring regular expressions in `protect`.")
    ] = False,
) -> "tuple[str, int, Access]":
    from syscomb.server.access import Access

    key = os.environ.get(KEY_VARIABLE, "").strip() or None
    if not key and not is_loopback(host):
        raise SyscombError(f"on {host}, anyone could use the server and its engines; set {KEY_VARIABLE} first")
    hosts, origins = tuple(map(str.lower, allow_host or ())), [url.rstrip("/") for url in allow_origin or ()]
    return host, port, Access(key, is_loopback(host), hosts, origins, allow_protect)


@app.command()
@with_groups(listening=_listening, broker=optional_broker)
def serve(
    listening: "tuple[str, int, Access]",
    broker: "Broker | None",
    engines: Annotated[
        Path | None, typer.Option(envvar="SYSCOMB_ENGINES", help="The engines file. Without one, it only combines.")
    ] = None,
    profile: Annotated[
        list[str] | None,
        typer.Option(envvar="SYSCOMB_PROFILE", help="PATH or NAME=PATH; repeats. Picked by name or by languages."),
    ] = None,
    cache: options.CacheFolder = None,
    glossaries: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the glossaries of DeepL's clients here. Default: in memory."),
    ] = None,
    deadline: Annotated[
        float | None,
        typer.Option(
            envvar="SYSCOMB_DEADLINE",
            min=0.001,
            max=300,
            help="Seconds to wait for engines. Default: 10, or 4 for DeepL's clients.",
        ),
    ] = None,
    quorum: Annotated[
        int | None, typer.Option(envvar="SYSCOMB_QUORUM", min=1, help="Go ahead once this many have translated.")
    ] = None,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
    lm_timeout: Annotated[
        float, typer.Option(envvar="SYSCOMB_LM_TIMEOUT", min=0.001, help="Seconds until a result goes without the LM.")
    ] = 0.25,
) -> None:
    """Translate and combine over HTTP: in this process, or with --bootstrap as a gateway to the workers."""
    import asyncio

    from syscomb.connectors.engines_file import EnginesFile, read_engines
    from syscomb.server.app import HttpServer
    from syscomb.server.backend import Backend, WaitPolicy
    from syscomb.server.embedded import Embedded
    from syscomb.server.glossaries import GlossaryStore
    from syscomb.server.profiles import PoolSettings, ServedProfiles
    from syscomb.server.running import run_server
    from syscomb.server.service import Service

    if broker and cache:
        raise SyscombError("a gateway asks no engine itself; give --cache to `syscomb engine run` instead")
    host, port, access = listening
    start_log("serve")
    file = read_engines(engines, to_ask=False) if engines else EnginesFile({})
    catalogue = ServedProfiles(
        profile_arguments(profile),
        file if broker else file.open().check_keys(),
        PoolSettings(lm_pool or (), lm_key, lm_timeout, scorer or ()),
        bool(broker),
    )
    backend: Backend
    if broker:
        from syscomb.server.gateway import Gateway

        backend = Gateway(catalogue, broker)
    else:
        backend = Embedded(catalogue, cache)
    service = Service(catalogue, backend, WaitPolicy(deadline, quorum), GlossaryStore(glossaries))
    asyncio.run(run_server(HttpServer(service, access), service, host, port))
