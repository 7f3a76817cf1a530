"""`syscomb up`"""

import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli.app import app
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import (
    DEFAULT_PARTITIONS,
    Partitions,
    Replicas,
    RunOptions,
    StageOptions,
    broker_options,
    start_log,
)

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@app.command()
@with_groups(options=StageOptions, run=RunOptions, broker=broker_options)
def up(
    options: StageOptions,
    run: RunOptions,
    broker: "Broker",
    partitions: Partitions = DEFAULT_PARTITIONS,
    replicas: Replicas = None,
    fused: Annotated[
        bool,
        typer.Option(
            "--fused/--separate", envvar="SYSCOMB_FUSED", help="One `worker all`, or a worker for each stage."
        ),
    ] = True,
) -> None:
    """Run the whole pipeline on this machine: topics, an LM pool if a profile needs one, and a worker.

    The worker serves its metrics on --metrics-port, and the pool on the next port. With --separate, join, combine,
    finish and the pool take that port and the three after it.
    """
    from syscomb.core.profile import load_profile
    from syscomb.kafka.stages.profiles import name_profiles
    from syscomb.kafka.supervisor import Supervisor
    from syscomb.kafka.transport.topics import create_topics
    from syscomb.models.loading import lm_files
    from syscomb.models.scorers.raters import places_for

    start_log("up")
    profiles = options.profiles()
    loaded = [load_profile(path) for path in name_profiles(profiles).values()]
    models = sorted({str(model) for profile in loaded for model in lm_files(profile)})
    wanted = [each.name for profile in loaded for each in profile.scorers]
    if wanted and not options.lm_pool:
        models += [f"--scorer={place}" for place in places_for(wanted, options.scorer or ())]
    create_topics(broker, partitions, replicas)

    # Settings go by variable, which keeps secrets out of the list of processes.
    settings = {**asdict(broker), **asdict(run), **asdict(options), "profile": None, "scorer": None}
    settings["lm_pool"] = ",".join(options.lm_pool or []) or None
    variables = {f"SYSCOMB_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    inherited = {name: value for name, value in os.environ.items() if name != "SYSCOMB_LANE"}
    stages = ["all"] if fused else ["join", "combine", "finish"]
    with Supervisor(stages, inherited | variables, run.metrics_host, run.metrics_port) as supervisor:
        if models and not options.lm_pool:
            supervisor.start_pool(models)
        supervisor.start_workers(profiles)
        supervisor.watch()
