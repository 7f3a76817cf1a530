from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.file_flags import InputFlags, cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.judging import with_verdicts
from syscomb.cli.request_flags import request_flags
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.project.backups import replace_output


@app.command()
@with_groups(inputs=InputFlags, request_options=request_flags, cache_folder=cache_flags)
def explain(
    hyps: options.Hypotheses,
    request_options: Options,
    inputs: InputFlags,
    cache_folder: Path | None,
    profile: options.ProfilePath = None,
    engines: options.JudgeFile = None,
    line: Annotated[int | None, Option(min=1, help="Only this segment, counted from 1.")] = None,
    order: Annotated[Literal["risk", "line"], Option(help="The riskiest first, or as given.")] = "risk",
    html: Annotated[Path | None, Option(help="Write one self-contained page instead.")] = None,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Draw each segment's network, the chosen path and its scores."""
    from rich.console import Console

    from syscomb.core.profile import Profile, load_profile
    from syscomb.explain.model import explain_segments, riskiest_first
    from syscomb.explain.page import render_page
    from syscomb.explain.terminal import draw
    from syscomb.models.loading import open_models

    segments = inputs.read(hyps, request_options, every_unit=True).segments
    if line:
        chosen = list(islice(segments, line - 1, line))
        if not chosen:
            raise SyscombError(f"{hyps[0]}: has fewer than {line} segments; choose a lower --line")
        segments = iter(chosen)
    if engines:
        segments = iter(with_verdicts(segments, engines, cache_folder, profile))
    weights = load_profile(profile) if profile else Profile()
    models = open_models(weights, lm_pool or (), lm_key, scorers=scorer or ())
    explained = explain_segments(weights, models, segments)
    explanations = riskiest_first(explained) if order == "risk" else explained
    if html:
        with replace_output(html, inputs.paths(hyps)) as draft:
            draft.stream.writelines(piece.encode() for piece in render_page(explanations, order == "line"))
        return
    console = Console(highlight=False)
    for explanation in explanations:
        draw(explanation, console)
