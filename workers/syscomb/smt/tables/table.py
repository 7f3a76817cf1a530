"""The rule table: each source side's best translations, with relative frequencies and lexical weights."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.smt.align.aligner import Alignment
from syscomb.smt.align.links import LinkedCorpus
from syscomb.smt.ragged import Ragged, find_sorted, starts_of
from syscomb.smt.tables.extract import INSTANCE, MAX_TARGET, MULTIPLIER, WINDOW, find_instances, spell_target

PAD = -2  # in a row of source symbols, what follows its end
_SHARE = 16_000_000  # instances in memory at once
_KEPT = 30  # translations of one source side
_UNSEEN = 0.1  # the count of a rule that only another alignment gave


class RuleTable(NamedTuple):
    keys: Array  # sorted hashes of the source sides
    starts: Array  # each key's first rule
    targets: Ragged
    features: Array  # float32 [rules, names]
    names: list[str]

    def find(self, sides: Array) -> Array:
        """The index among the keys of each row of source symbols, or -1."""
        return find_sorted(self.keys, hash_rows(sides))


def hash_rows(sides: Array) -> Array:
    hashed = np.zeros(len(sides), np.int64)
    for symbols in sides.T:
        hashed = np.where(symbols == PAD, hashed, ((hashed ^ hashed >> 29) + symbols + 3) * MULTIPLIER)
    return hashed


def build_table(
    kind: int, corpora: Sequence[LinkedCorpus], alignment: Alignment, report: Callable[[int, int], None]
) -> RuleTable:
    """Extract from one or more alignments of the same text. Each gives its own pair of relative frequencies."""
    corpus = LinkedCorpus(
        Ragged.stack([part.source for part in corpora]),
        Ragged.stack([part.target for part in corpora]),
        Ragged.stack([part.links for part in corpora]),
        np.concatenate([part.heads for part in corpora]),
    )
    rules, counts, source_counts = _count(kind, corpus, len(corpora), report)
    _, same_target = np.unique(rules["target_hash"], return_inverse=True)
    columns = {}
    for index, (joint, given_source) in enumerate(zip(counts.T, source_counts.T, strict=True)):
        suffix = f"-{index + 1}" if index else ""
        given_target = np.bincount(same_target, joint).astype(np.float32)[same_target]
        for name, total in ("forward", given_source), ("backward", given_target):
            columns[name + suffix] = np.log10(np.maximum(joint, _UNSEEN) / np.maximum(total, 1))
    columns["rarity"] = 1 / counts.max(axis=1)
    targets, weights = _spell(rules, corpus, *_word_weights(corpus, alignment))
    columns["lexical-forward"], columns["lexical-backward"] = weights.T

    merit = 2 * columns["forward"] + columns["backward"] + weights.sum(axis=1) / 2 - columns["rarity"]
    order = np.lexsort((-merit, rules["source_hash"]))
    keys, sizes = np.unique(rules["source_hash"], return_counts=True)
    kept = order[Ragged(order, starts_of(sizes)).positions < _KEPT]
    features = np.stack([column[kept] for column in columns.values()], axis=1, dtype=np.float32)
    return RuleTable(keys, starts_of(np.minimum(sizes, _KEPT)), targets.take(kept), features, list(columns))


def _count(kind: int, corpus: LinkedCorpus, copies: int, report: Callable[[int, int], None]) -> list[Array]:
    """One instance of each rule, its counts [rules, copies], and those of its source side."""
    sample = corpus._replace(source=Ragged(corpus.source.values, corpus.source.starts[: corpus.source.size // 20 + 2]))
    shares = 20 * find_instances(kind, sample, (0, 1), np.empty(0, INSTANCE)) // _SHARE + 1
    parts = []
    found = np.empty(_SHARE, INSTANCE)
    for share in range(shares):
        report(share, shares)
        while (size := find_instances(kind, corpus, (share, shares), found)) > len(found):
            found = np.empty(size, INSTANCE)
        instances = found[:size]
        _, chosen, same_rule = np.unique(
            instances["source_hash"] * MULTIPLIER ^ instances["target_hash"], return_index=True, return_inverse=True
        )
        cells = same_rule * copies + instances["pair"] // (corpus.source.size // copies)
        counts = np.bincount(cells, minlength=len(chosen) * copies).reshape(-1, copies).astype(np.float32)
        rules = instances[chosen]
        _, same_source = np.unique(rules["source_hash"], return_inverse=True)
        totals = np.stack([np.bincount(same_source, column)[same_source] for column in counts.T], 1, dtype=np.float32)
        # One sentence yields hundreds of rules with gaps, so such a rule must turn up in two places.
        kept = (rules["gaps"] == 0) | _in_several_pairs(same_rule, instances["pair"], rules["pair"])
        parts.append((rules[kept], counts[kept], totals[kept]))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _in_several_pairs(same_rule: Array, pairs: Array, first_pairs: Array) -> Array:
    several = np.zeros(len(first_pairs), bool)
    several[same_rule[pairs != first_pairs[same_rule]]] = True
    return several


def _word_weights(corpus: LinkedCorpus, alignment: Alignment) -> list[Array]:
    """Each target word's log probability, averaged over its links or else from nothing. Then each source word's."""
    owners = corpus.links.owners
    source_at = corpus.source.starts[owners] + corpus.links.values[:, 0]
    target_at = corpus.target.starts[owners] + corpus.links.values[:, 1]
    forward, backward = alignment.lookup(corpus.source.values[source_at], corpus.target.values[target_at])
    weights = []
    for words, at, linked, nulls in (
        (corpus.target.values, target_at, forward, alignment.target_nulls),
        (corpus.source.values, source_at, backward, alignment.source_nulls),
    ):
        links = np.bincount(at, minlength=len(words))
        mean = np.bincount(at, linked, len(words)) / np.maximum(links, 1)
        weights.append(np.log10(np.where(links > 0, mean, nulls[words])).astype(np.float32))
    return weights


@kernel
def _spell(rules: Array, corpus: LinkedCorpus, target_weights: Array, source_weights: Array) -> tuple[Ragged, Array]:
    """The rules' target sides, and their lexical weights [rules, 2]."""
    symbols = np.empty(MAX_TARGET * len(rules), np.int32)
    starts = np.zeros(len(rules) + 1, np.int64)
    weights = np.zeros((len(rules), 2), np.float32)
    for index in range(len(rules)):
        rule = rules[index]
        source, target, spans = corpus.source.starts[rule.pair], corpus.target.starts[rule.pair], rule.target
        starts[index + 1] = starts[index] + spell_target(corpus.target.values[target:], spans, symbols[starts[index] :])
        for position in range(spans[0], spans[1]):
            if not (spans[2] <= position < spans[3] or spans[4] <= position < spans[5]):
                weights[index, 0] += target_weights[target + position]
        for offset in range(WINDOW):
            if rule.words >> offset & 1:
                weights[index, 1] += source_weights[source + rule.start + offset]
    return Ragged(symbols[: starts[-1]], starts), weights
