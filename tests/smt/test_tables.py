import math
import random
from itertools import combinations

import numpy as np
import pytest

from syscomb.smt.align.aligner import Alignment, pair_keys
from syscomb.smt.align.links import LinkedCorpus
from syscomb.smt.order.blocks import _neighbours
from syscomb.smt.ragged import Ragged, starts_of
from syscomb.smt.tables import table as table_module
from syscomb.smt.tables.extract import GAP, HIERARCHICAL, PHRASES, TREELETS, treelets
from syscomb.smt.tables.table import build_table


def corpus_of(*pairs):
    """Each pair is source ids, target ids, links and heads."""
    sources, targets, links, heads = zip(*pairs, strict=True)
    flat = np.array([link for row in links for link in row], np.int8)
    return LinkedCorpus(
        Ragged.of(sources), Ragged.of(targets), Ragged(flat, starts_of(list(map(len, links)))), Ragged.of(heads).values
    )


def table_of(kind, corpus):
    """Every linked pair of words has the probabilities 0.1 and 0.01, and every word 0.001 from nothing."""
    keys = pair_keys(*np.divmod(np.arange(100), 10))
    nulls = np.full(10, 0.001, np.float32)
    probabilities = np.array([[0.1] * 100, [0.01] * 100], np.float32)
    lexicon = Alignment(None, None, None, keys, probabilities, nulls, nulls, None, None, [])
    return build_table(kind, [corpus], lexicon, lambda *_: None)


def rules_for(table, side):
    [key] = table.find(np.array([side]))
    rows = range(table.starts[key], table.starts[key + 1]) if key >= 0 else ()
    return {
        tuple(table.targets.row(row).tolist()): dict(zip(table.names, table.features[row], strict=True)) for row in rows
    }


@pytest.mark.parametrize("seed", range(8))
def test_phrases_are_those_that_no_link_leaves(seed):
    chance = random.Random(seed)
    links = {(word, min(max(word + chance.choice([-1, 0, 0, 1]), 0), 5)) for word in range(5)} | {(2, 2), (4, 5)}
    table = table_of(PHRASES, corpus_of((range(5), range(6), sorted(links), [-1] * 5)))
    for start, end in combinations(range(6), 2):
        expected = {
            tuple(range(left, right))
            for left, right in combinations(range(7), 2)
            if all((start <= i < end) == (left <= j < right) for i, j in links)
        }
        assert rules_for(table, list(range(start, end))).keys() == expected


def test_relative_frequencies_and_lexical_weights():
    once = [0], [1, 2], [(0, 0)], [-1]
    table = table_of(PHRASES, corpus_of(once, ([0], [1], [(0, 0)], [-1]), ([3], [1], [(0, 0)], [-1])))
    short, long = (rules_for(table, [0])[target] for target in ((1,), (1, 2)))
    assert short == pytest.approx(
        {
            "forward": math.log10(2 / 3),
            "backward": math.log10(2 / 3),
            "rarity": 0.5,
            "lexical-forward": -1,
            "lexical-backward": -2,
        }
    )
    assert long == pytest.approx(
        {"forward": math.log10(1 / 3), "backward": 0, "rarity": 1, "lexical-forward": -4, "lexical-backward": -2}
    )


MIRRORED = [0, 1, 2], [5, 4, 3], [(0, 2), (1, 1), (2, 0)], [2, 0, -1]


def test_rules_with_gaps_must_be_seen_twice():
    assert not rules_for(table_of(HIERARCHICAL, corpus_of(MIRRORED)), [GAP, 1, GAP])
    table = table_of(HIERARCHICAL, corpus_of(MIRRORED, MIRRORED))
    assert list(rules_for(table, [GAP, 1, GAP])) == [(-2, 4, -1)]
    assert list(rules_for(table, [0, GAP])) == [(-1, 3)]
    assert not rules_for(table, [GAP, GAP])


def test_extraction_in_shares_gives_the_same_table(monkeypatch):
    corpus = corpus_of(MIRRORED, MIRRORED)
    whole = table_of(HIERARCHICAL, corpus)
    monkeypatch.setattr(table_module, "_SHARE", 3)
    shared = table_of(HIERARCHICAL, corpus)
    assert shared.keys.tolist() == whole.keys.tolist()
    assert shared.features.tolist() == whole.features.tolist()


def test_a_treelet_may_skip_source_words():
    table = table_of(TREELETS, corpus_of(([0, 1, 2], [3, 4, 5], [(0, 0), (2, 1), (1, 2)], [2, 2, -1])))
    assert list(rules_for(table, [0, 2])) == [(3, 4)]


@pytest.mark.parametrize("seed", range(5))
def test_treelets_are_the_connected_sets_and_the_runs_of_siblings(seed):
    chance = random.Random(seed)
    order, heads = chance.sample(range(8), 8), [-1] * 8
    for at in range(1, 8):
        heads[order[at]] = chance.choice(order[:at])
    expected = set()
    for size in range(1, 6):
        for words in combinations(range(8), size):
            outside = [heads[word] for word in words if heads[word] not in words]
            if (len(outside) == 1 and size <= 4) or (len(set(outside)) == 1 and words[-1] - words[0] < size):
                expected.add(sum(1 << word for word in words))
    assert sorted(words << start for start, words in treelets(np.array(heads, np.int32))) == sorted(expected)


def test_neighbouring_blocks():
    examples = np.empty((4, 5), np.int64)
    count = _neighbours(corpus_of(([0, 1, 2], [3, 4, 5], [(0, 0), (1, 2), (2, 1)], [-1] * 3)), examples, 1)
    assert examples[:count].tolist() == [[0, 1, 3, 0, 1], [1, 2, 3, 2, 1]]
