"""The vote on meaning: what most of the weight says, in whatever wording, must be in the result.

A rule gets a `VotedText`, and returns how far it falls short. The search keeps only the texts that fall least short,
whole hypotheses and mixes alike. A rule also says what the next search should seek or avoid.
"""

from collections.abc import Callable

from syscomb.combiner.rules.vote.content import lacking_content
from syscomb.combiner.rules.vote.negations import wrong_negations
from syscomb.combiner.rules.vote.numbers import lacking_numbers
from syscomb.combiner.rules.vote.voted import VotedText, read_voted_text
from syscomb.jit import inlined, inner_kernel
from syscomb.jit.compose import in_turn

VoteRule = Callable[[VotedText], int]

VOTE_RULES: dict[str, VoteRule] = {
    "negation_vote": wrong_negations,
    "number_vote": lacking_numbers,
    "content_vote": lacking_content,
}


def _switched(place: int, rule: VoteRule) -> Callable[[VotedText, int], int]:
    @inlined
    def step(voted: VotedText, total: int) -> int:
        return total + rule(voted) if voted.scratch.in_force >> place & 1 else total

    return step


_apply_rules = in_turn(_switched(place, rule) for place, rule in enumerate(VOTE_RULES.values()))


@inner_kernel
def shortfall(voted: VotedText) -> int:
    """In content words, or what a negation or a number is worth in them."""
    read_voted_text(voted)
    return _apply_rules(voted, 0)
