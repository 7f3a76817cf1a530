"""Changes of address, quotation marks and terms within documents, and what avoiding them costs."""

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.quality.inconsistency import TermJudge, address_changes, quote_changes
from benchmarks.suites import Suite, cpu_seconds, parse_suites, print_row
from syscomb import Combiner, Options
from syscomb.core.files import read_lines
from syscomb.core.profile import Profile


def measure(suite: Suite, profile: Profile) -> list[float]:
    """Address, quotes and terms, each for the steadiest engine, and without and with documents; then the costs."""
    half, documents = suite.test, list(read_lines(suite.folder / suite.held_out / "docs.txt"))
    judge = TermJudge(half.sources, list(half.outputs.values()), documents)

    def changes(texts: Sequence[str]) -> list[float]:
        return [address_changes(texts, documents), quote_changes(texts, documents), judge.changes(texts)]

    segments = [
        replace(each, options=Options(document=name)) for each, name in zip(half.segments(), documents, strict=True)
    ]
    alone, together, combiner = list[str](), list[str](), Combiner(profile)
    combiner.combine(segments[0].outputs, segments[0].source)
    plain = cpu_seconds(lambda: alone.extend(each.text for each in combiner.combine_all(half.segments())), 1)
    spent = cpu_seconds(lambda: together.extend(each.text for each in combiner.combine_all(segments)), 1)
    steadiest = np.min([changes(texts) for texts in half.outputs.values()], axis=0)
    counts = np.transpose([steadiest, changes(alone), changes(together)]).flat
    return [*counts, half.bleu(together) - half.bleu(alone), spent / plain]


def show(name: str, row: Sequence[float]) -> None:
    triples = [" / ".join(f"{value:.1f}".removesuffix(".0") for value in row[at : at + 3]) for at in (0, 3, 6)]
    print_row(name, *triples, f"{row[-2]:+.2f}", f"{row[-1]:.0f}×")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--untuned", action="store_true", help="equal weights")
    suites, given = parse_suites(parser)
    print("Each cell: the steadiest engine / syscomb without documents / with them\n")
    print_row("Suite", "Address", "Quotation marks", "Terms, %", "BLEU", "CPU time", header=True)
    rows = []
    for suite in suites:
        rows.append(measure(suite, Profile() if given.untuned else suite.profile()))
        show(suite.name, rows[-1])
    show("Mean", np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
