"""The combine and finish stages for one profile, as the live workers run them."""

from collections.abc import Mapping, Sequence

from syscomb.combiner.combination import Combination
from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment
from syscomb.explain.model import explain_segments
from syscomb.explain.page import render_page
from syscomb.kafka import metrics
from syscomb.models.scorers.contract import Scorer


class LiveStages:
    def __init__(self, profile: Profile, scorer: Scorer | None) -> None:
        self._profile = profile
        self._scorer = scorer
        self.combination = Combination(profile, scorer, live=True)

    def warm_up(self) -> None:
        self.combination.warm_up()

    def combine(self, segments: Sequence[Segment], documents: bool = False) -> list[Result]:
        decoded = self.combination.decode(segments, documents=documents)
        results = self.combination.finish(decoded)
        metrics.count_decoded(decoded, "live", self._profile.engines)
        return results

    def draw(self, segment: Segment, set_aside: Mapping[str, str]) -> str:
        """`set_aside` is the result's, which knows an engine that failed from one that wrote nothing."""
        (explanation,) = explain_segments(self._profile, self._scorer, [segment])
        explanation.result.set_aside = set_aside
        return "".join(render_page([explanation]))
