"""A recipe put together from its parts: parsed sentences go in, and n-best lists come out."""

import string
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.parts import Shelf, SourceParts, View
from syscomb.smt.ragged import Ragged
from syscomb.smt.recipes import EngineRecipe
from syscomb.smt.rescoring import RESCORERS, Rescorable, recent_translations
from syscomb.smt.search.beam import BeamSettings
from syscomb.smt.search.chart import ChartSettings, chart_search
from syscomb.smt.search.cky import block_chart, hierarchical_chart
from syscomb.smt.search.options import Model, SpanOptions, Translations
from syscomb.smt.search.phrase import decode_phrases
from syscomb.smt.search.treelet import treelet_forest
from syscomb.smt.source.datelines import cut_dateline
from syscomb.smt.source.names import romanise
from syscomb.smt.source.offers import Input, prepare
from syscomb.smt.source.parses import Sentence
from syscomb.smt.source.pieces import Splitter
from syscomb.smt.source.reorder_rules import reorder
from syscomb.smt.target.lms import ModelSet
from syscomb.smt.target.text import detokenise
from syscomb.smt.weights import FIRST_PASS, start_weights

_MAX_CHARACTERS = 200  # a longer sentence is decoded in stretches
_PAUSES = dict.fromkeys("。！？.!?", 2) | dict.fromkeys("，；,;", 1)
_TABLES = {"hierarchical": "hierarchical", "treelets": "treelets"}
_NAME_COUNT = 2  # a name's translation is trusted once it has been seen so often
_NO_LOGITS = np.zeros((2, 0), np.float32)


class NBest(NamedTuple):
    """Best first. Only words that rules made have capitals."""

    texts: list[str]
    features: Array  # [texts, features], those of the last pass
    scores: Array


