"""One sentence's translation options: gathered from the table and the rules, scored, and read back from a graph."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.smt.ragged import Ragged, ranges, starts_of
from syscomb.smt.search.graph import Graph, Rules
from syscomb.smt.search.nbest import best_derivations
from syscomb.smt.source.offers import Input, fallback
from syscomb.smt.tables.extract import MAX_SYMBOLS
from syscomb.smt.tables.table import PAD, RuleTable
from syscomb.smt.target.lms import MAX_LMS, Lms, ModelSet, advance, sentence_scores
from syscomb.smt.target.ngram_table import EMPTY


class Model(NamedTuple):
    """What scores a translation. The features are the table's, then the others, then the language models'."""

    table: RuleTable
    words: list[str]  # the target vocabulary
    lms: ModelSet
    lm_features: int
    columns: dict[str, int]
    weights: Array
    options_per_span: int

    def weight(self, feature: str) -> float:
        return float(self.weights[self.columns[feature]])


class Translations(NamedTuple):
    """An n-best list. Words past the end of the vocabulary are those of `added`."""

    words: Ragged
    rules: Ragged
    features: Array
    scores: Array

    def take(self, rows: Array) -> "Translations":
        return Translations(self.words.take(rows), self.rules.take(rows), self.features[rows], self.scores[rows])

    @staticmethod
    def best_of(lists: Sequence["Translations"], count: int) -> "Translations":
        """The best with different words."""
        words, rules, features, scores = zip(*lists, strict=True)
        pooled = Translations(
            Ragged.stack(words), Ragged.stack(rules), np.concatenate(features), np.concatenate(scores)
        )
        rows: dict[bytes, int] = {}
        for row in np.argsort(-pooled.scores, kind="stable").tolist():
            rows.setdefault(pooled.words.row(row).tobytes(), row)
        return pooled.take(np.array(list(rows.values())[:count]))


@kernel
def _lm_estimates(targets: Ragged, lms: Lms) -> Array:
    estimates = np.zeros(len(targets.starts) - 1)
    states = np.empty(MAX_LMS, np.int32)
    for rule in range(len(estimates)):
        states.fill(EMPTY)
        for symbol in targets.values[targets.starts[rule] : targets.starts[rule + 1]]:
            if symbol < 0:
                states.fill(EMPTY)
            else:
                estimates[rule] += advance(lms, states, symbol)
    return estimates


class SpanOptions:
    """Collects groups of rules, each known by a number, until `compile` is called."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.added: dict[str, int] = {}  # words made by rules, as they are spelled
        self._groups = 1
        self._from_table: dict[int, int] = {}  # the group of each key
        self._made: list[tuple[int, Sequence[int], Mapping[str, float]]] = [(0, (), {})]

    def make(self, symbols: Sequence[int], features: Mapping[str, float]) -> int:
        """A group of one rule."""
        self._made.append((self._groups, symbols, features))
        self._groups += 1
        return self._groups - 1

    def look_up(self, sides: Array) -> tuple[Array, Array]:
        """The rows of source symbols that the table has, and their groups."""
        keys = self.model.table.find(sides)
        rows = np.flatnonzero(keys >= 0)
        for key in np.unique(keys[rows]).tolist():
            if self._from_table.setdefault(key, self._groups) == self._groups:
                self._groups += 1
        return rows, np.array([self._from_table[key] for key in keys[rows].tolist()], np.int64)

    def offered(self, source: Input) -> list[tuple[int, int, int]]:
        """(start, end, group) of what the rules offer. With these, every word has an option of its own."""
        unknown = np.flatnonzero(self.model.table.find(source.ids[:, None]) < 0).tolist()
        sure = {start for start, end, _, kind in source.offers if end == start + 1 and kind == "number"}
        offers = dict.fromkeys([*source.offers, *(fallback(source, word) for word in unknown if word not in sure)])
        return [
            (start, end, self.make([self._word(word) for word in words], {kind: 1, "rules": 1}))
            for start, end, words, kind in offers
        ]

    def _word(self, spelling: str) -> int:
        return self.added.setdefault(spelling, len(self.model.words) + len(self.added))

    def phrases(self, source: Input) -> Array:
        """Rows of (start, end, group) for all the options without gaps."""
        padded = np.concatenate([source.ids, np.full(MAX_SYMBOLS, PAD)])
        starts, sizes = np.divmod(np.arange(len(source.ids) * MAX_SYMBOLS), MAX_SYMBOLS)
        ends = starts + sizes + 1
        starts, ends = starts[ends <= len(source.ids)], ends[ends <= len(source.ids)]
        positions = starts[:, None] + np.arange(MAX_SYMBOLS)
        rows, groups = self.look_up(np.where(positions < ends[:, None], padded[positions], PAD))
        offered = np.array(self.offered(source), np.int64).reshape(-1, 3)
        return np.concatenate([np.stack([starts[rows], ends[rows], groups], axis=1), offered])

    def compile(self) -> "Compiled":
        model, table, column = self.model, self.model.table, self.model.columns
        keys = np.fromiter(self._from_table, np.int64)
        rows = ranges(table.starts[keys], table.starts[keys + 1])
        made_groups, made_symbols, made_features = zip(*self._made, strict=True)
        groups = np.concatenate(
            [made_groups, np.repeat(np.fromiter(self._from_table.values(), np.int64), rows.lengths)]
        )
        targets = Ragged.stack([Ragged.of(made_symbols), table.targets.take(rows.values)])
        lms = model.lms.extended([word.lower() for word in self.added], model.weights[-model.lm_features :])

        features, made = np.zeros((targets.size, len(column))), len(self._made)
        for rule, values in enumerate(made_features):
            for name, value in values.items():
                features[rule, column[name]] = value
        features[made:, : len(table.names)] = table.features[rows.values]
        features[made:, column["rules"]] = 1
        is_word = targets.values >= 0
        features[:, column["words"]] = targets.sums(is_word)
        features[:, column["unknown"]] = targets.sums(
            is_word & (lms.ids[targets.values, 0] == model.lms.models[0].unknown)
        )
        if "gaps" in column:
            features[made:, column["gaps"]] = targets.sums(~is_word)[made:]

        scores = features @ model.weights
        estimates = scores + _lm_estimates(targets, lms)
        ranked, sizes = np.lexsort((-estimates, groups)), np.bincount(groups)
        ranked = ranked[Ragged(ranked, starts_of(sizes)).positions < model.options_per_span]
        group_starts = starts_of(np.minimum(sizes, model.options_per_span))
        return Compiled(model, Rules(*targets, scores, estimates, ranked, group_starts), lms, features)


class Compiled(NamedTuple):
    model: Model
    rules: Rules
    lms: Lms
    features: Array  # [rules, features]

    def translations(self, graph: Graph, count: int, order_feature: str | None = None) -> Translations:
        found = best_derivations(graph, self.rules, count)
        features = np.add.reduceat(self.features[found.rules.values], found.rules.starts[:-1])
        features[:, -self.model.lm_features :] = sentence_scores(self.lms, found.words)
        if order_feature:
            features[:, self.model.columns[order_feature]] = found.orders
        return Translations(found.words, found.rules, features, found.scores)
