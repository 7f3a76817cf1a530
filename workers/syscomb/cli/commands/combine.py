"""`syscomb combine`"""

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.file_flags import InputFlags, OutputFlags
from syscomb.cli.groups import with_groups
from syscomb.cli.request_flags import request_flags
from syscomb.core.options import Options
from syscomb.project.combination import combine_files


@app.command()
@with_groups(inputs=InputFlags, outputs=OutputFlags, request_options=request_flags)
def combine(
    hyps: options.Hypotheses,
    inputs: InputFlags,
    outputs: OutputFlags,
    request_options: Options,
    profile: options.ProfilePath = None,
    adapt_length: options.AdaptLength = None,
    jobs: options.Jobs = 0,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Combine engines' outputs in this process."""
    from syscomb.pipeline.combiner import Combiner

    given, destination = inputs.read(hyps, request_options), outputs.destination([*inputs.paths(hyps), profile])
    combiner = Combiner(
        profile, jobs=jobs, adapt_length=adapt_length, lm_pool=lm_pool or (), lm_key=lm_key, scorers=scorer or ()
    )
    with combiner:
        combine_files(given, destination, combiner.combine_all)
