"""Tunes the feature weights: decode, add the new candidates to the lists, optimise, and again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from syscomb.combiner.analysis import EFFORTS, Analyser
from syscomb.combiner.features import NAMES, SPLICES
from syscomb.combiner.rescoring import ngram_scores
from syscomb.combiner.search.found import Found
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.profile import Profile, Weights
from syscomb.core.records import Segment
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import lm_sentences
from syscomb.tuning.metrics import Metric
from syscomb.tuning.nbest import NBestLists
from syscomb.tuning.objective import both_statistics
from syscomb.tuning.powell import powell
from syscomb.tuning.statistics import References
from syscomb.tuning.xbleu import xbleu

Optimizer = Literal["powell", "xbleu"]

_WORDS, _CONTENT_WORDS = NAMES.index("words"), NAMES.index("content_words")
_UNSEEN = [column for column, name in enumerate(NAMES) if name.startswith("unseen")]

_ROUNDS = 2
_PAPER_ROUNDS = 4  # its start is further from the optimum
_ALTERNATIVES = 20
_SHARPNESS = 3.0
# Penalties on squared distances from the start, in points of BLEU, for 1,000 segments. Fewer are pulled harder.
_PULL = 1.0
_LENGTH_PULL = 0.02
_ENGINE_PULL = 10.0
_LM_PULL = 0.3
_FREE_SLACK = 10.0  # the start suits the splice rules, so without them the named weights and LMs must go further
_POWELL_REACH = 0.5
_MOST_SPLICE_WEIGHT = -0.05  # a change of engine must earn something


class WeightSearch:
    """The parameters are the named weights, one for all votes, each engine's own votes, and two for each LM."""

    def __init__(
        self,
        profile: Profile,
        segments: Sequence[Segment],
        numbers: Array,
        references: References,
        scorer: Scorer | None,
    ) -> None:
        self._profile, self._numbers, self._references, self._scorer = profile, numbers, references, scorer
        self._analyser = Analyser(profile)
        self._aligned = self._analyser.align([segments[number] for number in numbers], profile.preset)
        shares = np.array([engine.agreement[0] for engine in profile.engines.values()])
        named, engines = len(NAMES), len(shares)
        self._to_weights = np.zeros((named + engines + 1, named + 1 + engines))  # the decoder's, from the parameters
        self._to_weights[:named, :named] = np.eye(named)
        self._to_weights[named:-1, named:] = np.column_stack([shares, np.diag(shares > 0)])
        self._seen: set[tuple[int, str]] = set()
        # A segment with no candidates still counts, as an empty translation.
        blank = np.flatnonzero(self._aligned.segments["eligible"] == 0)
        width = self._to_weights.shape[1] + 2 * len(profile.language_models)
        statistics = both_statistics(references, numbers[blank], [""] * len(blank))
        self._pool = [(blank, np.zeros((len(blank), width)), statistics)]

    def run(self, optimizer: Optimizer, objective: Metric, seed: int, votes_only: bool = False) -> Profile:
        """With `votes_only`, the named weights but the word count stay as they are."""
        engines, lms = len(self._profile.engines), 2 * len(self._profile.language_models)
        start = np.array([*self._analyser.weights[: len(NAMES)], self._mean_votes(), *np.zeros(engines + lms)])
        slack = _FREE_SLACK if self._profile.mixing == "free" else 1.0
        pull = np.repeat([_PULL / slack, _ENGINE_PULL, _LM_PULL / slack], [len(NAMES) + 1, engines, lms])
        pull[_WORDS] = _LENGTH_PULL
        pull *= 1000 / len(self._numbers)
        most = np.full(len(start), np.inf)
        most[_UNSEEN], most[SPLICES] = 0.0, _MOST_SPLICE_WEIGHT
        least = np.full(len(start), -np.inf)
        least[_CONTENT_WORDS] = 0.0  # BLEU would gain by leaving out the words that are hard to get right
        moves = np.arange(len(start))
        if votes_only:
            moves = np.array([_WORDS, *moves[len(NAMES) :]])
        point = start.copy()
        for number in range(_PAPER_ROUNDS if votes_only else _ROUNDS):
            lists = self._grow_lists(point, objective)
            lists = replace(lists, features=np.ascontiguousarray(lists.features[:, moves]))
            if optimizer == "powell":
                found = powell(lists, point[moves], seed=seed + number, reach=np.inf if votes_only else _POWELL_REACH)
            else:
                bounds = list(zip(least[moves], most[moves], strict=True))
                found = xbleu(lists, start[moves], pull=pull[moves], sharpness=_SHARPNESS, bounds=bounds)
            point[moves] = np.clip(found, least[moves], most[moves])
        return self._as_profile(point)

    def _mean_votes(self) -> float:
        engines = self._profile.engines.values()
        return sum(engine.votes for engine in engines) / sum(engine.agreement[0] for engine in engines)

    def _grow_lists(self, point: Array, objective: Metric) -> NBestLists:
        weights = self._to_weights @ point[: self._to_weights.shape[1]]
        plan = SearchPlan(EFFORTS[self._profile.preset].beam, True, _ALTERNATIVES)
        fluency = ngram_scores(self._as_profile(point).language_models, self._scorer)
        table, steps = found = self._analyser.search(self._aligned, plan, weights, fluency)
        texts = [path.text for path in self._analyser.write(self._aligned, found)]
        fresh = []
        for index, candidate in enumerate(zip(table["segment"].tolist(), texts, strict=True)):
            if candidate not in self._seen:
                self._seen.add(candidate)
                fresh.append(index)
        table, texts = table[fresh], [texts[index] for index in fresh]
        features = [self._analyser.features(self._aligned, Found(table, steps)) @ self._to_weights]
        if self._scorer and self._profile.language_models:
            sentences = lm_sentences(texts)
            features += [self._scorer.score(model.fingerprint, sentences) for model in self._profile.language_models]
        statistics = both_statistics(self._references, self._numbers[table["segment"]], texts)
        self._pool.append((table["segment"], np.hstack(features), statistics))

        owners, all_features, all_statistics = map(np.concatenate, zip(*self._pool, strict=True))
        order = np.argsort(owners, kind="stable")
        starts = np.searchsorted(owners[order], np.arange(len(self._numbers) + 1))
        return NBestLists(all_features[order], all_statistics[order], starts, objective)

    def _as_profile(self, point: Array) -> Profile:
        cut = self._to_weights.shape[1]
        weights, lm_weights = np.round(self._to_weights @ point[:cut], 4).tolist(), np.round(point[cut:], 4).tolist()
        return self._profile.but(
            weights=Weights(**dict(zip(NAMES, weights, strict=False))),
            engines={
                name: engine.model_copy(update={"votes": votes})
                for (name, engine), votes in zip(self._profile.engines.items(), weights[len(NAMES) :], strict=False)
            },
            language_models=[
                model.model_copy(update={"weight": weight, "unknown_weight": unknown})
                for model, weight, unknown in zip(
                    self._profile.language_models, lm_weights[::2], lm_weights[1::2], strict=True
                )
            ],
        )
