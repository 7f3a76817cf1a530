"""How close a candidate must be for a scorer to be asked about it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from syscomb.combiner.decoder import Decoder
from syscomb.combiner.reranking import close_paths, rerank_request, scale_of, weights_of
from syscomb.core.profile import Profile, TunedScorer
from syscomb.core.records import Candidates, Segment
from syscomb.jit import Array
from syscomb.models.scorers.contract import RerankRequest, Scorer, ScorerInfo
from syscomb.models.scorers.remembering import Remembered

ANY_MARGIN = 1e6
_KEPT_GAIN = 0.99  # of what the scorer itself expects to gain by scoring every candidate
# Log odds of a major error by people's scores, for a result that is one standard deviation below the usual.
_ENCODERS_DOUBT, _ESTIMATORS_DOUBT = 0.3, 0.75
_ENOUGH_RESULTS = 30  # to know what is usual


class TuningScorer:
    """A Scorer that forgets nothing, since validation asks about the same candidates many times."""

    def __init__(self, scorer: Scorer) -> None:
        self.score, self.raters, self.close = scorer.score, scorer.raters, scorer.close
        self._scorer = scorer
        self._memories: dict[str, Remembered] = {}

    def rate(self, fingerprint: str, requests: Sequence[RerankRequest], live: bool = False) -> NDArray[np.float64]:
        memory = Remembered(lambda new: self._scorer.rate(fingerprint, new), np.inf)
        return self._memories.setdefault(fingerprint, memory)(requests)


class Shortlists:
    """The candidates that a profile would show its scorers at any margin, for the segments that have a choice."""

    def __init__(self, profile: Profile, segments: Sequence[Segment], scorer: Scorer) -> None:
        self._scorer = scorer
        self.decoded: list[Candidates] = Decoder(profile, scorer).contenders(segments)
        self._requests, owners, lags = [], [], []
        for number, (segment, candidates) in enumerate(zip(segments, self.decoded, strict=True)):
            paths = close_paths(candidates, ANY_MARGIN)
            request = rerank_request(profile, segment, candidates.engines, [path.text for path in paths])
            if request and len(paths) > 1:
                self._requests.append(request)
                owners += [number] * len(paths)
                lags += [(paths[0].score - path.score) / scale_of(candidates) for path in paths]
        self.texts = [text for request in self._requests for text in request.candidates]
        self.owners, self.lags = (
            np.array(owners, int),
            np.array(lags),
        )  # by candidate; lags are behind the best, a token
        self.starts = np.flatnonzero(np.diff(self.owners, prepend=-1, append=len(segments)))

    def numbers(self, plate: ScorerInfo) -> Array:
        """[candidates, features]"""
        if not self._requests:
            return np.zeros((0, len(plate.features)))
        return self._scorer.rate(plate.fingerprint, self._requests)

    def tuned(self, plate: ScorerInfo, weights: Array) -> TunedScorer:
        """With the least margin that keeps nearly all of the scorer's gain, and with its part in the risk."""
        totals = self.numbers(plate) @ weights - self.lags
        firsts = self.starts[:-1]
        winners = [first + totals[first:end].argmax() for first, end in zip(firsts, self.starts[1:], strict=True)]
        order = np.argsort(self.lags[winners])
        gains = np.cumsum((totals[winners] - totals[firsts])[order])
        margin = self.lags[winners][order][np.searchsorted(gains, _KEPT_GAIN * gains[-1])] if len(gains) else 0.0
        tuned = tuned_scorer(plate, weights, np.ceil(1000 * margin) / 1000)
        opinions = (totals + self.lags)[winners]
        if len(opinions) < _ENOUGH_RESULTS or not opinions.std():
            return tuned
        doubt = (_ESTIMATORS_DOUBT if list(plate.features) == ["score"] else _ENCODERS_DOUBT) / opinions.std()
        return tuned.model_copy(update={"usual": round(float(opinions.mean()), 4), "doubt": rounded(doubt)})


def with_margins(profile: Profile, segments: Sequence[Segment], scorer: Scorer | None) -> Profile:
    waiting, profile = profile.scorers, profile.but(scorers=())
    for each in waiting:
        assert scorer
        plate = ScorerInfo(each.name, each.fingerprint, sorted(each.weights))
        tuned = Shortlists(profile, segments, scorer).tuned(plate, np.array(weights_of(each)))
        profile = profile.but(scorers=(*profile.scorers, tuned))
    return profile


def tuned_scorer(plate: ScorerInfo, weights: Array, margin: float = ANY_MARGIN) -> TunedScorer:
    by_feature = dict(zip(plate.features, map(rounded, weights), strict=True))
    return TunedScorer(name=plate.name, fingerprint=plate.fingerprint, weights=by_feature, margin=margin)


def rounded(weight: float) -> float:
    """To four digits, since a feature may have any scale."""
    return float(f"{np.clip(weight, -1e6, 1e6):.4g}")
