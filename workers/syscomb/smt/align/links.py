"""Links between words, and the grow-diag-final rule that joins the two directions."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.jit.bits import as_int
from syscomb.smt.ragged import Ragged

_NEIGHBOURS = np.array([(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)])


class LinkedCorpus(NamedTuple):
    """Sentence pairs with their links."""

    source: Ragged
    target: Ragged
    links: Ragged  # int8 [links, 2]: source position, target position
    heads: Array  # for each source word, the position of its head


@kernel
def grow_diag_final(source_origins: Ragged, target_origins: Ragged) -> Ragged:
    """Each word's origin is a position in the other sentence, or -1."""
    links = np.empty((len(source_origins.values) + len(target_origins.values), 2), np.int8)
    starts = np.zeros(len(source_origins.starts), np.int64)
    count = 0
    for pair in range(len(starts) - 1):
        of_source = source_origins.values[source_origins.starts[pair] : source_origins.starts[pair + 1]]
        of_target = target_origins.values[target_origins.starts[pair] : target_origins.starts[pair + 1]]
        source_free, target_free = np.ones(len(of_source), np.bool_), np.ones(len(of_target), np.bool_)
        for i in range(len(of_source)):
            j = of_source[i]
            if j >= 0 and of_target[j] == i:
                links[count, 0], links[count, 1], count = i, j, count + 1
                source_free[i] = target_free[j] = False
        grown = starts[pair]
        while grown < count:
            for step in range(len(_NEIGHBOURS)):
                i, j = links[grown, 0] + _NEIGHBOURS[step, 0], links[grown, 1] + _NEIGHBOURS[step, 1]
                inside = 0 <= i < len(of_source) and 0 <= j < len(of_target)
                if inside and (of_source[i] == j or of_target[j] == i) and (source_free[i] or target_free[j]):
                    links[count, 0], links[count, 1], count = i, j, count + 1
                    source_free[i] = target_free[j] = False
            grown += 1
        for word in range(len(of_target) + len(of_source)):
            rest = word - len(of_target)
            i, j = (as_int(of_target[word]), word) if rest < 0 else (rest, as_int(of_source[rest]))
            if i >= 0 and j >= 0 and (source_free[i] or target_free[j]):
                links[count, 0], links[count, 1], count = i, j, count + 1
                source_free[i] = target_free[j] = False
        starts[pair + 1] = count
    return Ragged(links[:count], starts)
