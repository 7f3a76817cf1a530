"""Whether two neighbouring blocks swap, judged by the words at their edges (Xiong, Liu and Lin 2006)."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.smt.align.links import LinkedCorpus
from syscomb.smt.order.maxent import feature_hashes, fit, logits, table_size
from syscomb.smt.tables.extract import tight_phrases, word_reach

# Columns: the first and last source word of the left block, the same of the right, and their sizes.
_TEMPLATES = np.array([(0, 0), (1, 1), (2, 2), (3, 3), (0, 2), (1, 2), (1, 3), (4, 5)])
_LONG = 4  # blocks of this size or more count as equally long
_MAX_EXAMPLES = 3_000_000


class BlockModel(NamedTuple):
    source_weights: Array
    target_weights: Array  # [2, target words]: for the first word of the left block's translation, and of the right's

    def source_logits(self, words: Array, starts: Array, middles: Array, ends: Array) -> Array:
        return logits(self.source_weights, _hashes(words, starts, middles, ends))


def _hashes(words: Array, starts: Array, middles: Array, ends: Array) -> Array:
    edges = [words[starts], words[middles - 1], words[middles], words[ends - 1]]
    sizes = [np.minimum(middles - starts, _LONG), np.minimum(ends - middles, _LONG)]
    return feature_hashes(np.stack(edges + sizes, axis=1), _TEMPLATES)


@kernel
def _neighbours(corpus: LinkedCorpus, examples: Array, stride: int) -> int:
    """Of every so many pairs of blocks that touch on both sides, write the source start, middle and end and the two
    target starts, as indices into the corpus. Returns how many pairs there are."""
    count = 0
    for pair in range(len(corpus.source.starts) - 1):
        source, target = corpus.source.starts[pair], corpus.target.starts[pair]
        links = corpus.links.values[corpus.links.starts[pair] : corpus.links.starts[pair + 1]]
        reach = word_reach(links, 0, corpus.source.starts[pair + 1] - source)
        linked = np.zeros(corpus.target.starts[pair + 1] - target + 1, np.int64)  # target words before each position
        for position, span in enumerate(word_reach(links, 1, len(linked) - 1)):
            linked[position + 1] = linked[position] + (span[1] > 0)
        blocks = tight_phrases(links, reach)
        for start, middle, left_start, left_end in blocks:
            second = middle
            while second < len(reach) and not reach[second, 1]:
                second += 1
            for other, end, right_start, right_end in blocks:
                if other == second and linked[min(left_end, right_end)] == linked[max(left_start, right_start)]:
                    if count % stride == 0 and count // stride < len(examples):
                        row = examples[count // stride]
                        row[0], row[1], row[2] = source + start, source + second, source + end
                        row[3], row[4] = target + left_start, target + right_start
                    count += 1
    return count


def train_block_model(corpus: LinkedCorpus, target_words: int) -> BlockModel:
    total = _neighbours(corpus, np.empty((0, 5), np.int64), 1)
    stride = total // _MAX_EXAMPLES + 1
    examples = np.empty((-(-total // stride), 5), np.int64)
    _neighbours(corpus, examples, stride)
    starts, middles, ends, lefts, rights = examples.T
    hashes = _hashes(corpus.source.values, starts, middles, ends)
    size, words = table_size(hashes), corpus.target.values
    columns = np.column_stack([hashes % size, size + words[lefts], size + target_words + words[rights]])
    weights = fit(columns, rights < lefts, size + 2 * target_words)
    return BlockModel(weights[:size], weights[size:].reshape(2, -1))
