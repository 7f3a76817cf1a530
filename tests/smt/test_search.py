"""With room for everything, each decoder's n-best list is that of an exhaustive search written from the definition."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from support.toy_corpus import make_pairs, parsed
from syscomb.smt.engine import TrainedEngine
from syscomb.smt.parts import Shelf
from syscomb.smt.ragged import Ragged
from syscomb.smt.recipes import RECIPES
from syscomb.smt.search.options import SpanOptions
from syscomb.smt.search.treelet import treelet_forest
from syscomb.smt.source.parses import Parse
from syscomb.smt.tables.extract import GAP
from syscomb.smt.target.lms import sentence_scores

COUNT = 25
SHORT = [sentence for sentence, _ in make_pairs(80, 9) if len(sentence.words) in (5, 6)][:4]
SHORT.append(parsed("学生/NN/1/nsubj 买/VV/3/acl 的/DEC/1/mark 书/NN/-1/ROOT 。/PU/3/punct"))


class Case:
    """One sentence under weights that were not tuned for it. A dict of translations holds each one's best score."""

    def __init__(self, trained, name, sentence, **changes):
        roomy = {"beam": 3000, "candidates": 20000, "options_per_span": 30, "rules": False, "rescorer": None}
        self.engine = TrainedEngine(replace(RECIPES[name], **roomy, **changes), Shelf(trained))
        chance = random.Random(len(sentence.words))
        self.engine.weights = {name: weight * chance.uniform(0.2, 1.5) for name, weight in self.engine.weights.items()}
        self.weights, self.model = self.engine.weights, self.engine.model()
        self.source = self.engine.prepare(sentence)
        self.ids = self.source.ids.tolist()

    def rules(self, side):
        table = self.model.table
        [key] = table.find(np.array([side]))
        for row in range(table.starts[key], table.starts[key + 1]) if key >= 0 else ():
            symbols = table.targets.row(row).tolist()
            gaps = sum(symbol < 0 for symbol in symbols)
            score = sum(
                self.weights[name] * float(value) for name, value in zip(table.names, table.features[row], strict=True)
            )
            score += self.weights["rules"] + self.weights["words"] * (len(symbols) - gaps)
            yield tuple(symbols), score + self.weights.get("gaps", 0) * gaps

    def check(self, translations):
        lm_weights = self.model.weights[-self.model.lm_features :]
        lm = sentence_scores(self.model.lms.extended(), Ragged.of(translations)) @ lm_weights
        expected = dict(zip(translations, np.array(list(translations.values())) + lm, strict=True))
        found = self.engine.search(SpanOptions(self.model), self.source, COUNT)
        texts = [tuple(found.words.row(row).tolist()) for row in range(found.words.size)]
        assert len(set(texts)) == len(texts) == min(COUNT, len(expected))
        assert found.scores == pytest.approx(sorted(expected.values(), reverse=True)[:COUNT], abs=1e-4)
        assert found.scores == pytest.approx([expected[text] for text in texts], abs=1e-4)
        assert found.features @ self.model.weights == pytest.approx(found.scores, abs=1e-4)


def best_of(scored):
    best = {}
    for words, score in scored:
        best[words] = max(score, best.get(words, -math.inf))
    return best


def filled(symbols, score, *parts):
    """A rule with every choice of translations in its gaps."""
    for chosen in product(*(part.items() for part in parts)):
        words = [word for symbol in symbols for word in ([symbol] if symbol >= 0 else chosen[-1 - symbol][0])]
        yield tuple(words), score + sum(part_score for _, part_score in chosen)


def phrase_translations(case, ids, limit):
    @cache
    def rest(free, last_end):
        if not free:
            return {(): case.weights["distortion"] * (len(ids) - last_end)}
        found = []
        for start, end in combinations(range(len(ids) + 1), 2):
            can_return = start == min(free) or end - min(free) <= limit
            if free >= set(range(start, end)) and abs(start - last_end) <= limit and can_return:
                jump = case.weights["distortion"] * abs(start - last_end)
                for symbols, score in case.rules(ids[start:end]):
                    found += filled((*symbols, -1), score + jump, rest(free - set(range(start, end)), end))
        return best_of(found)

    return rest(frozenset(range(len(ids))), 0)


