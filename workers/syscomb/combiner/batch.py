"""Flattens segments into the tables that the kernels read."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from syscomb.combiner.constraints import is_constrained, shortfalls
from syscomb.combiner.network.tables import (
    AUTOMATIC,
    MAX_HYPS,
    SELECT,
    SENTENCE,
    TOO_LARGE,
    WORD_MODE,
    Hypotheses,
    HypothesisState,
    Segments,
    SegmentState,
)
from syscomb.combiner.words.table import language_mask
from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size, parse_output
from syscomb.core.limits import MAX_ENGINES, MAX_NBEST, MAX_PATTERN_WORK, MAX_SEGMENT_BYTES
from syscomb.core.options import NO_OPTIONS, Mode
from syscomb.core.profile import Profile
from syscomb.core.records import Hypothesis, Output, Segment
from syscomb.jit.tables import table_from, zeroed_table
from syscomb.text.patterns import Patterns

MODES: tuple[Mode, ...] = ("select", "sentence", "word")
_MODE_CODES = {"select": SELECT, "sentence": SENTENCE, "word": WORD_MODE, None: AUTOMATIC}
_MOST_FAULTS = 30_000  # fits a hypothesis's `suits`


class Batch(NamedTuple):
    texts: list[str]  # the hypotheses, then the sources
    patterns: dict[int, Sequence[str]]  # users' protected patterns, by text
    segments: Segments
    offered: Hypotheses  # one for each hypothesis
    bounds: list[int]  # [segments + 1] into the offered hypotheses
    names: list[
        tuple[str, ...]
    ]  # per segment, the engines that its hypotheses' bits stand for; then any past the limit
    pairs: list[tuple[str | None, str | None]]  # per segment, its source's and its target's language


class Flattener:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._index = {name: index for index, name in enumerate(profile.engines)}
        # A profile's word mode was not tuned for the case that only two of its engines answer.
        self._mode = None if profile.mode == "word" and len(profile.engines) > 2 else profile.mode
        self._layout = lru_cache(maxsize=1024)(self._lay_out)

    def flatten(self, segments: Sequence[Segment], room: float = math.inf) -> Batch:
        """Take segments from the front until they hold `room` characters."""
        texts: list[str] = []
        sources: list[str] = []
        layouts: list[bytes] = []
        names: list[tuple[str, ...]] = []
        ends: list[int] = []
        table = zeroed_table(SegmentState, len(segments))
        table["mode"] = _MODE_CODES[self._mode]
        for number, segment in enumerate(segments):
            outputs = segment.outputs
            try:
                size = len("".join(outputs.values()))  # type: ignore[arg-type]
            except TypeError:  # not plain texts
                size = MAX_SEGMENT_BYTES
            if segment.source is not None:
                sources.append(segment.source)
                size += len(segment.source)
            if 4 * size < MAX_SEGMENT_BYTES and len(outputs) <= MAX_ENGINES:
                engines, layout = self._layout(tuple(outputs))
                texts += outputs.values()  # type: ignore[arg-type]
            else:
                outputs = {name: parse_output(name, output) for name, output in outputs.items()}
                size = check_size(replace(segment, outputs=outputs))
                engines, layout, table["degraded"][number] = self._unfold(outputs, texts)
            layouts.append(layout)
            names.append(engines)
            ends.append(len(texts))
            room -= size
            if room <= 0:
                break

        segments, table = segments[: len(ends)], table[: len(ends)]
        offered = table_from(HypothesisState, bytearray().join(layouts))
        offered["text"] = np.arange(len(offered))
        table["end_hyp"], table["first_hyp"][1:] = ends, ends[:-1]
        has_source = np.array([segment.source is not None for segment in segments])
        table["source"] = np.where(has_source, len(texts) + np.cumsum(has_source) - 1, -1)
        table["languages"] = language_mask(self._profile.target_lang)
        pairs = [(self._profile.source_lang, self._profile.target_lang)] * len(table)
        batch = Batch(texts + sources, {}, table, offered, [0, *ends], names, pairs)
        for number, segment in enumerate(segments):
            if segment.options is not NO_OPTIONS or self._profile.protect:
                self._apply_options(batch, number, segment)
        table["degraded"][table["mode"] == SELECT] = 0
        table["mode"][table["degraded"] != 0] = SELECT
        return batch

    def _lay_out(self, given: tuple[str, ...]) -> tuple[tuple[str, ...], bytes]:
        """The engines in the order of their bits, and the hypotheses for one plain text from each."""
        if not all(isinstance(name, str) for name in given):
            raise SyscombError("engines' names must be text")
        engines = tuple(sorted(given))
        hyps = zeroed_table(HypothesisState, len(given))
        hyps["engine"] = [self._index.get(name, len(self._index)) for name in given]
        hyps["bit"] = [engines.index(name) for name in given]
        hyps["score"] = math.nan
        return engines, hyps.tobytes()

    def _unfold(self, outputs: Mapping[str, Output], texts: list[str]) -> tuple[tuple[str, ...], bytes, int]:
        """Make hypotheses of n-best lists: the distinct hypotheses, rank by rank, as far as there is room."""
        lists = {name: [Hypothesis(output)] if isinstance(output, str) else output for name, output in outputs.items()}
        too_large = len(lists) > MAX_ENGINES or any(len(hypotheses) > MAX_NBEST for hypotheses in lists.values())
        weight = {name: engine.agreement[0] for name, engine in self._profile.engines.items()}
        given = tuple(sorted(lists, key=lambda name: (-weight.get(name, 0), name))[:MAX_ENGINES])
        engines, layout = self._layout(given)
        picked = []
        for index, name in enumerate(given):
            distinct: dict[str, float | None] = {}
            for text, score in lists[name][:MAX_NBEST]:
                if text.strip():
                    distinct.setdefault(text, score)
            ranked = enumerate((distinct or {"": None}).items())
            picked += [(rank, index, text, score) for rank, (text, score) in ranked]
        picked = sorted(picked)[:MAX_HYPS]
        hyps = table_from(HypothesisState, layout)[[index for _, index, _, _ in picked]]
        hyps["rank"] = [rank for rank, *_ in picked]
        hyps["score"] = [score if score is not None and math.isfinite(score) else math.nan for *_, score in picked]
        texts += [text for _, _, text, _ in picked]
        return (*engines, *sorted(lists.keys() - given)), hyps.tobytes(), TOO_LARGE * too_large

    def _apply_options(self, batch: Batch, number: int, segment: Segment) -> None:
        options, entry = segment.options, batch.segments[number]
        if options.mode:
            entry["mode"] = _MODE_CODES[options.mode]
        if options.source_lang or options.target_lang:
            target = options.target_lang or self._profile.target_lang
            batch.pairs[number] = options.source_lang or self._profile.source_lang, target
            entry["languages"] = language_mask(target)
        if patterns := Patterns((*self._profile.protect, *options.protect)):
            indices = [index for index in (*range(entry["first_hyp"], entry["end_hyp"]), entry["source"]) if index >= 0]
            if options.protect and patterns.work([batch.texts[index] for index in indices]) > MAX_PATTERN_WORK:
                entry["degraded"] = TOO_LARGE
            else:
                batch.patterns.update(dict.fromkeys(map(int, indices), patterns))
        if is_constrained(options):
            entry["constrained"] = True
            hyps = slice(entry["first_hyp"], entry["end_hyp"])
            batch.offered["suits"][hyps] = [max(0, _MOST_FAULTS - n) for n in shortfalls(batch.texts[hyps], options)]
