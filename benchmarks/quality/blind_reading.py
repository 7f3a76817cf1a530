"""Draws mixed outputs for a blind reading, and tallies the labels.

Each item shows a reference and two translations in random order: the mixed output, and the best engine's.
A label is a line "ITEM A" or "ITEM B", for a translation with serious damage that the other lacks: content lost,
doubled or changed, or broken grammar. Run once without --labels, write the labels, then run with the same seed.
"""

import random
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.suites import parse_suites
from syscomb.core.display import printable
from syscomb.core.files import read_lines
from syscomb.text.tokens import lm_sentences


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True, help="use a fresh one for each reading")
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--labels", type=Path)
    suites, given = parse_suites(parser)
    mixed = []
    for suite in suites:
        half, texts = suite.test, suite.test.combined(suite.profile())
        # Spelling and spacing alone do not make a mix.
        for number, (own, *engines) in enumerate(zip(*map(lm_sentences, [texts, *half.outputs.values()]), strict=True)):
            if own not in engines:
                mixed.append((half.references[0][number], texts[number], half.outputs[suite.ranking[0]][number]))
    chance = random.Random(given.seed)
    items = [(*item, chance.choice("AB")) for item in chance.sample(mixed, given.items)]
    if given.labels:
        labels = [line.split() for line in read_lines(given.labels) if line.strip()]
        ours = [number for number, side in labels if items[int(number) - 1][3] == side]
        print(f"Damaged, of {len(items)} mixed outputs: {len(ours)} ({' '.join(ours)})")
        print(f"Damaged, of the best engine's: {len(labels) - len(ours)}")
        return
    for number, (reference, own, best, side) in enumerate(items, 1):
        first, second = (own, best) if side == "A" else (best, own)
        print(f"{number} R: {printable(reference)}\nA: {printable(first)}\nB: {printable(second)}\n")


if __name__ == "__main__":
    main()
