"""`syscomb translate`"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.file_flags import OutputFlags, cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import DEFAULT_JOB_TIMEOUT, JobTimeout, optional_broker
from syscomb.cli.request_flags import request_flags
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
    from syscomb.cli.translating import TranslationRun, combining_as_job
    from syscomb.connectors.engines_file import open_engines
    from syscomb.core.profile import as_profile
    from syscomb.pipeline.engine_client import EngineClient
    from syscomb.pipeline.routing import with_languages
    from syscomb.pipeline.translator import LateCombiner
    from syscomb.project.translation import SourceFile, Steps, translate_file

    loaded = as_profile(profile)
    source = SourceFile(file, with_languages(request_options, loaded), input_format, glossary, documents)
    destination = outputs.destination([file, glossary, documents, profile, engines])
    here = LateCombiner(
        loaded, jobs=jobs, adapt_length=adapt_length, lm_pool=lm_pool or (), lm_key=lm_key, scorers=scorer or ()
    )
    with closing(here), ExitStack() as stack:
        combination = None if broker else lambda: here.get().combination
        client = EngineClient(open_engines(engines), loaded, cache_folder, combination=combination)
        stack.callback(client.close)
        combine = stack.enter_context(combining_as_job(loaded, broker, adapt_length, timeout)) if broker else None
        with TranslationRun(client) as run:
            steps = Steps(client.engines_for, run.ask, combine or here.combine_all)
            translate_file(source, destination, steps, keep_outputs)
