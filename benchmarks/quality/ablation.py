"""What each part adds: BLEU with it switched off or swapped, and the feature weights tuned again."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.suites import Suite, parse_suites, print_row
from syscomb.core.profile import Engine, Profile
from syscomb.models.loading import describe_file
from syscomb.tuning.fitting import Fitter, Recipe
from syscomb.tuning.tuner import with_engines

Change = Callable[[Profile], Profile]

CHANGES: dict[str, Change] = {
    "Equal engine weights": lambda start: start.but(engines=dict.fromkeys(start.engines, Engine())),
    "No word biases": lambda start: start.but(word_bias={}),
    "No preference in quotation marks": lambda start: start.but(quote_preference=(1, 1, 1)),
    "Pairwise alignment": lambda start: start.but(alignment="pairwise"),
    "Free mixing: no splice points, no guard": lambda start: start.but(mixing="free"),
    "Sentence mode": lambda start: start.but(mode="sentence"),
    "Select mode": lambda start: start.but(mode="select"),
}


def ablate(suite: Suite, lexicon: Path | None) -> dict[str, float]:
    segments, references = suite.tune.segments(), suite.tune.by_segment
    base, everything = with_engines(Profile(), segments), np.ones(len(segments), bool)

    def score(profile: Profile) -> float:
        return suite.test.bleu(suite.test.combined(profile))

    fitter = Fitter(base, segments, references, Recipe(), None)
    start = fitter.start(everything)
    tuned = fitter.tuned(start, everything)
    scores = {"Everything": score(tuned), "Feature weights not tuned": score(start)}
    scores["No rule on clauses"] = score(tuned.but(mixing="splices"))
    scores |= {name: score(fitter.tuned(change(start), everything)) for name, change in CHANGES.items()}
    for name, recipe in (
        ("Powell's search", Recipe("powell")),
        ("The paper's recipe, no LM", Recipe("powell", paper=True)),
    ):
        other = Fitter(base, segments, references, recipe, None)
        scores[name] = score(other.tuned(other.start(everything) if recipe.paper else start, everything))
    if lexicon and "-zh-en" in suite.name:
        scores["With the semantic term"] = score(fitter.tuned(start.but(lexicon=describe_file(lexicon)), everything))
    return scores


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--lexicon", type=Path, help="a Chinese-English lexicon.tsv, for the suites named *-zh-en")
    suites, given = parse_suites(parser)
    found = [ablate(suite, given.lexicon) for suite in suites]
    print_row("", *(suite.name for suite in suites), "Mean", header=True)
    print_row("Everything", *(own["Everything"] for own in found), fmean(own["Everything"] for own in found))
    for name in list(dict.fromkeys(name for own in found for name in own))[1:]:
        changes = [own[name] - own["Everything"] if name in own else None for own in found]
        mean = fmean(change for change in changes if change is not None)
        print_row(name, *("" if change is None else f"{change:+.2f}" for change in [*changes, mean]))


if __name__ == "__main__":
    main()
