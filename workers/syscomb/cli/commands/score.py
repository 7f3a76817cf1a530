from typing import Annotated

from typer import BadParameter, Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import note, print_table
from syscomb.core.records import first_text


@app.command()
def score(
    hyps: options.Hypotheses,
    ref: options.References,
    metric: Annotated[list[str] | None, Option(help="bleu, chrf or ter; repeats. Default: all. TER is slow.")] = None,
    tokenize: options.Tokenizer = None,
    input_format: options.InputFormat = None,
) -> None:
    """Print BLEU, chrF and TER, and test each system against the first."""
    from syscomb.project.tuning_sets import read_corpus, read_references
    from syscomb.tuning.score import METRICS, score_systems

    if not set(metric or ()) <= set(METRICS):
        raise BadParameter(f"choose from {', '.join(METRICS)}", param_hint="--metric")
    segments, references = read_references(ref, read_corpus(hyps, None, input_format), tokenize, input_format)
    names = dict.fromkeys(name for segment in segments for name in segment.outputs)
    systems = {name: [first_text(segment.outputs.get(name, "")) for segment in segments] for name in names}
    scores, signatures = score_systems(systems, references, metric or METRICS)
    rows = [
        [name, *(f"{value:.2f}" + ("" if p_value is None else f" (p={p_value:.3f})") for value, p_value in results)]
        for name, *results in zip(systems, *scores.values(), strict=True)
    ]
    print_table(["system", *scores], rows)
    for name, signature in signatures.items():
        note(f"{name}: {signature}")
