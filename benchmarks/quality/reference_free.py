"""Weights from agreement alone against equal weights, also when one engine is entered three times."""

from argparse import ArgumentParser
from dataclasses import replace
from statistics import fmean

from benchmarks.suites import Half, parse_suites, print_row
from syscomb.core.profile import Profile
from syscomb.tuning.reference_free import tune_without_references
from syscomb.tuning.tuner import with_engines


def scores(tune: Half, test: Half) -> list[float]:
    segments = tune.segments()
    profile = tune_without_references(with_engines(Profile(), segments), segments)
    return [test.bleu(test.combined()), test.bleu(test.combined(profile))]


def tripled(half: Half, engine: str) -> Half:
    return replace(half, outputs=half.outputs | dict.fromkeys(["copy 1", "copy 2"], half.outputs[engine]))


def main() -> None:
    suites, _ = parse_suites(ArgumentParser(description=__doc__))
    print_row("Suite", "Equal", "From agreement", "Worst tripled: equal", "Worst tripled: from agreement", header=True)
    rows = []
    for suite in suites:
        worst = suite.ranking[-1]
        rows.append(scores(suite.tune, suite.test) + scores(tripled(suite.tune, worst), tripled(suite.test, worst)))
        print_row(suite.name, *rows[-1])
    print_row("Mean", *map(fmean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
