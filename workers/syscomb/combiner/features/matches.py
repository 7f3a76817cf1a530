"""How many of a path's n-grams a reference can be expected to have, and how many no engine wrote there."""

from syscomb.combiner.features.step import Feature, Step
from syscomb.combiner.network.confusion import member
from syscomb.jit import inner_kernel


@inner_kernel
def expected_word(step: Step) -> float:
    return step.expected[step.members[step.arc.first_member], 0]


def expected_ngram(size: int) -> Feature:
    @inner_kernel
    def value(step: Step) -> float:
        hyps = step.matching[size - 2]
        return step.expected[member(step.members, step.arc, hyps), size - 1] if hyps else 0.0

    return value


def unseen_ngram(size: int) -> Feature:
    @inner_kernel
    def value(step: Step) -> float:
        return 1.0 if step.matching[size - 2] == 0 else 0.0

    return value
