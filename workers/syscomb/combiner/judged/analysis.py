"""Builds the network of a judged segment, in which the majority sets nothing aside that the judge has read."""

from collections.abc import Sequence

import numpy as np

from syscomb.combiner.analysis import Analyser, Counted, Effort
from syscomb.combiner.network.eligibility import choose_eligible
from syscomb.combiner.network.screening_codes import FAILED_CHECK, HEARD
from syscomb.combiner.network.weights import LEAST_WEIGHT
from syscomb.combiner.rules.vote.voted import VoteScratch
from syscomb.core.profile import Profile
from syscomb.core.records import Segment


class JudgedAnalyser(Analyser):
    """Only certain faults, markup and the request's constraints narrow the texts. There is no vote on meaning."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        self._agreement = np.maximum(self._agreement, LEAST_WEIGHT)  # an engine that tuning dropped can win too
        self.votes_on_case = False  # the text stays as the judge read it

    def _screen(self, segments: Sequence[Segment], counted: Counted) -> None:
        super()._screen(segments, counted)
        for segment, state in zip(segments, counted.segments, strict=False):
            hyps = counted.hyps[state["first_hyp"] : state["end_hyp"]]
            if segment.verdict and len(hyps):
                read = np.array([counted.batch.texts[text] in segment.verdict.errors for text in hyps["text"]])
                is_soundest = hyps["certain"] == hyps["certain"].min()
                if (read & is_soundest).any():
                    hyps["screening"][read], hyps["screening"][~is_soundest] = HEARD, FAILED_CHECK
                    state["voters"] = np.bitwise_or.reduce(1 << np.flatnonzero(hyps["screening"] == HEARD))

    def _narrow(self, counted: Counted, scratch: VoteScratch, effort: Effort) -> None:
        choose_eligible(counted.segments, counted.hyps, counted.shapes, False)
        counted.hyps["merit"] = self.merits(counted).sum(axis=1) if self.selection else counted.hyps["utility"]
