"""Lets a profile's scorers decide between the candidates that are close.

They come last: every candidate has passed the checks, the terms, the vote on meaning and the guard.
"""

from collections.abc import Sequence

from syscomb.core.errors import LmUnavailableError, ScorerFailedError
from syscomb.core.inputs import texts_of
from syscomb.core.profile import Profile, TunedScorer
from syscomb.core.records import Candidate, Candidates, Segment
from syscomb.models.scorers.contract import RerankRequest, Scorer

_MOST_CANDIDATES = 8
_MOST_DOUBT = 2.0  # log odds
_MOST_CHARACTERS = 200_000  # of a request; a larger one would hold up everyone else's


def scale_of(candidates: Candidates) -> int:
    """Paths' scores grow with their length, and so must what is added to them."""
    return candidates.paths[0].length + 1


def close_paths(candidates: Candidates, margin: float) -> list[Candidate]:
    """Best first."""
    best, *others = candidates.paths
    least = best.score - margin * scale_of(candidates)
    close = sorted((path for path in others if path.score >= least), key=lambda path: -path.score)
    return [best, *close[: _MOST_CANDIDATES - 1]]


def rerank_request(
    profile: Profile, segment: Segment, engines: Sequence[str], texts: Sequence[str]
) -> RerankRequest | None:
    """None if it is too large."""
    written = [next(filter(str.strip, texts_of(segment.outputs[name])), "") for name in engines]
    source_lang, target_lang = segment.options.source_lang, segment.options.target_lang
    request = RerankRequest(
        segment.source, sorted(written), texts, source_lang or profile.source_lang, target_lang or profile.target_lang
    )
    return request if written and sum(map(len, request.all_texts())) <= _MOST_CHARACTERS else None


def weights_of(tuned: TunedScorer) -> list[float]:
    """In the order of the scorer's columns."""
    return [weight for _, weight in sorted(tuned.weights.items())]


def rerank(
    profile: Profile, segments: Sequence[Segment], decoded: Sequence[Candidates], scorer: Scorer, live: bool
) -> None:
    """It takes one call for each scorer. Live segments go on without one that fails or is late, and are marked."""
    for tuned in profile.scorers:
        held = []
        for segment, candidates in zip(segments, decoded, strict=True):
            if len(texts := [path.text for path in close_paths(candidates, tuned.margin)]) > 1:
                if request := rerank_request(profile, segment, candidates.engines, texts):
                    held.append((request, candidates))
        if not held:
            continue
        try:
            numbers = scorer.rate(tuned.fingerprint, [request for request, _ in held], live)
        except (LmUnavailableError, ScorerFailedError):
            if not live:
                raise
            for _, candidates in held:
                candidates.degraded = tuple(dict.fromkeys((*candidates.degraded, "scorer")))
            continue
        if numbers.shape[1] != len(tuned.weights):
            raise ScorerFailedError(f"the profile lacks a weight for each feature of {tuned.name}; tune again")
        bonuses = iter((numbers * weights_of(tuned)).sum(axis=1).tolist())
        for request, candidates in held:
            by_text = {text: next(bonuses) for text in request.candidates}
            _add_bonuses(candidates, by_text)
            doubt = tuned.doubt * (tuned.usual - by_text[candidates.paths[0].text])
            candidates.doubt += min(max(doubt, -_MOST_DOUBT), _MOST_DOUBT)


def _add_bonuses(candidates: Candidates, bonuses: dict[str, float]) -> None:
    """A path that was not scored stays for length adaptation, and does no better than the worst that was."""
    scale, least = scale_of(candidates), min(bonuses.values())
    paths = [
        path._replace(score=path.score + scale * (bonuses.get(path.text, least) - least)) for path in candidates.paths
    ]
    candidates.paths = sorted(paths, key=lambda path: -path.score)
