"""`syscomb translate`"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import progress_bar
from syscomb.cli.file_flags import OutputFlags, cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import DEFAULT_JOB_TIMEOUT, JobTimeout, optional_broker
from syscomb.cli.request_flags import request_flags
from syscomb.cli.usage import print_usage
from syscomb.core.options import Options

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@app.command()
@with_groups(outputs=OutputFlags, request_options=request_flags, broker=optional_broker, cache_folder=cache_flags)
def translate(
    file: Annotated[Path, typer.Argument(help="A catalogue, subtitles, a table, or one segment a line; or -.")],
    engines: Annotated[Path, typer.Option(envvar="SYSCOMB_ENGINES", help="The engines file, in TOML.")],
    outputs: OutputFlags,
    request_options: Options,
    broker: "Broker | None",
    cache_folder: Path | None,
    profile: options.ProfilePath = None,
    input_format: options.InputFormat = None,
    glossary: options.GlossaryPath = None,
    documents: options.DocumentsPath = None,
    keep_outputs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each engine's outputs here, for `tune` and `audit`.")
    ] = None,
    adapt_length: options.AdaptLength = None,
    jobs: options.Jobs = 0,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
    timeout: JobTimeout = DEFAULT_JOB_TIMEOUT,
) -> None:
    """Ask all engines for a file's translation, and combine their outputs: here, or with --bootstrap on the workers."""
    from syscomb.connectors.engines_file import open_engines
    from syscomb.core.profile import as_profile
    from syscomb.pipeline.routing import with_languages
    from syscomb.project.runs import TranslationRun
    from syscomb.project.translation import SourceFile, translate_file

    loaded = as_profile(profile)
    source = SourceFile(file, with_languages(request_options, loaded), input_format, glossary, documents)
    destination = outputs.destination([file, glossary, documents, profile, engines])
    models = {"lm_pool": lm_pool or (), "lm_key": lm_key, "scorers": scorer or ()}
    settings: dict[str, Any] = {} if broker else {"jobs": jobs, "adapt_length": adapt_length, **models}
    with TranslationRun(open_engines(engines), loaded, cache_folder, **settings) as run, ExitStack() as stack:
        stack.callback(lambda: print_usage(run.client.usage))
        run.progress = stack.enter_context(progress_bar())
        if broker:
            from syscomb.kafka.client.jobs import Job

            job = stack.enter_context(Job(broker))
            run.combine = partial(
                job.combine, profile=loaded.hash, adapt_length=loaded.adapts(adapt_length), timeout=timeout
            )
        translate_file(source, destination, run, keep_outputs)
    run.check()
