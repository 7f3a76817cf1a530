"""The word aligner's likelihood in each round, and how far its links agree with eflomal's on the same text."""

import tempfile
from pathlib import Path

import numpy as np
from eflomal import Aligner

from benchmarks.smt.setup import Bench, print_table
from syscomb.smt.align.links import grow_diag_final
from syscomb.smt.bitext import Text
from syscomb.smt.parts import Shelf, SourceParts, View
from syscomb.smt.ragged import Ragged
from syscomb.smt.recipes import RECIPES


def eflomal_links(bitext, target_words, folder):
    """Both of eflomal's directions, joined as ours are."""
    forward, backward = folder / "forward", folder / "backward"
    sides = Text(bitext.source_words, bitext.source), Text(target_words, bitext.target)
    Aligner(n_samplers=1).align(
        *(list(side.lines()) for side in sides), links_filename_fwd=str(forward), links_filename_rev=str(backward)
    )
    origins = []
    for path, side, words in (backward, 0, bitext.source), (forward, 1, bitext.target):
        found = np.full(len(words.values), -1, np.int8)
        for start, line in zip(words.starts, path.read_text().splitlines(), strict=False):
            for link in line.split():
                positions = list(map(int, link.split("-")))
                found[start + positions[side]] = positions[1 - side]
        origins.append(Ragged(found, words.starts))
    return grow_diag_final(*origins)


def as_numbers(links):
    return (links.owners * 128 + links.values[:, 0]) * 128 + links.values[:, 1]


def main():
    bench = Bench(__doc__)
    shelf = Shelf(bench.models, bench.inputs())
    parts = SourceParts(shelf, View(RECIPES["msr-phrase"].min_count))
    with tempfile.TemporaryDirectory() as folder:
        theirs = as_numbers(eflomal_links(parts.bitext, shelf.target.words, Path(folder)))
    rows = []
    for model in parts.alignment.likelihoods[0]:
        row = [model, *(" ".join(f"{value:.2f}" for value in side[model]) for side in parts.alignment.likelihoods)]
        if model == "ibm1":
            rows.append([*row, "", "", ""])
            continue
        ours = as_numbers(parts.aligned(model).links)
        shared = len(np.intersect1d(ours, theirs, assume_unique=True))
        rows.append([*row, shared / len(ours), shared / len(theirs), 2 * shared / (len(ours) + len(theirs))])
    print_table(["Model", "Log likelihood per English word", "Per Chinese word", "Precision", "Recall", "F"], rows)


if __name__ == "__main__":
    main()
