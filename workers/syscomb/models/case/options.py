"""The spellings that each piece may take, given the engines' votes, the source and the lexicon."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import inf, log
from typing import NamedTuple

from syscomb.models.case.pieces import MIXED, TAGS, UPPER, is_fixed, lower, regular_spellings, tag_of
from syscomb.text.tokens import Token

_VOTE_WEIGHT = 16.0  # of the logarithm of a share
_GIVEN_BONUS = 2.0  # for the spelling that the votes alone chose
_SOURCE_BONUS = 8.0  # for a spelling such as GPS or mW that stands in the source


class CaseOptions(NamedTuple):
    """By tag. A tag that is not open to the piece has no spelling and a bias of minus infinity."""

    spellings: Sequence[str | None]
    biases: Sequence[float]


def voted_spellings(token: Token, votes: Mapping[str, float]) -> Mapping[str, float]:
    """The token in each case that got votes. Empty if it is in lower case with no votes, and so free to change."""
    text = token.text
    if is_fixed(token) or (len(votes) == 1 and text in votes):
        return {text: 1.0}
    shares: dict[str, float] = {}
    for vote, share in votes.items():
        if len(vote) == len(text) and share > 0:
            # A vote may also differ in its kind of apostrophe, which is not decided here.
            spelling = "".join(new if lower(new) == lower(old) else old for new, old in zip(vote, text, strict=True))
            shares[spelling] = shares.get(spelling, 0.0) + share
    return shares or ({} if text.islower() else {text: 1.0})


def voted_options(shares: Mapping[str, float], letters: slice, given: str) -> CaseOptions:
    """Only what some engine wrote, so a spelling that all of them agree on is final."""
    spellings: list[str | None] = [None] * TAGS
    totals = [0.0] * TAGS
    for spelling in sorted(shares, key=lambda spelling: (shares[spelling], spelling)):
        tag = tag_of(spelling[letters])
        spellings[tag] = spelling[letters]
        totals[tag] += shares[spelling]
    biases = [_VOTE_WEIGHT * log(total) if total else -inf for total in totals]
    biases[tag_of(given)] += _GIVEN_BONUS
    return CaseOptions(spellings, biases)


@lru_cache(1 << 16)
def free_options(word: str, mixed: str | None, in_source: str | None) -> CaseOptions:
    copied = tag_of(in_source) if in_source else None
    spellings = *regular_spellings(word), in_source if copied == MIXED else mixed
    biases = [0.0 if spelling else -inf for spelling in spellings]
    if copied in (UPPER, MIXED):
        biases[copied] += _SOURCE_BONUS
    return CaseOptions(spellings, biases)
