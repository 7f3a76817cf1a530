import math
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import print_table, progress_bar, report_blanks, warn
from syscomb.cli.file_flags import cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.judging import print_agreement, print_engine_records, rated_by_judge
from syscomb.core.files import write_atomically
from syscomb.core.options import as_options

if TYPE_CHECKING:
    from syscomb.tuning.audit import Audit

_BAR_WIDTH = 30


@app.command()
@with_groups(cache_folder=cache_flags)
def audit(
    hyps: options.Hypotheses,
    cache_folder: Path | None,
    ref: Annotated[list[Path] | None, Option(help="A reference translation. Repeat for several.")] = None,
    scores: options.ScoresFolder = None,
    engines: options.JudgeFile = None,
    source: options.Source = None,
    input_format: options.InputFormat = None,
    profile: Annotated[Path | None, Option(help="Without one, engine weights are fitted to this data.")] = None,
    plot: Annotated[Path | None, Option(help="Also draw the subsets' scores, as .png, .svg or .pdf.")] = None,
    source_lang: options.SourceLanguage = None,
    target_lang: options.TargetLanguage = None,
    tokenize: options.Tokenizer = None,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Show which engines are worth paying for."""
    from syscomb.core.profile import load_profile
    from syscomb.explain.audit_plot import check_plot, plot_subsets
    from syscomb.models.loading import open_models
    from syscomb.project.tuning_sets import read_corpus, read_references
    from syscomb.tuning.audit import audit_engines
    from syscomb.tuning.measures import by_references, by_scores
    from syscomb.tuning.on_scores import reference_hints
    from syscomb.tuning.ratings import read_ratings

    if not ref and not scores and (plot or not engines):
        raise BadParameter(
            "give references, or --scores" + ", or a judge in --engines" * (not plot), param_hint="--ref"
        )
    format = check_plot(plot) if plot else ""
    pair = as_options({"source_lang": source_lang, "target_lang": target_lang})
    segments = read_corpus(hyps, source, input_format, pair)
    ratings = read_ratings(scores, segments, warn) if scores else None
    if engines:
        print_engine_records(by_judge := rated_by_judge(segments, engines, cache_folder), engines)
        if ratings:
            print_agreement(by_judge, ratings)
        if not ref and not scores:
            return
        print()
    segments, references = read_references(ref, segments, tokenize, input_format) if ref else (segments, None)
    report_blanks(segments)
    weights = load_profile(profile) if profile else None
    if weights:
        weights.check_pair(pair)
    models = open_models(weights, lm_pool or (), lm_key, scorers=scorer or ()) if weights else None
    unit, digits = ("score", ratings.digits) if ratings else ("BLEU", 2)
    with write_atomically(plot) if plot else nullcontext() as stream, progress_bar() as report:
        if ratings:
            measure = by_scores(
                weights, ratings, reference_hints(ratings, segments, references) if references else None
            )
        else:
            assert references
            measure = by_references(weights, segments, references)
        found = audit_engines(measure, models, report)
        if stream:
            plot_subsets(found.greedy, unit, stream, format)
    _print(found, unit, digits)


def _print(found: "Audit", unit: str, digits: int) -> None:
    def shown(score: float, sign: str = "") -> str:
        return "unrated" if math.isnan(score) else f"{score:{sign}.{digits}f}"

    print(f"All engines combined: {shown(found.combined)} {unit}\n")
    rows = [[name, shown(score), shown(found.loss[name], "+")] for name, score in found.alone.items()]
    print_table(["engine", f"{unit} alone", "loss without it"], rows)
    print()
    rows = [[" and ".join(pair), f"{similarity:.0%}", f"{same:.0%}"] for pair, similarity, same in found.near_copies]
    print_table(["near-copies", "similarity", "same lines"], rows or [["none", "", ""]])
    print()
    scores = [score for _, score in found.greedy if not math.isnan(score)]
    step = (max(scores) - min(scores)) / _BAR_WIDTH or 1
    rows = [
        [str(size), name, shown(score), "" if math.isnan(score) else "█" * (1 + round((score - min(scores)) / step))]
        for size, (name, score) in enumerate(found.greedy, 1)
    ]
    print_table(["subset size", "engine added", unit, ""], rows)
