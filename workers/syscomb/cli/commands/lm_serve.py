"""`syscomb lm serve`"""

import os
import signal
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import lm_app
from syscomb.cli.console import note
from syscomb.cli.queue_options import start_log
from syscomb.core.signals import stop_signals


@lm_app.command("serve")
def serve(
    models: Annotated[
        list[Path] | None, typer.Argument(metavar="[MODEL]...", help="ARPA or KenLM binary files.")
    ] = None,
    scorer: options.ScorerPlaces = None,
    host: Annotated[str, typer.Option(envvar="SYSCOMB_LM_HOST", help="Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="SYSCOMB_LM_PORT", min=0, max=65535, help="0 picks a free one.")] = 7070,
    processes: Annotated[
        int | None,
        typer.Option(envvar="SYSCOMB_LM_PROCESSES", min=1, max=512, help="By default one per core, up to 8."),
    ] = None,
    lm_key: options.LmKey = None,
    metrics_host: Annotated[
        str, typer.Option(envvar="SYSCOMB_METRICS_HOST", help="For /metrics, /healthz, /readyz.")
    ] = "127.0.0.1",
    metrics_port: Annotated[
        int, typer.Option(envvar="SYSCOMB_METRICS_PORT", min=0, max=65535, help="0 picks a free port, and logs it.")
    ] = 0,
) -> None:
    """Hold language models and scorers in memory once, and score for any number of workers."""
    from prometheus_client import CollectorRegistry, ProcessCollector

    from syscomb.cli.pool_metrics import PoolMetrics
    from syscomb.kafka.health import serve_health
    from syscomb.models.pool.server import Pool

    if not models and not scorer:
        raise typer.BadParameter("give a language model, or --scorer", param_hint="MODEL")
    start_log("lm-pool")
    stops = stop_signals()
    for number in stops:  # a Python handler would have to wait for kenlm to finish loading
        signal.signal(number, signal.SIG_DFL)
    pool = Pool(
        models or (), host, port, key=lm_key, processes=processes or min(os.cpu_count() or 1, 8), scorers=scorer or ()
    )
    stop = Event()
    for number in stops:
        signal.signal(number, lambda *_: stop.set())
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    metrics = PoolMetrics(pool, registry)
    health = serve_health(
        registry, metrics_host, metrics_port, is_ready=lambda: not stop.is_set(), is_live=pool.is_live
    )
    note(f"metrics on {metrics_host}:{health.server_port}")
    for fingerprint, path in pool.paths.items():
        note(f"holding {path} ({fingerprint})")
    for rater in pool.desk.raters.values():
        note(f"holding {rater.plate.name} ({rater.plate.fingerprint})")
    note(f"LM pool on {pool.address}")
    pool.serve(stop, metrics)
