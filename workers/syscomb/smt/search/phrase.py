"""Phrase-based decoding, of one input or of several orders of it."""

from collections.abc import Sequence

import numpy as np

from syscomb.jit import Array
from syscomb.smt.ragged import starts_of
from syscomb.smt.search.beam import BeamSettings, Spans, beam_search
from syscomb.smt.search.options import SpanOptions, Translations
from syscomb.smt.source.offers import Input


def _spans(matches: Array, length: int) -> Spans:
    starts, ends, groups = matches.T
    longest = int((ends - starts).max())
    indices = starts * longest + ends - starts - 1
    sizes = np.bincount(indices, minlength=length * longest)
    return Spans(groups[np.argsort(indices, kind="stable")], starts_of(sizes), longest)


def decode_phrases(
    options: SpanOptions, inputs: Sequence[tuple[Input, float]], settings: BeamSettings, count: int
) -> Translations:
    """Each input comes with the log probability of its order, which is the feature "input-order"."""
    matches = [options.phrases(source) for source, _ in inputs]
    compiled = options.compile()
    lists = []
    for (source, order_score), found in zip(inputs, matches, strict=True):
        graph = beam_search(len(source.ids), _spans(found, len(source.ids)), compiled.rules, compiled.lms, settings)
        lists.append(translations := compiled.translations(graph, count, "distortion"))
        if order_score:
            translations.features[:, options.model.columns["input-order"]] = order_score
            translations.scores[:] += options.model.weight("input-order") * order_score
    return lists[0] if len(lists) == 1 else Translations.best_of(lists, count)
