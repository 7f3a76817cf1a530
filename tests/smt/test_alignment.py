import math
from itertools import pairwise, product

import numpy as np
import pytest

from support.toy_corpus import PEOPLE, THINGS, VERBS
from syscomb.smt.align.links import LinkedCorpus, grow_diag_final
from syscomb.smt.align.models import _NULL as NULL
from syscomb.smt.align.models import BUCKETS, HMM, IBM1, IBM2, REACH, Parameters, expect
from syscomb.smt.bitext import is_usable
from syscomb.smt.parts import Shelf, SourceParts, View
from syscomb.smt.ragged import Ragged


def every_alignment(kind, given, made, model):
    """Each way of making the words, with its probability. None stands for no word."""
    for origins in product([None, *range(len(given))], repeat=len(made)):
        probability, last = 1.0, -1
        for j, origin in enumerate(origins):
            if origin is None:
                probability *= NULL * model.nulls[made[j]]
                continue
            weights = np.ones(len(given))
            if kind != IBM1:
                centre = last if kind == HMM else int((j + 0.5) * len(given) / len(made))
                row = given[last] if kind == HMM and last >= 0 and len(model.jumps) > 1 else -1
                weights = model.jumps[row, np.arange(len(given)) - centre + REACH]
            probability *= (1 - NULL) * weights[origin] / weights.sum() * model.pairs[j * len(given) + origin]
            last = origin
        yield origins, probability


@pytest.mark.parametrize(("kind", "jump_rows"), [(IBM1, 1), (IBM2, 1), (HMM, 1), (HMM, 6)])
def test_expectations_equal_sums_over_all_alignments(kind, jump_rows):
    chance = np.random.default_rng(kind)
    given, made = [2, 0, 4, 1, 3], [0, 1, 2]
    pairs, nulls = (chance.uniform(0.1, 1, size).astype(np.float32) for size in (15, 3))
    model = Parameters(pairs, nulls, chance.uniform(0.1, 1, (jump_rows, BUCKETS)))
    counts = Parameters(*map(np.zeros_like, model))
    cells, origins = np.arange(15, dtype=np.int32), np.empty(3, np.int8)
    [likelihood] = expect(kind, Ragged.of([given]), Ragged.of([made]), cells, True, model, counts, origins)

    alignments = dict(every_alignment(kind, given, made, model))
    total = sum(alignments.values())
    assert likelihood == pytest.approx(math.log(total))
    for j, origin in product(range(3), [None, *range(5)]):
        posterior = sum(share for origins, share in alignments.items() if origins[j] == origin) / total
        assert (counts.nulls[j] if origin is None else counts.pairs[j * 5 + origin]) == pytest.approx(posterior, 1e-4)
    if kind == HMM:
        jumps = np.zeros(BUCKETS)
        for origins, share in alignments.items():
            for last, origin in pairwise([-1, *(origin for origin in origins if origin is not None)]):
                jumps[origin - last + REACH] += share / total
        assert counts.jumps.sum(axis=0) == pytest.approx(jumps, 1e-4)


def test_likelihood_rises_with_each_round(trained):
    for direction in SourceParts(Shelf(trained), View(3)).alignment.likelihoods:
        assert list(direction) == ["ibm1", "ibm2", "hmm", "wdhmm"]
        for rounds in direction.values():
            assert all(earlier < later for earlier, later in pairwise(rounds))


@pytest.mark.parametrize("aligner", ["ibm2", "hmm", "wdhmm"])
def test_words_are_linked_to_their_translations(trained, aligner):
    shelf = Shelf(trained)
    parts, truth = SourceParts(shelf, View(3)), PEOPLE | THINGS | VERBS
    corpus: LinkedCorpus = parts.aligned(aligner)
    right = [
        truth[word] == shelf.target.words[corpus.target.row(pair)[target]]
        for pair in range(corpus.source.size)
        for source, target in corpus.links.row(pair)
        if (word := parts.bitext.source_words[corpus.source.row(pair)[source]]) in truth
    ]
    assert len(right) > 1200
    assert np.mean(right) > 0.9


def test_grow_diag_final():
    def origins(values):
        return Ragged(np.array(values, np.int8), np.array([0, len(values)]))

    links = grow_diag_final(origins([0, 0, 2, 0, -1]), origins([0, 3, 2, 2, -1]))
    # (3, 0) is left out: it touches no link, and by the end both its words have one.
    assert sorted(map(tuple, links.row(0).tolist())) == [(0, 0), (1, 0), (2, 2), (2, 3), (3, 1)]


def test_corpus_filter():
    source, target = np.array([(80, 80), (81, 80), (80, 81), (17, 2), (18, 2), (2, 16), (2, 17), (0, 3), (3, 0)]).T
    assert is_usable(source, target).tolist() == [True, False, False, True, False, True, False, False, False]
