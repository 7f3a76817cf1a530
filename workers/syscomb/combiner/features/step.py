"""What a feature sees: one step of a path. A path's value for the feature is the sum over its steps."""

from collections.abc import Callable
from typing import NamedTuple

from syscomb.combiner.network.confusion import Arc
from syscomb.jit import Array
from syscomb.text.scanner import Tokens


class Step(NamedTuple):
    arc: Arc
    matching: tuple[int, int, int]  # the hypotheses that wrote the path's last 2, 3 and 4 tokens, this one included
    members: Array  # the network's
    tokens: Tokens
    expected: Array  # [tokens, ORDERS] the probability that a reference has the n-gram that ends there


Feature = Callable[[Step], float]
