"""Turns the paths that a search found into candidates, with their engines, marks and faults."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from syscomb.combiner.analysis import Aligned, Analyser
from syscomb.combiner.batch import MODES
from syscomb.combiner.constraints import glossary_faults, unmet
from syscomb.combiner.findings import mark_faults, reasons_set_aside
from syscomb.combiner.network.tables import BROKEN_MARKUP, NO_OUTPUT, TOO_LARGE
from syscomb.combiner.render.case_votes import CaseVoter
from syscomb.combiner.render.summary import summarise
from syscomb.combiner.search.found import Found
from syscomb.core.records import Candidate, Candidates, Segment
from syscomb.text.tokens import tokenize

_REASONS = {TOO_LARGE: "too_large", BROKEN_MARKUP: "markup", NO_OUTPUT: "no_output"}
_DEGRADED = [tuple(name for bit, name in _REASONS.items() if flags & bit) for flags in range(8)]


def package(
    analyser: Analyser, segments: Sequence[Segment], aligned: Aligned, found: Found, wide: bool
) -> list[Candidates]:
    """Unless `wide`, a segment without constraints keeps only its best path."""
    table, steps = found
    if not wide:
        owners = table["segment"]
        is_kept = aligned.segments["constrained"][owners]
        is_kept[:1] = True
        is_kept[1:] |= owners[1:] != owners[:-1]
        table = table[is_kept]
    paths = analyser.write(aligned, Found(table, steps))
    firsts = np.searchsorted(table["segment"], np.arange(len(segments) + 1))
    used, shares = summarise(aligned.view, Found(table, steps))
    source_lengths = np.maximum(aligned.segments["end_source_token"] - aligned.segments["first_source_token"] - 1, 0)
    columns = aligned.segments[["mode", "degraded", "constrained"]].tolist()
    decoded, at, profile_hash = [], 0, analyser.profile.hash
    for number, (segment, names, bits, (first, end), (mode, degraded, constrained), source_length) in enumerate(
        zip(
            segments,
            aligned.batch.names,
            used,
            pairwise(firsts.tolist()),
            columns,
            source_lengths.tolist(),
            strict=True,
        )
    ):
        engines, missing = _split_engines(names, bits)
        candidates = Candidates(
            paths[first:end] or [_blank(segment)],
            engines,
            missing,
            shares[at : at + len(engines)],
            MODES[mode],
            _DEGRADED[degraded],
            source_length,
            None,
            profile_hash,
            segment.id,
        )
        at += len(engines)
        if missing:
            offered, hyps = aligned.hypotheses_of(number)
            candidates.set_aside = reasons_set_aside(names, bits, offered, hyps, aligned.findings)
        if constrained:
            _keep_suitable(candidates, segment)
        elif analyser.votes_on_case and first < end and candidates.mode != "select":
            voter, candidates.source = CaseVoter(aligned, number), segment.source
            candidates.paths = [
                voter.add_votes(path, steps[record["first"] : record["end"]].tolist())
                for path, record in zip(candidates.paths, table[first:end], strict=True)
            ]
        decoded.append(candidates)
    if doubtful := aligned.doubtful_segments():
        mark_faults([(decoded[number], segments[number].source, aligned.batch.pairs[number]) for number in doubtful])
    return decoded


@lru_cache(maxsize=4096)
def _split_engines(names: tuple[str, ...], used: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return (
        tuple(name for bit, name in enumerate(names) if used % 2**64 >> bit & 1),
        tuple(name for bit, name in enumerate(names) if not used % 2**64 >> bit & 1),
    )


def _blank(segment: Segment) -> Candidate:
    """Identical inputs come back as they are, even if they hold no token."""
    first, *others = segment.outputs.values() or [""]
    same = isinstance(first, str) and not tokenize([first])[0] and all(other == first for other in others)
    return Candidate(str(first) if same else "", 0.0, 0, 1.0, b"")


def _keep_suitable(candidates: Candidates, segment: Segment) -> None:
    faults = [unmet(path.text, segment.options) for path in candidates.paths]
    fewest = min(map(len, faults))
    kept = [(path, failed) for path, failed in zip(candidates.paths, faults, strict=True) if len(failed) == fewest]
    kept.sort(key=lambda pair: -pair[0].score)
    candidates.paths = [path for path, failed in kept if failed == kept[0][1]]
    candidates.degraded = (*candidates.degraded, *dict.fromkeys(kept[0][1]))
    candidates.faults = (*candidates.faults, *glossary_faults(candidates.paths[0].text, segment.options))
