from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import note, progress_bar, report_blanks, warn
from syscomb.cli.file_flags import cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.judging import rated_by_judge
from syscomb.cli.tuning_notes import note_gain, note_trial, note_weights
from syscomb.core.errors import SyscombError
from syscomb.core.options import as_options
from syscomb.project.backups import replace_output
from syscomb.project.segments import name_engines
from syscomb.project.translation import annotated


@app.command()
@with_groups(cache_folder=cache_flags)
def tune(
    hyps: options.Hypotheses,
    cache_folder: Path | None,
    output: Annotated[Path, Option("--output", "-o", help="The profile to write.")],
    ref: Annotated[
        list[Path] | None, Option(help="A reference; repeats. With none and no --scores, agreement decides.")
    ] = None,
    scores: options.ScoresFolder = None,
    engines: options.JudgeFile = None,
    source: options.Source = None,
    documents: options.DocumentsPath = None,
    input_format: options.InputFormat = None,
    lm: Annotated[list[Path] | None, Option(help="An ARPA or KenLM binary model, as a feature. Repeats.")] = None,
    case_model: Annotated[Path | None, Option(help="From `syscomb case train`.")] = None,
    lexicon: Annotated[Path | None, Option(help="lexicon.tsv of `syscomb engine train`, for alignment.")] = None,
    preset: options.PresetChoice = None,
    optimizer: Annotated[Literal["powell", "xbleu"] | None, Option(help="Default: xbleu; powell with --paper.")] = None,
    metric: Annotated[Literal["bleu", "chrf"], Option(help="What to aim at.")] = "bleu",
    alignment: Annotated[
        Literal["incremental", "pairwise"], Option(help="Align to the network or the backbone.")
    ] = "incremental",
    mixing: Annotated[
        Literal["clauses", "splices", "free"], Option(help="Free mixing gives up the guarantees on content.")
    ] = "clauses",
    paper: Annotated[bool, Option("--paper", help="The 2008 recipe. It gives up the guarantees on content.")] = False,
    protect: options.Protect = None,
    source_lang: options.SourceLanguage = None,
    target_lang: options.TargetLanguage = None,
    tokenize: options.Tokenizer = None,
    seed: Annotated[int, Option(min=0)] = 0,
    scorer: options.ScorerPlaces = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Learn a profile from engines' outputs, and references, people's scores or a judge's verdicts."""
    from syscomb.core.profile import LanguageModel, Profile, profile_bytes
    from syscomb.models.loading import describe_file, open_for_tuning
    from syscomb.project.tuning_sets import read_corpus, read_references
    from syscomb.tuning import tuner
    from syscomb.tuning.by_scorer import tune_by_scorers
    from syscomb.tuning.fitting import Recipe
    from syscomb.tuning.lm_check import vocabulary_warnings
    from syscomb.tuning.on_scores import reference_hints, tune_on_scores
    from syscomb.tuning.ratings import Ratings, read_ratings
    from syscomb.tuning.reference_free import tune_without_references
    from syscomb.tuning.scorer_weights import try_scorers

    if lm and not (ref or scores or engines):
        raise SyscombError("a language model's weight cannot be tuned without references; add --ref, or leave out --lm")
    if paper and (scores or engines):
        raise SyscombError("the 2008 recipe aims at BLEU; leave out --paper, or --scores and --engines")
    pair = as_options({"source_lang": source_lang, "target_lang": target_lang})
    segments = list(annotated(iter(read_corpus(hyps, source, input_format, pair)), None, documents))
    report_blanks(segments)
    ratings = read_ratings(scores, segments, warn) if scores else None
    if engines and not ratings:  # people's scores outrank a judge's
        by_judge = rated_by_judge(segments, engines, cache_folder)
        ratings = Ratings(segments, by_judge.engines, by_judge.scores)
    segments, references = read_references(ref, segments, tokenize, input_format) if ref else (segments, None)
    if lexicon and not any(segment.source for segment in segments):
        raise SyscombError(f"{lexicon}: a lexicon works through the source text; add --source")
    base = Profile(
        preset=preset or "best",
        source_lang=pair.source_lang,
        target_lang=pair.target_lang,
        alignment=alignment,
        mixing=mixing,
        protect=tuple(protect or ()),
        language_models=tuple(
            LanguageModel(**dict(describe_file(path)), in_search=paper or mixing == "free") for path in lm or ()
        ),
        case_model=describe_file(case_model) if case_model else None,
        lexicon=describe_file(lexicon) if lexicon else None,
    )
    inputs = [
        *name_engines(hyps).values(),
        source,
        documents,
        engines,
        *(ref or ()),
        *(scores.iterdir() if scores else ()),
    ]
    unit = "BLEU" if metric == "bleu" else "chrF"
    with replace_output(output, inputs) as draft, progress_bar() as report:
        models, plates = open_for_tuning(base, lm_pool or (), lm_key, scorer or ())
        for warning in vocabulary_warnings(base, segments, models):
            warn(warning)
        if ratings:
            hints = reference_hints(ratings, segments, references) if references else None
            profile, gain, dropped = tune_on_scores(base, ratings, hints, models, plates, seed, report)
            note_gain(gain, "score" if scores else "judge's score", ratings.digits)
            for name in dropped:
                note(f"Dropped {name}, which does not help to predict the scores.")
        elif references:
            recipe = Recipe(optimizer or ("powell" if paper else "xbleu"), metric, paper, seed)
            profile, gain = tuner.tune(base, segments, references, recipe, models, report)
            note_gain(gain, unit)
            if models and plates:
                profile, trials = try_scorers(profile, segments, references, recipe, models, plates)
                for trial in trials:
                    note_trial(trial, unit)
        else:
            base = tuner.with_engines(base, segments)
            if models and plates:
                profile = tune_by_scorers(base, segments, models, plates)
                for name in sorted({plate.name for plate in plates} - {each.name for each in profile.scorers}):
                    note(f"Dropped {name}, which gives every engine the same score.")
            else:
                profile = tune_without_references(base, segments)
            profile = profile.but(length_ratio=tuner.length_ratio(profile.but(scorers=()), segments, models))
            basis = "the scorers" if plates else "agreement"
            note(f"With no references, the weights come from {basis}, and there is no gain to report.")
        draft.stream.write(profile_bytes(profile, output.resolve().parent))
    note_weights(profile)
