"""`syscomb worker`"""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from syscomb.cli.app import app
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import RunOptions, StageOptions, broker_options, start_log
from syscomb.core.errors import SyscombError

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@app.command()
@with_groups(options=StageOptions, run=RunOptions, broker=broker_options)
def worker(
    stage: Annotated[
        Literal["join", "combine", "finish", "all"], typer.Argument(help="The stage to run, or all in one.")
    ],
    options: StageOptions,
    run: RunOptions,
    broker: "Broker",
    lane: Annotated[
        Literal["live", "job"] | None, typer.Option(envvar="SYSCOMB_LANE", help="By default both, live first.")
    ] = None,
) -> None:
    """Run the Kafka pipeline, or one stage of it. Start more of the same to share its work."""
    if (stage, lane) == ("join", "job"):
        raise SyscombError("jobs skip the join, so it has no job lane; leave --lane out")
    start_log(stage)
    from syscomb.kafka.stages.assembly import Assembly
    from syscomb.pipeline.join import JoinSettings

    assembly = Assembly(
        profiles=options.profiles(),
        lanes=[lane] if lane else ["live", "job"],
        join_settings=JoinSettings(round(options.deadline * 1000), round(options.horizon * 1000), options.quorum),
        adapt_length=options.adapt_length,
        chunk_timeout=options.chunk_timeout,
        lm_pool=options.lm_pool or [],
        lm_key=options.lm_key,
        lm_timeout=options.lm_timeout,
        scorers=options.scorer or [],
    )
    with ExitStack() as stack:
        if options.engines and stage in ("combine", "all"):
            from syscomb.connectors.engines_file import open_judge
            from syscomb.kafka.stages.services import running_pipeline

            if (file := open_judge(options.engines)).judge or file.weights:
                cache = Path(options.cache) if options.cache else None
                assembly.pipeline, assembly.loop = stack.enter_context(running_pipeline(file, cache))
        run.serve(broker, getattr(assembly, stage)(), assembly.refresh_profiles)
