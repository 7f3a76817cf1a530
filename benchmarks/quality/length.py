"""What length adaptation does: as tuned, with the word-count weight pushed off, and across genres."""

from argparse import ArgumentParser

import numpy as np

from benchmarks.suites import Half, Suite, parse_suites, print_row
from syscomb.core.limits import MAX_LENGTH_OFFSET
from syscomb.core.profile import Profile
from syscomb.tuning.tuner import length_ratio

COST = 1.0  # BLEU that a push should cost
PUSHES = MAX_LENGTH_OFFSET * np.array([0.25, 0.4, 0.55, 0.75, 1, 1.5, 2.5])


def adapted_and_not(half: Half, profile: Profile) -> tuple[float, float]:
    adapted, fixed = (half.bleu(half.combined(profile.but(adapt_length=adapt))) for adapt in (True, False))
    return adapted, fixed


def with_held_out_ratio(half: Half, profile: Profile) -> float:
    """BLEU when each of the half's two parts is adapted to the other's ratio."""
    count = len(half.sources)
    parts = half.lines(range(count // 2)), half.lines(range(count // 2, count))
    texts = []
    for part, other in parts, parts[::-1]:
        ratio = length_ratio(profile, other.segments(), None)
        texts += part.combined(profile.but(adapt_length=True, length_ratio=ratio))
    return half.bleu(texts)


def won_back(half: Half, profile: Profile, right: float, sign: int) -> str:
    for push in sign * PUSHES:
        pushed = profile.but(weights=profile.weights.model_copy(update={"words": profile.weights.words + push}))
        if (lost := right - half.bleu(half.combined(pushed.but(adapt_length=False)))) >= COST:
            break
    regained = half.bleu(half.combined(pushed.but(adapt_length=True))) - (right - lost)
    return f"{regained / lost:.0%} of {lost:.2f} at {push:+.1f}"


def across_genres(suite: Suite) -> str:
    """In a suite whose documents are in order of genre, the start of one half and the end of the other differ."""
    tune = suite.tune.lines(range(len(suite.tune.sources) * 2 // 5))
    test = suite.test.lines(range(len(suite.test.sources) * 3 // 5, len(suite.test.sources)))
    adapted, fixed = adapted_and_not(test, tune.tuned())
    return f"{adapted - fixed:+.2f}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--genres", nargs="+", default=(), metavar="SUITE", help="the suites that are ordered by genre")
    suites, given = parse_suites(parser)
    print_row(
        "Suite", "Fixed", "Adapted", "Pushed shorter: won back", "Pushed longer: won back", "Across genres", header=True
    )
    for suite in suites:
        adapted, fixed = adapted_and_not(suite.test, suite.profile())
        if given.half == "tune":  # which the profile's own ratio has seen
            adapted = with_held_out_ratio(suite.test, suite.profile())
        pushed = [won_back(suite.test, suite.profile(), fixed, sign) for sign in (-1, 1)]
        print_row(
            suite.name,
            fixed,
            f"{adapted - fixed:+.2f}",
            *pushed,
            across_genres(suite) if suite.name in given.genres else "",
        )


if __name__ == "__main__":
    main()
