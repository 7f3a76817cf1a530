"""Fits profiles to parts of one tuning set."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from syscomb.combiner.analysis import Analyser
from syscomb.core.profile import Engine, Profile, Weights
from syscomb.core.records import Segment, first_text
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer
from syscomb.tuning.calibration import calibrate
from syscomb.tuning.examples import collect_examples
from syscomb.tuning.objective import MetricName, Objective, both_statistics, named_score
from syscomb.tuning.statistics import References
from syscomb.tuning.typography import quote_preference
from syscomb.tuning.weight_search import Optimizer, WeightSearch

_START_VOTES = 0.05
_PAPER_POWER = 4  # of an engine's BLEU, for its starting weight


@dataclass(frozen=True)
class Recipe:
    optimizer: Optimizer = "xbleu"
    metric: MetricName = "bleu"
    paper: bool = False  # pairwise IHMM, free mixing, and only slot votes, word count and LMs as features
    seed: int = 0


def only_engine(base: Profile, chosen: str) -> Profile:
    silent = Engine(agreement=(0, 0, 0, 0), votes=0)
    engines = {name: Engine() if name == chosen else silent for name in base.engines}
    lists = base.lists.model_copy(update={"rank_decay": 10.0})
    return base.but(mode="select", engines=engines, lists=lists, language_models=(), case_model=None)


class Fitter:
    def __init__(
        self, base: Profile, segments: Sequence[Segment], references: References, recipe: Recipe, scorer: Scorer | None
    ) -> None:
        self.base, self.segments, self.references, self.recipe, self.scorer = base, segments, references, recipe, scorer
        self._outputs = {name: [first_text(each.outputs.get(name, "")) for each in segments] for name in base.engines}
        self.alone = {
            name: both_statistics(references, range(len(segments)), texts) for name, texts in self._outputs.items()
        }
        self.scores = {
            name: float(named_score(recipe.metric, statistics.sum(axis=0))) for name, statistics in self.alone.items()
        }
        self.best_engine = max(self.scores, key=self.scores.__getitem__)
        self._examples = None if recipe.paper else collect_examples(Analyser(base), segments, references.texts)

    def start(self, training: Array) -> Profile:
        """The profile from which the search for feature weights starts. training: a mask over the segments."""
        if self._examples is None:
            return self._paper_start(training)
        profile = calibrate(self.base, self._examples, training, np.random.default_rng(self.recipe.seed))
        numbers = np.flatnonzero(training).tolist()
        return profile.but(
            engines={
                name: each.model_copy(update={"votes": round(_START_VOTES * each.agreement[0], 4)})
                for name, each in profile.engines.items()
            },
            quote_preference=quote_preference(
                chain.from_iterable(self.references.texts[number] for number in numbers),
                (texts[number] for texts in self._outputs.values() for number in numbers),
            ),
        )

    def tuned(self, start: Profile, training: Array) -> Profile:
        floor = float(named_score("chrf", self.alone[self.best_engine][training].sum(axis=0)))
        objective = Objective(self.recipe.metric, floor, plain=self.recipe.paper)
        # More varied candidates give steadier weights.
        loose = start.but(mixing="splices") if start.mixing == "clauses" else start
        search = WeightSearch(loose, self.segments, np.flatnonzero(training), self.references, self.scorer)
        found = search.run(self.recipe.optimizer, objective, self.recipe.seed, votes_only=self.recipe.paper)
        return found.but(mixing=start.mixing)

    def _paper_start(self, training: Array) -> Profile:
        scores = np.array([named_score("bleu", statistics[training].sum(axis=0)) for statistics in self.alone.values()])
        shares = (scores + 1) ** _PAPER_POWER
        return self.base.but(
            alignment="pairwise",
            mixing="free",
            weights=Weights(**dict.fromkeys(Weights.model_fields, 0.0)),
            engines={
                name: Engine(agreement=(share, share, share, share), votes=share)
                for name, share in zip(self.base.engines, np.round(shares / shares.mean(), 4).tolist(), strict=True)
            },
        )
