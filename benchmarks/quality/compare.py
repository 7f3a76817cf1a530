"""Tunes on each suite's tune half, and prints syscomb beside the best engine and the peers, in quality and speed."""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple
from zlib import crc32

import numpy as np
from matplotlib.figure import Figure

from benchmarks.suites import (
    PEER_ENGINES,
    Half,
    Suite,
    cpu_seconds,
    fastchrf_mbr,
    parse_suites,
    print_row,
    unisson_vote,
    with_interval,
)
from syscomb import Combiner
from syscomb.core.profile import Profile

YARDSTICK = "fastchrf MBR"
_PLAIN_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»「」『』", '"') | dict.fromkeys("‘’‚‛‹›", "'"))


class Standing(NamedTuple):
    gain: np.ndarray  # these two are draws
    plain_gain: np.ndarray  # with all quotation marks and apostrophes made straight, in the references too
    chrf: float
    speed: float  # relative to the yardstick


def syscomb_run(half: Half, profile: Profile) -> Callable[[], list[str]]:
    """Text in to text out, like the peers: without the source, and with models and kernels loaded."""
    combiner = Combiner(profile)
    combiner.combine(dict.fromkeys(half.outputs, "Warm up."))
    columns = half.outputs
    return lambda: [
        result.text
        for result in combiner.combine_all(
            dict(zip(columns, texts, strict=True)) for texts in zip(*columns.values(), strict=True)
        )
    ]


def plain_quotes(texts: list[str]) -> list[str]:
    return [text.translate(_PLAIN_QUOTES) for text in texts]


def compare(suite: Suite) -> dict[str, Standing]:
    """Print the suite's rows."""
    half, peers_half = suite.test, suite.test.only(suite.ranking[:PEER_ENGINES])
    plain = replace(half, references=[*map(plain_quotes, half.references)])
    runs = {
        YARDSTICK: partial(fastchrf_mbr, peers_half),
        "unisson": partial(unisson_vote, peers_half),
        "syscomb, no profile": syscomb_run(peers_half, Profile()),
        "syscomb fast": syscomb_run(half, suite.profile().but(preset="fast")),
        "syscomb best": syscomb_run(half, suite.profile()),
        "syscomb best, with the source": partial(half.combined, suite.profile()),
    }
    if len(suite.ranking) > PEER_ENGINES:
        runs["syscomb, no profile, all engines"] = syscomb_run(half, Profile())
    best, texts, speeds, standings = half.outputs[suite.ranking[0]], {}, {}, {}
    print_row(suite.name, f"best engine: {suite.ranking[0]}", half.bleu(best), "", "", half.chrf(best), "")
    for name, run in runs.items():
        seconds = cpu_seconds(lambda name=name, run=run: texts.update({name: run()}), 1 if name == YARDSTICK else 2)
        speeds[name], seed = len(best) / seconds, crc32(suite.name.encode())
        standings[name] = standing = Standing(
            half.gain_draws(texts[name], best, seed),
            plain.gain_draws(plain_quotes(texts[name]), plain_quotes(best), seed),
            half.chrf(texts[name]),
            speeds[name] / speeds[YARDSTICK],
        )
        gains = f"{standing.gain[0]:+.2f}", with_interval(standing.plain_gain)
        print_row("", name, half.bleu(texts[name]), *gains, standing.chrf, f"{standing.speed:.1f}")
    return standings


def mean_standings(found: list[dict[str, Standing]]) -> dict[str, Standing]:
    means = {}
    for name in found[0]:
        *scores, speeds = zip(*(each[name] for each in found), strict=True)
        means[name] = Standing(*(np.mean(each, axis=0) for each in scores), geometric_mean(speeds))
    return means


def plot(means: dict[str, Standing], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, standing in means.items():
        if "source" not in name:
            point = standing.speed, standing.plain_gain[0]
            axes.plot(*point, "o", color="#1f6f43" if name.startswith("syscomb") else "grey")
            axes.annotate(name, point, xytext=(0, 7), textcoords="offset points", horizontalalignment="center")
    axes.axhline(0, linestyle="--", color="grey", linewidth=0.8)
    axes.set(xscale="log", xlabel=f"speed, relative to {YARDSTICK}", ylabel="BLEU over the best engine, plain quotes")
    axes.margins(0.15)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="draw quality against speed")
    suites, given = parse_suites(parser)
    print_row("Suite", "System", "BLEU", "Gain", "Gain, plain quotes", "chrF", "× fastchrf", header=True)
    found = [(suite, compare(suite)) for suite in suites]
    if like_for_like := [standings for suite, standings in found if len(suite.ranking) <= PEER_ENGINES]:
        print(f"\nMeans over the {len(like_for_like)} suites of up to {PEER_ENGINES} engines:\n")
        print_row("System", "Gain", "Gain, plain quotes", "chrF", "× fastchrf", header=True)
        means = mean_standings(like_for_like)
        for name, (gain, plain_gain, chrf, speed) in means.items():
            print_row(name, with_interval(gain), with_interval(plain_gain), chrf, f"{speed:.1f}")
        if given.plot:
            plot(means, given.plot)


if __name__ == "__main__":
    main()
