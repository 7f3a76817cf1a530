"""Each feature's value for whole paths. The search adds them up as it goes; tuning and explanations need them apart."""

from collections.abc import Callable

import numpy as np

from syscomb.combiner.features import ARC_FEATURES, CONTEXT_FEATURES, NAMES, SPLICES, VOTES
from syscomb.combiner.features.step import Feature, Step
from syscomb.combiner.network.tables import ALL_HYPS, SELECT
from syscomb.combiner.search.found import Found
from syscomb.combiner.view import BatchView, SegmentView, view_of
from syscomb.jit import Array, in_place_kernel, inlined, inner_kernel
from syscomb.jit.compose import in_turn


def _tally(column: int, feature: Feature) -> Callable[[Step, Array], Array]:
    @inlined
    def add(step: Step, values: Array) -> Array:
        values[column] += feature(step)
        return values

    return add


_add_step = in_turn(_tally(NAMES.index(name), feature) for name, feature in (ARC_FEATURES | CONTEXT_FEATURES).items())


def path_features(batch: BatchView, found: Found, expected: Array, width: int) -> Array:
    """[paths, width]"""
    values = np.zeros((len(found.paths), width))
    _add_paths(batch, found, expected, values)
    return values


@in_place_kernel
def _add_paths(batch: BatchView, found: Found, expected: Array, all_values: Array) -> None:
    for number in range(len(found.paths)):
        path, values = found.paths[number], all_values[number]
        view = view_of(batch, path.segment)
        values[SPLICES] = path.splices
        matching, previous = (ALL_HYPS, ALL_HYPS, ALL_HYPS), -1
        for token in found.steps[path.first : path.end]:
            arc, link = view.network.arcs[view.network.arc_of[token]], _link_into(view, previous, token)
            matching, previous = (link, matching[0] & link, matching[1] & link), token
            _add_step(Step(arc, matching, view.network.members, view.tokens, expected), values)
            for index in range(len(view.hyps) if view.segment.mode != SELECT else 0):
                hyp = view.hyps[index]
                values[VOTES + hyp.engine] += hyp.vote_scale * ((arc.hyps >> index & 1) - (arc.null_hyps >> index & 1))


@inner_kernel
def _link_into(view: SegmentView, previous: int, token: int) -> int:
    """The hypotheses that wrote this token straight after the arc of the previous one, which is -1 at the start."""
    starts_hyp, arc_of = False, view.network.arc_of
    for hyp in view.hyps:
        starts_hyp |= token == hyp.first
    origin = -1 if starts_hyp else arc_of[token - 1]
    return view.network.link[token] if origin == (arc_of[previous] if previous >= 0 else -1) else 0
