"""Brings the checks to bear: on the engines' texts before the vote, and on the result after it."""

from collections.abc import Mapping, Sequence

import numpy as np

from syscomb.checks import CERTAIN, COSMETIC, LIKELY, Finding, check_batch
from syscomb.combiner.batch import Batch
from syscomb.combiner.network.screening_codes import FAILED_CHECK, SCREENING_REASONS
from syscomb.combiner.network.tables import Hypotheses
from syscomb.core.records import Candidates
from syscomb.text.scanner import Scanned, scan

Findings = Mapping[int, Sequence[Finding]]  # by index of the text

_COLUMNS = {CERTAIN: "certain", LIKELY: "likely", COSMETIC: "cosmetic"}


def check_hypotheses(batch: Batch, scanned: Scanned) -> Findings:
    """Count against each offered hypothesis the checks that it fails."""
    sizes = batch.segments["end_hyp"] - batch.segments["first_hyp"]
    pairs = batch.pairs[:1] * len(batch.offered)
    if len(set(batch.pairs)) > 1:
        pairs = [pair for pair, size in zip(batch.pairs, sizes.tolist(), strict=True) for _ in range(size)]
    findings = check_batch(batch.texts, scanned, np.repeat(batch.segments["source"], sizes), pairs)
    for strength, column in _COLUMNS.items():
        failed = [len({each.fault.name for each in found if each.strength == strength}) for found in findings.values()]
        batch.offered[column][list(findings)] = failed
    return findings


def reasons_set_aside(
    names: Sequence[str], heard: int, offered: Hypotheses, hyps: Hypotheses, findings: Findings
) -> dict[str, str]:
    """For one segment's engines that were not heard, what became of each one's best hypothesis."""
    screenings = {bit: (screening, text) for table in (offered, hyps) for bit, screening, text in _tops(table)}
    reasons = {}
    for bit, name in enumerate(names):
        if not heard % 2**64 >> bit & 1:
            screening, text = screenings.get(bit, (None, 0))
            reason = "too_many" if screening is None else SCREENING_REASONS[screening]
            reasons[name] = findings[text][0].fault.name if screening == FAILED_CHECK else reason
    return reasons


def _tops(hyps: Hypotheses) -> list[tuple[int, int, int]]:
    listed = hyps[["bit", "screening", "text", "rank"]].tolist()
    return [(bit, screening, text) for bit, screening, text, rank in listed if rank == 0]


def mark_faults(doubtful: Sequence[tuple[Candidates, str | None, tuple[str | None, str | None]]]) -> None:
    """Check the paths of these candidates, each given with its source and its languages.

    If the best has faults, it alone goes on, with its marks. Otherwise those with faults are dropped.
    """
    texts = [path.text for candidates, _, _ in doubtful for path in candidates.paths]
    sources: list[str] = []
    source_of, pairs = [], []
    for candidates, source, pair in doubtful:
        source_of += [-1 if source is None else len(texts) + len(sources)] * len(candidates.paths)
        pairs += [pair] * len(candidates.paths)
        sources += [] if source is None else [source]
    findings, first = check_batch(texts + sources, scan(texts + sources), np.array(source_of), pairs), 0
    for candidates, _, _ in doubtful:
        faults = [
            tuple(each.fault for each in findings.get(first + place, ()) if each.strength > COSMETIC)
            for place in range(len(candidates.paths))
        ]
        first += len(faults)
        sound = [path for path, found in zip(candidates.paths, faults, strict=True) if not found]
        candidates.paths = candidates.paths[:1] if faults[0] else sound
        candidates.faults = (*candidates.faults, *faults[0])
        candidates.degraded = tuple(dict.fromkeys([*candidates.degraded, *(fault.name for fault in faults[0])]))
