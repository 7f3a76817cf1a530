"""Lists the segments in which a check overruled most engines, for reading, and tallies the labels.

Each item shows the source, the result that the vote gives when it has no source to check against, and the real result.
A label is a line "ITEM better", "ITEM same" or "ITEM worse", for the real result.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.suites import Suite, parse_suites
from syscomb import Combiner, Segment
from syscomb.checks import LIKELY, check_text
from syscomb.core.display import printable
from syscomb.core.files import read_lines


def overruled(suite: Suite) -> Iterator[tuple[str, ...]]:
    origin, target = suite.pair
    segments = suite.test.segments(source_lang=origin, target_lang=target)
    with Combiner() as combiner:
        results = list(combiner.combine_all(segments))
        unchecked = combiner.combine_all([Segment(segment.outputs) for segment in segments])
        for segment, result, vote in zip(segments, results, unchecked, strict=True):
            if result.text == vote.text:
                continue
            found = [check_text(segment.source, text, origin, target) for text in segment.outputs.values()]
            # A likely fault never overrules a majority.
            decisive = [[each.fault for each in findings if each.strength != LIKELY] for findings in found]
            if len(found) < 2 * sum(map(bool, decisive)) < 2 * len(found):
                fault = Counter(faults[0].detail for faults in decisive if faults).most_common(1)[0][0]
                yield suite.name, fault, segment.source, vote.text, result.text


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=Path)
    suites, given = parse_suites(parser)
    items = [item for suite in suites if "xx" not in suite.name for item in overruled(suite)]
    if given.labels:
        labels = Counter(line.split()[1] for line in read_lines(given.labels) if line.strip())
        print(f"Of {len(items)} segments:", ", ".join(f"{count} {label}" for label, count in labels.most_common()))
        return
    for number, (name, fault, *texts) in enumerate(items, 1):
        source, vote, result = map(printable, texts)
        print(f"{number} {name}: {fault}\nSource: {source}\nVote:   {vote}\nResult: {result}\n")


if __name__ == "__main__":
    main()