@pytest.mark.parametrize("sentence", SHORT)
@pytest.mark.parametrize(("name", "limit"), [("msr-phrase", 0), ("msr-phrase", 3), ("msr-phrase", 6), ("nrc", 3)])
def test_beam_search(trained, name, limit, sentence):
    case = Case(trained, name, sentence, distortion_limit=limit)
    case.check(phrase_translations(case, case.ids, limit))


@pytest.mark.parametrize("sentence", SHORT)
def test_every_preordered_input_is_decoded(trained, sentence):
    case = Case(trained, "msra-preorder", sentence, distortion_limit=2)
    orders = case.engine.tree_model.reorderings(case.source.sentence, 3)
    assert len(orders) >= 3
    case.check(
        best_of(
            (words, score + case.weights["input-order"] * odds)
            for order, odds in orders
            for words, score in phrase_translations(case, [case.ids[word] for word in order], 2).items()
        )
    )


@pytest.mark.parametrize("sentence", SHORT)
@pytest.mark.parametrize("name", ["msra-hiero", "sri"])
def test_hierarchical_search(trained, name, sentence):
    case = Case(trained, name, sentence)

    @cache
    def span(start, end):
        found = list(case.rules(case.ids[start:end]))
        inner = [gap for gap in combinations(range(start, end + 1), 2) if gap != (start, end)]
        for gaps in [[gap] for gap in inner] + [[one, two] for one, two in product(inner, inner) if one[1] < two[0]]:
            side = case.ids[start:end]
            for first, last in reversed(gaps):
                side[first - start : last - start] = [GAP]
            for rule in case.rules(side):
                found += filled(*rule, *(span(*gap) for gap in gaps))
        return best_of(found)

    def prefix(end):
        glued = [filled((-1, -2), case.weights["glue"], prefix(at), span(at, end)) for at in range(1, end)]
        return best_of([*span(0, end).items(), *(item for items in glued for item in items)])

    case.check(prefix(len(case.ids)))


@pytest.mark.parametrize("sentence", SHORT)
def test_block_search(trained, sentence):
    case = Case(trained, "msra-btg", sentence)
    blocks, weight = case.engine.block_model, case.weights["block-order"]

    @cache
    def span(start, end):
        found = list(case.rules(case.ids[start:end]))
        for middle in range(start + 1, end):
            [source_logit] = blocks.source_logits(case.source.ids, *np.array([[start], [middle], [end]]))
            for (left, one), (right, other) in product(span(start, middle).items(), span(middle, end).items()):
                logit = source_logit + blocks.target_weights[0, left[0]] + blocks.target_weights[1, right[0]]
                swap = 1 / (1 + math.exp(-logit))
                found.append((left + right, one + other + weight * math.log10(1 - swap)))
                found.append((right + left, one + other + weight * math.log10(swap) + case.weights["swaps"]))
        return best_of(found)

    case.check(span(0, len(case.ids)))


def forest_translations(case):
    """Every derivation of the treelet forest."""
    options = SpanOptions(case.model)
    edges = treelet_forest(options, case.source, case.engine.tree_model, 32)
    rules = options.compile().rules

    @cache
    def node(head):
        found = []
        for edge in edges[edges["head"] == head]:
            parts = [node(tail) for tail in (edge["left"], edge["right"]) if tail >= 0]
            for rule in rules.ranked[rules.groups[edge["group"]] : rules.groups[edge["group"] + 1]]:
                found += filled(Ragged(rules.symbols, rules.starts).row(rule).tolist(), rules.scores[rule], *parts)
        return best_of(found)

    return node(edges["head"][-1])


@pytest.mark.parametrize("sentence", SHORT)
def test_treelet_search(trained, sentence):
    case = Case(trained, "msr-treelet", sentence)
    case.check(forest_translations(case))


def test_a_forest_of_parses_holds_the_translations_of_each(trained):
    right = SHORT[-1]
    wrong = Parse((2, 3, 1, -1, 3), ("dep", "dep", "dep", "ROOT", "punct"))
    one, other, both = (
        Case(trained, "msr-treelet", right._replace(parses=parses))
        for parses in (right.parses, (wrong,), (wrong, right.parses[0]._replace(score=-1.0)))
    )
    assert forest_translations(one).keys() - forest_translations(other).keys()
    assert forest_translations(both).keys() >= forest_translations(one).keys() | forest_translations(other).keys()
    both.check(forest_translations(both))