class TrainedEngine:
    def __init__(self, recipe: EngineRecipe, shelf: Shelf) -> None:
        self.recipe = recipe
        models = shelf.given_lm(recipe.given_lm_order)  # first, so that a fault in it shows before the long work
        parts = SourceParts(shelf, View(recipe.min_count, recipe.reordering_rules))
        self._splitter = parts.splitter
        self._source_ids = {word: index for index, word in enumerate(parts.bitext.source_words)}
        self._words, self._target_ids = shelf.target.words, shelf.target_ids
        aligner = recipe.aligners[0]
        self._table = parts.table(_TABLES.get(recipe.search, "phrases"), recipe.aligners, recipe.preorderings > 0)
        has_trees = recipe.preorderings or (recipe.search == "treelets" and recipe.order_model)
        self.tree_model = parts.tree_model(aligner) if has_trees else None
        self.block_model = parts.block_model(aligner) if recipe.search == "blocks" and recipe.order_model else None
        self._rescorer = RESCORERS[recipe.rescorer](shelf, parts) if recipe.rescorer else None

        if recipe.mixture_lm:
            components, shares = shelf.mixture(models, recipe.parallel_lm_order)
            self._lms, self._lm_names = ModelSet(components, self._words, shares), ["mixture-lm"]
        else:
            models["parallel-lm"] = shelf.parallel_lm(recipe.parallel_lm_order)
            if recipe.class_lm:
                models["class-lm"] = shelf.class_lm()
            self._lms, self._lm_names = ModelSet(list(models.values()), self._words), list(models)
        self.weights = start_weights(recipe, self._table.names, self._lm_names)
        self.rescoring_weights: dict[str, float] = {}  # empty while there is no second pass

    def translate(self, document: Iterable[Sentence], count: int, rescored: int | None = None) -> Iterator[NBest]:
        """Up to `count` translations of each sentence. A cache LM, if there is one, remembers the sentences before."""
        model, earlier = self.model(), recent_translations()
        for sentence in document:
            dateline, sentence = cut_dateline(sentence) if self.recipe.datelines else (None, sentence)
            opening = dateline.english(self._translate_name) if dateline else ""
            joined = NBest([opening], np.zeros((1, len(self.rescoring_weights or self.weights))), np.zeros(1))
            for part in _stretches(sentence, self._splitter):
                found = self._translate_stretch(model, part, count, rescored or self.recipe.rescored, earlier)
                joined = _join(joined, found, count)
            yield joined

    def model(self) -> Model:
        """With the weights as they are now."""
        columns = {name: column for column, name in enumerate(self.weights)}
        weights, options = np.array(list(self.weights.values())), self.recipe.options_per_span
        return Model(self._table, self._words, self._lms, len(self._lm_names), columns, weights, options)

    def prepare(self, sentence: Sentence) -> Input:
        return prepare(sentence, self._splitter, self._source_ids, self.recipe.rules)

    def _translate_name(self, name: str) -> str:
        """By the table alone, as a whole or else word by word. What is left is written in pinyin."""

        def look_up(pieces: Sequence[str]) -> str | None:
            [key] = self._table.find(
                np.array([[self._source_ids.get(piece, len(self._source_ids)) for piece in pieces]])
            )
            best = self._table.starts[key]
            if key < 0 or self._table.features[best, self._table.names.index("rarity")] > 1 / _NAME_COUNT:
                return None
            return string.capwords(self._spell(self._table.targets.row(best), ()))

        pieces = self._splitter.pieces(name.replace("·", ""))
        runs = [list(run) for _, run in groupby(pieces, key=lambda piece: len(piece) > 1 and piece)]
        return look_up(pieces) or " ".join(look_up(run) or romanise("".join(run)) for run in runs)

    def _translate_stretch(
        self, model: Model, sentence: Sentence, count: int, rescored: int, earlier: deque[Array]
    ) -> NBest:
        source, options = self.prepare(sentence), SpanOptions(model)
        found = self.search(options, source, max(count, rescored) if self.rescoring_weights else count)
        added = list(options.added)
        if self.rescoring_weights:
            known = [self._target_ids.get(word.lower(), len(self._words)) for word in added]
            ids = np.concatenate([np.arange(len(self._words), dtype=np.int32), np.array(known, np.int32)])
            words = Ragged(ids[found.words.values], found.words.starts)
            found = self._rescore(Rescorable(source.ids, found, words, earlier), count)
            earlier.append(ids[found.words.row(0)])
        texts = [self._spell(found.words.row(row), added) for row in range(found.words.size)]
        return NBest(texts, found.features, found.scores)

    def search(self, options: SpanOptions, source: Input, count: int) -> Translations:
        """The first pass over one sentence."""
        recipe, weight = self.recipe, options.model.weight
        if recipe.search in ("beam", "cubes"):
            settings = BeamSettings(
                recipe.beam,
                recipe.candidates,
                recipe.distortion_limit,
                weight("distortion"),
                recipe.future_distortion,
                recipe.early_pruning,
                recipe.search == "cubes",
            )
            return decode_phrases(options, self._orders(source), settings, count)
        chart = ChartSettings(recipe.beam, recipe.candidates, 0.0, _NO_LOGITS)
        if recipe.search == "hierarchical":
            edges = hierarchical_chart(options, source, recipe.gaps)
        elif recipe.search == "treelets":
            edges = treelet_forest(options, source, self.tree_model, recipe.parses)
        else:
            edges = block_chart(options, source, self.block_model)
            if self.block_model:
                chart = chart._replace(swap_weight=weight("block-order"), swap_logits=self.block_model.target_weights)
        compiled = options.compile()
        graph = chart_search(edges, compiled.rules, compiled.lms, chart)
        return compiled.translations(graph, count, "block-order" if self.block_model else None)

    def _orders(self, source: Input) -> list[tuple[Input, float]]:
        if self.tree_model and source.sentence.parses:
            orders = self.tree_model.reorderings(source.sentence, self.recipe.preorderings)
            return [(source.permuted(order), score) for order, score in orders]
        return [(source.permuted(reorder(source.sentence)) if self.recipe.reordering_rules else source, 0.0)]

    def _rescore(self, candidates: Rescorable, count: int) -> Translations:
        assert self._rescorer
        found = candidates.translations
        values = {FIRST_PASS: found.scores, "words": found.words.lengths, **self._rescorer.features(candidates)}
        features = np.stack([values[name] for name in self.rescoring_weights], axis=1)
        scores = features @ list(self.rescoring_weights.values())
        return found._replace(features=features, scores=scores).take(np.argsort(-scores, kind="stable")[:count])

    def _spell(self, words: Array, added: Sequence[str]) -> str:
        size = len(self._words)
        return detokenise([self._words[word] if word < size else added[word - size] for word in words.tolist()])


def _stretches(sentence: Sentence, splitter: Splitter) -> Iterator[Sentence]:
    """Time and memory grow faster than length, so a long text is cut, after a full stop or a comma if it has one."""
    if any(len(word) > _MAX_CHARACTERS for word in sentence.words):
        sentence = splitter.split(sentence)
    start, words = 0, sentence.words
    sizes = [0, *accumulate(len(splitter.pieces(word) if word.isascii() else word) for word in words)]
    while start < len(words):
        end = max(start + 1, bisect_right(sizes, sizes[start] + _MAX_CHARACTERS) - 1)
        if end < len(words):
            end = max(range(start + 1, end + 1), key=lambda at: (_PAUSES.get(words[at - 1], 0), at))
        yield sentence.part(start, end)
        start = end


def _join(first: NBest, second: NBest, count: int) -> NBest:
    totals = first.scores[:, None] + second.scores
    lefts, rights = np.divmod(np.argsort(-totals, axis=None, kind="stable")[:count], len(second.texts))
    texts = [f"{first.texts[left]} {second.texts[right]}".strip() for left, right in zip(lefts, rights, strict=True)]
    return NBest(texts, first.features[lefts] + second.features[rights], totals[lefts, rights])
