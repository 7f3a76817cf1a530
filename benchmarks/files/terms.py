"""What a glossary, and a long list of forbidden terms, add to a segment's CPU time."""

import random
import re
import string
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from itertools import chain, repeat
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.suites import Half, cpu_seconds, parse_suites, print_row
from syscomb import Combiner, Segment
from syscomb.project.annotations import with_glossary

_TERMS, _REAL_TERMS, _FORBIDDEN = 50_000, 100, 1000
_PASSES = 5


def real_terms(half: Half) -> list[tuple[str, str]]:
    """Frequent long words of the source, each with the reference's word that goes with it most closely."""
    sources, targets = (
        [set(re.findall(r"\w{6,}", text)) for text in side] for side in (half.sources, half.references[0])
    )
    in_targets = Counter(chain.from_iterable(targets))
    pairs = []
    for word, count in Counter(chain.from_iterable(map(sorted, sources))).most_common():
        beside = Counter(chain.from_iterable(sorted(b) for a, b in zip(sources, targets, strict=True) if word in a))
        overlap, best = max(((2 * n / (count + in_targets[each]), each) for each, n in beside.items()), default=(0, ""))
        pairs += [(word, best)] * (overlap > 0.7)
        if len(pairs) == _REAL_TERMS:
            break
    return pairs


def made_up_terms(count: int) -> list[str]:
    chance = random.Random(0)
    return [
        " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(1 + n % 3)) for n in range(count)
    ]


def measure(half: Half, path: Path) -> list[object]:
    segments, combiner, real = half.segments(), Combiner(), real_terms(half)

    def passes(given: list[Segment], pairs: list[tuple[str, str]]) -> tuple[Callable[[], object], float]:
        """What makes one pass over the segments, and the seconds to read the glossary."""
        path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
        stream = chain.from_iterable(repeat(given))
        stream = with_glossary(stream, path) if pairs else stream
        reading = cpu_seconds(lambda: next(stream), 1)
        return lambda: list(combiner.combine_all(next(stream) for _ in given)), reading

    filler = [(term, term) for term in made_up_terms(_TERMS)]
    ways = [passes(segments, pairs) for pairs in ([], filler, real, real + filler[len(real) :])]
    reading, applying = ways[-1][1], fmean(bool(each.options.glossary) for each in with_glossary(segments, path))
    ways += [passes(half.segments(forbidden=made_up_terms(count)), []) for count in (1, _FORBIDDEN)]
    # In turns, so that whatever else the machine does slows all alike.
    plain, *others = np.median([[cpu_seconds(work, 1) for work, _ in ways] for _ in range(_PASSES)], axis=0)
    return [f"{plain / len(segments) * 1e6:.0f}", f"{applying:.0%}", *(each / plain for each in others), reading]


def main() -> None:
    suites, _ = parse_suites(ArgumentParser(description=__doc__))
    cases = "50,000 terms, none applies", "100 real terms", "Those among 50,000", "1 forbidden", "1,000 forbidden"
    print_row("Suite", "µs, no terms", "Segments with a term", *cases, "s to read 50,000", header=True)
    with tempfile.TemporaryDirectory() as folder:
        for suite in suites:
            print_row(suite.name, *measure(suite.test, Path(folder, "terms.tsv")))


if __name__ == "__main__":
    main()
