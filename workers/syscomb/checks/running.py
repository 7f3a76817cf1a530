"""Runs the checks on one text, or on a batch."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from syscomb.checks.contract import Finding
from syscomb.checks.listing import CHECKS
from syscomb.checks.passage import Passage, side
from syscomb.checks.stats.batch import collect_stats
from syscomb.checks.stats.words import language_bit
from syscomb.jit import Array
from syscomb.text.scanner import Scanned, scan

Pair = tuple[str | None, str | None]  # the source's and the target's language tags

_MOST_FINDINGS = 5  # of one check in one text
_NEEDS_SOURCE = np.array([check.needs_source for check in CHECKS])


def check_text(
    source: str | None, text: str, source_lang: str | None = None, target_lang: str | None = None
) -> list[Finding]:
    """What every check finds, the strongest first. A blank text has no findings."""
    texts = [text] if source is None else [text, source]
    source_of = np.array([-1 if source is None else 1])
    found = _check_pair(texts, scan(texts), np.arange(1), source_of, (source_lang, target_lang), triage=False)
    return found.get(0, [])


def check_batch(
    texts: Sequence[str], scanned: Scanned, source_of: Array, pairs: Sequence[Pair]
) -> dict[int, list[Finding]]:
    """The same for each text that has findings, by its index. Only the suspects are read.

    `texts` has the hypotheses, then the sources. For hypothesis i, `source_of[i]` is the index of its source or -1,
    and `pairs[i]` are its languages.
    """
    source_of = np.asarray(source_of, np.int64)
    if not pairs or pairs.count(pairs[0]) == len(pairs):
        return _check_pair(texts, scanned, np.arange(len(pairs)), source_of, pairs[0]) if pairs else {}
    members: dict[Pair, list[int]] = {}
    for index, pair in enumerate(pairs):
        members.setdefault(pair, []).append(index)
    found: dict[int, list[Finding]] = {}
    for pair, indexes in members.items():
        found |= _check_pair(texts, scanned, np.array(indexes), source_of, pair)
    return found


def _check_pair(
    texts: Sequence[str], scanned: Scanned, members: Array, source_of: Array, pair: Pair, triage: bool = True
) -> dict[int, list[Finding]]:
    origin, target = side(pair[0]), side(pair[1])
    batch_stats = collect_stats(scanned, members, source_of, (origin.tag, target.tag), language_bit(target.language))
    its_source = source_of[members]
    suspected = np.ones((len(CHECKS), len(members)), bool)
    if triage:
        text_stats: Any = batch_stats.text_stats  # take() copies records much faster than indexing does
        sources, hypotheses = text_stats.take(its_source), text_stats.take(members)
        for row in np.flatnonzero(~_NEEDS_SOURCE | (its_source.max() >= 0)).tolist():
            suspected[row] = CHECKS[row].suspects(sources, hypotheses, origin, target)
    suspected[_NEEDS_SOURCE] &= its_source >= 0
    places = np.flatnonzero(suspected.any(axis=0))

    found: dict[int, list[Finding]] = {}
    done: dict[str, list[Finding]] = {}  # of the current source's texts
    source_index = -2
    for index, its, flags in zip(
        members[places].tolist(), its_source[places].tolist(), suspected.T[places].tolist(), strict=True
    ):
        if its != source_index:
            source_index, done = its, {}
            source = Passage(texts[its] if its >= 0 else "", origin, its, scanned, batch_stats)
        string = texts[index]
        if string not in done:
            text = Passage(string, target, index, scanned, batch_stats)
            checks = [check for check, flag in zip(CHECKS, flags, strict=True) if flag] if string.strip() else []
            findings = [each for check in checks for each in islice(check.find(source, text), _MOST_FINDINGS)]
            done[string] = sorted(findings, key=lambda finding: -finding.strength)
        if done[string]:
            found[index] = done[string]
    return found
