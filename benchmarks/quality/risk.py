"""How many of the major errors are in the riskiest fifth of results, in `select` mode.

There is no profile, or with --encoder one that is tuned by the encoder alone.
"""

from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.kept_vectors import add_encoder_arguments, kept_encoder
from benchmarks.quality.rated import RatedHalf, load_rated
from benchmarks.suites import parse_suites, print_row, with_interval
from syscomb.combiner.decoder import Decoder
from syscomb.combiner.finish.risk import risk_of, signs_of_risk
from syscomb.core.profile import Profile
from syscomb.core.records import Candidates
from syscomb.tuning.by_scorer import tune_by_scorers
from syscomb.tuning.tuner import with_engines

_SELECT = Profile(mode="select")
_ENGINES = 1, 2, 3, 5, 8


def selected(
    rated: RatedHalf, engines: int, random: np.random.Generator, decoder: Decoder
) -> tuple[list[Candidates], np.ndarray]:
    """From that many random engines for each line: the results, and the share of their raters who saw a major error."""
    names = list(rated.half.outputs)
    segments = [
        replace(each, outputs={name: each.outputs[name] for name in random.permutation(names)[:engines].tolist()})
        for each in rated.segments
    ]
    decoded = decoder.decode(segments, all_lengths=False)
    return decoded, np.nan_to_num(rated.of_texts(1.0 * rated.major, [each.paths[0].text for each in decoded]), nan=1)


def found(risks: np.ndarray, major: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """For each draw of the lines, the share of its major errors that its riskiest fifth holds."""
    order = np.argsort(-risks, kind="stable")
    draws = draws[:, order]
    room = draws.sum(axis=1, keepdims=True) / 5 - (draws.cumsum(axis=1) - draws)
    return room.clip(0, draws) @ major[order] / (draws @ major[order])


def fit(halves: list[RatedHalf], random: np.random.Generator) -> list[float]:
    """Raters of different suites differ in strictness, so each has its own constant, and the model takes their mean."""
    signs, labels = [], []
    for own, rated in zip(np.eye(len(halves)), halves, strict=True):
        for engines in _ENGINES:
            decoded, major = selected(rated, engines, random, Decoder(_SELECT))
            kept = [number for number, each in enumerate(decoded) if each.agreement and each.paths[0].length]
            signs += [[*own, *signs_of_risk(decoded[number], decoded[number].paths[0])[1:]] for number in kept]
            labels += major[kept].tolist()
    model = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    model.fit(signs * 2, np.repeat([1, 0], len(signs)), [*labels, *(1 - np.array(labels))])
    constants, weights = np.split(model.coef_[0], [len(halves)])
    return np.round([constants.mean(), *weights], 2).tolist()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--engines", type=int, default=8)
    parser.add_argument("--fit", action="store_true", help="print the weights that the tune halves give")
    add_encoder_arguments(parser)
    suites, given = parse_suites(parser)
    random = np.random.default_rng(0)
    if given.fit:
        print(fit([load_rated(suite.folder / "tune") for suite in suites], random))
        return
    print_row("Suite", "Major errors", "Mean risk", "Found by risk", "Found by confidence", header=True)
    shares, everything = [], []
    for suite in suites:
        rated = load_rated(suite.folder / suite.held_out)
        decoder = Decoder(_SELECT)
        if given.encoder:
            segments, opened = load_rated(suite.folder / "tune").segments, kept_encoder(given.encoder, given.vectors)
            decoder = Decoder(tune_by_scorers(with_engines(_SELECT, segments), segments, *opened), opened[0])
        decoded, major = selected(rated, given.engines, random, decoder)
        risks = np.array([risk_of(each, each.paths[0]) for each in decoded])
        doubts = np.array([-each.paths[0].confidence for each in decoded])
        draws = np.vstack([np.ones(len(major)), rated.resamples(random)])
        shares.append([found(order, major, draws) for order in (risks, doubts)])
        everything.append(np.column_stack([risks, major]))
        print_row(suite.name, *(f"{each:.0%}" for each in (major.mean(), risks.mean(), *np.array(shares[-1])[:, 0])))
    risks, major = np.concatenate(everything).T
    means = (with_interval(each, ".1%") for each in np.mean(shares, axis=0))
    print_row("Mean", f"{major.mean():.0%}", f"{risks.mean():.0%}", *means)
    print()
    print_row("Risk", "Results", "Major errors", header=True)
    for low, high in (0, 0.1), (0.1, 0.2), (0.2, 0.3), (0.3, 0.5), (0.5, 1):
        if (within := (low <= risks) & (risks <= high) & ((risks < high) | (high == 1))).any():
            print_row(f"{low} to {high}", within.sum(), f"{major[within].mean():.0%}")


if __name__ == "__main__":
    main()
