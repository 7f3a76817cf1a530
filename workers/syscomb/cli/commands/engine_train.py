"""`syscomb engine train`"""

from pathlib import Path
from typing import Annotated

import typer

from syscomb.cli.app import engine_app
from syscomb.cli.console import note, progress_bar
from syscomb.smt.recipes import RECIPES


@engine_app.command("train")
def train(
    recipes: Annotated[list[str], typer.Argument(metavar="RECIPE...", help=f"{', '.join(RECIPES)}, or all.")],
    source: Annotated[list[Path], typer.Option(help="Chinese text, a sentence a line, or a .conllu file. May repeat.")],
    target: Annotated[list[Path], typer.Option(help="The translation of each --source, line by line.")],
    dev_source: Annotated[Path, typer.Option(help="About a thousand other sentences, to tune on.")],
    dev_ref: Annotated[list[Path], typer.Option(help="Their translation. May repeat.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the engines go.")],
    lm: Annotated[Path | None, typer.Option(help="A larger ARPA model, from `syscomb lm train`.")] = None,
    parser: Annotated[
        str, typer.Option(help="The spaCy model that finds and parses the words, or none if spaces part them.")
    ] = "zh_core_web_sm",
) -> None:
    """Train statistical engines from parallel text. Run it again to go on after an interruption."""
    from syscomb.smt import training
    from syscomb.smt.inputs import Inputs

    chosen = training.choose_recipes(recipes)
    inputs = Inputs(source, target, dev_source, dev_ref, lm, parser)
    with progress_bar() as draw:
        announced = set()

        def report(step: str, done: float, total: float | None) -> None:
            # A log file gets no bar, so each long step is also named once.
            if step.startswith(("Parsing", "Building", "Tuning")) and step not in announced:
                announced.add(step)
                note(step)
            draw(step, done, total)

        for name, scores in training.train(chosen, inputs, output, report):
            note(
                f"{output / name} is ready. Uncased BLEU while tuning: {', '.join(f'{score:.2f}' for score in scores)}"
            )
