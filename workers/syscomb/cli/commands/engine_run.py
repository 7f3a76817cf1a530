"""`syscomb engine run`"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli.app import engine_app
from syscomb.cli.groups import with_groups
from syscomb.cli.options import CacheFolder
from syscomb.cli.queue_options import RunOptions, broker_options, start_log
from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_NBEST

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker
    from syscomb.kafka.transport.stage import Stage

_TRAINED_BATCH = 4  # requests; an output waits for the rest of its batch


@engine_app.command("run")
@with_groups(options=RunOptions, broker=broker_options)
def run(
    options: RunOptions,
    broker: "Broker",
    recipe: Annotated[Path | None, typer.Argument(metavar="[DIR/RECIPE]", help="A trained engine.")] = None,
    engines: Annotated[Path | None, typer.Option(help="An engines file, whose engines all run here.")] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(help="The engine's name in requests and profiles. With --engines, one to run; repeats."),
    ] = None,
    cache: CacheFolder = None,
    command: Annotated[str | None, typer.Option(help="A shell command that answers each line with one line.")] = None,
    timeout: Annotated[
        float, typer.Option(min=0.001, max=240, help="Seconds for a line, after which the command is restarted.")
    ] = 30.0,
    nbest: Annotated[int, typer.Option(min=1, max=MAX_NBEST, help="Translations per request, if trained.")] = 1,
) -> None:
    """Put translators on the queue: those of an engines file, a trained engine, or any line-by-line program."""
    from syscomb.connectors.command import Command
    from syscomb.connectors.engines_file import read_engines
    from syscomb.kafka.stages.connector import connector_stages
    from syscomb.kafka.stages.engine import EngineStage

    label = name[-1] if name else None
    stages: list[Stage]
    with ExitStack() as stack:
        if engines and not recipe and not command:
            connectors = read_engines(engines).only(name or ()).open().check_keys().connectors
            label, stages = "engines", stack.enter_context(connector_stages(connectors, cache))
        elif engines or (cache and recipe):
            raise SyscombError("--engines goes without DIR/RECIPE and --command, and --cache without DIR/RECIPE")
        elif recipe and not command:
            from syscomb.smt.translator import load_translator

            translator = load_translator(recipe)
            label = label or translator.name
            stages = [EngineStage(label, partial(translator.translate, nbest=nbest), _TRAINED_BATCH)]
        elif label and command and not recipe:
            program = Command.model_validate({"command": command, "keep_running": True, "timeout": timeout})
            program.open(Path.cwd())
            stages = stack.enter_context(connector_stages({label: program}, cache))
        else:
            raise SyscombError("give either --engines, or DIR/RECIPE, or --name and --command")
        start_log(label)
        options.serve(broker, stages)
