"""`syscomb combine`"""

from pathlib import Path

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.file_flags import InputFlags, OutputFlags, cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.request_flags import request_flags
from syscomb.cli.usage import print_usage
from syscomb.core.options import Options
from syscomb.project.combination import combine_files
from syscomb.remote.usage import check_usage


@app.command()
@with_groups(inputs=InputFlags, outputs=OutputFlags, request_options=request_flags, cache_folder=cache_flags)
def combine(
    hyps: options.Hypotheses,
    inputs: InputFlags,
    outputs: OutputFlags,
    request_options: Options,
    cache_folder: Path | None,
    profile: options.ProfilePath = None,
    engines: options.JudgeFile = None,
    adapt_length: options.AdaptLength = None,
    jobs: options.Jobs = 0,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Combine engines' outputs in this process."""
    from syscomb.pipeline.combiner import Combiner

    given, destination = (
        inputs.read(hyps, request_options),
        outputs.destination([*inputs.paths(hyps), profile, engines]),
    )
    combiner = Combiner(
        profile,
        jobs=jobs,
        adapt_length=adapt_length,
        lm_pool=lm_pool or (),
        lm_key=lm_key,
        scorers=scorer or (),
        engines=engines,
        cache=cache_folder,
    )
    with combiner:
        try:
            combine_files(given, destination, combiner.combine_all)
        finally:
            print_usage(combiner.usage)
    check_usage(combiner.usage)
