"""The CKY charts: hierarchical phrases (Chiang 2005), and blocks that are kept or swapped (Xiong et al. 2006).

Spans of up to MAX_SPAN words have a node each. Glue joins them from left to right, through a node for each prefix.
"""

from functools import cache
from itertools import product

import numpy as np

from syscomb.jit import Array
from syscomb.smt.order.blocks import BlockModel
from syscomb.smt.search.chart import EDGE
from syscomb.smt.search.graph import NONE
from syscomb.smt.search.options import SpanOptions
from syscomb.smt.source.offers import Input
from syscomb.smt.tables.extract import GAP, MAX_SPAN, MAX_SYMBOLS
from syscomb.smt.tables.table import PAD


def make_edges(head: Array, **fields: Array | int) -> Array:
    edges = np.zeros(len(head), EDGE)
    edges["head"], edges["left"], edges["right"] = head, NONE, NONE
    for name, values in fields.items():
        edges[name] = values
    return edges


class _Chart:
    def __init__(self, options: SpanOptions, source: Input) -> None:
        self.length = length = len(source.ids)
        starts, ends, groups = options.phrases(source).T
        copy = options.make([-1], {})
        firsts = np.arange(1, min(MAX_SPAN, length) + 1)
        self.edges = [
            make_edges(self.span(starts, ends), group=groups),
            make_edges(self.prefix(firsts), left=self.span(0, firsts), group=copy),
            make_edges(self.prefix(np.array([length + 1])), left=self.prefix(length), group=copy),
        ]

    def span(self, start: Array | int, end: Array) -> Array:
        return (end - start - 1) * self.length + start

    def prefix(self, end: Array | int) -> Array:
        return np.asarray(MAX_SPAN * self.length + end - 1)

    def placed(self, sizes: Array, first: int = 0) -> tuple[Array, Array]:
        """Every place for each of these sizes: the index of the size, and the start."""
        shapes, starts = np.nonzero(sizes[:, None] + np.arange(first, self.length) <= self.length)
        return shapes, starts + first

    def glue(self, group: int) -> tuple[Array, Array]:
        """The glue edges, and where their right parts start."""
        sizes, middles = self.placed(np.arange(1, MAX_SPAN + 1), first=1)
        ends = middles + sizes + 1
        return make_edges(
            self.prefix(ends), left=self.prefix(middles), right=self.span(middles, ends), group=group
        ), middles

    def finished(self, *edges: Array) -> Array:
        joined = np.concatenate([*self.edges, *edges])
        return joined[np.argsort(joined["head"], kind="stable")]


@cache
def _gapped_shapes() -> tuple[Array, Array, Array]:
    """Every source side with gaps: its symbols as offsets, its gaps [2, start and end], and its span."""
    sides, gaps, sizes = [], [], []
    words, spans = range(MAX_SYMBOLS), range(MAX_SPAN)
    for before, first, between, second, after in product(words, spans[1:], words, spans, words):
        size = before + first + between + second + after
        middle, last = before + first, size - after
        side = [*range(before), GAP, *range(middle, middle + between), *[GAP] * bool(second), *range(last, size)]
        if size <= MAX_SPAN and 1 < len(side) <= MAX_SYMBOLS and (between if second else not after):
            sides.append(side + [PAD] * (MAX_SYMBOLS - len(side)))
            gaps.append([(before, middle), (middle + between, last)])
            sizes.append(size)
    return np.array(sides), np.array(gaps), np.array(sizes)


def hierarchical_chart(options: SpanOptions, source: Input, with_gaps: bool) -> Array:
    chart = _Chart(options, source)
    glue, _ = chart.glue(options.make([-1, -2], {"glue": 1}))
    if not with_gaps:
        return chart.finished(glue)
    sides, gaps, sizes = _gapped_shapes()
    shapes, starts = chart.placed(sizes)
    offsets = sides[shapes]
    rows, groups = options.look_up(np.where(offsets < 0, offsets, source.ids[np.maximum(offsets, 0) + starts[:, None]]))
    shapes, starts = shapes[rows], starts[rows]
    (left_start, left_end), (right_start, right_end) = gaps[shapes].transpose(1, 2, 0) + starts
    right = np.where(right_start < right_end, chart.span(right_start, right_end), NONE)
    heads = chart.span(starts, starts + sizes[shapes])
    return chart.finished(glue, make_edges(heads, left=chart.span(left_start, left_end), right=right, group=groups))


def block_chart(options: SpanOptions, source: Input, blocks: BlockModel | None) -> Array:
    """Without a model, only the flat penalty "swaps" chooses the order."""
    chart = _Chart(options, source)
    keep, swap = options.make([-1, -2], {}), options.make([-2, -1], {"swaps": 1})
    lefts, sizes = np.triu_indices(MAX_SPAN, 1)
    shapes, starts = chart.placed(sizes + 1)
    middles, ends = starts + lefts[shapes] + 1, starts + sizes[shapes] + 1
    kept = make_edges(chart.span(starts, ends), left=chart.span(starts, middles), right=chart.span(middles, ends))
    swapped = kept.copy()
    kept["group"], swapped["group"] = keep, swap
    glue, glue_middles = chart.glue(keep)
    if blocks:
        kept["logit"] = swapped["logit"] = blocks.source_logits(source.ids, starts, middles, ends)
        glue_ends = glue["head"] - chart.prefix(0)
        glue["logit"] = blocks.source_logits(source.ids, np.zeros_like(glue_ends), glue_middles, glue_ends)
        kept["swap"], glue["swap"], swapped["swap"] = -1, -1, 1
    return chart.finished(kept, swapped, glue)
