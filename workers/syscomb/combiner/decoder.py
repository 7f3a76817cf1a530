"""The combine stage: from segments to their candidate paths."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from syscomb.combiner.analysis import EFFORTS, Aligned, Analyser
from syscomb.combiner.batch import MODES
from syscomb.combiner.constraints import glossary_faults, unmet
from syscomb.combiner.findings import mark_faults, reasons_set_aside
from syscomb.combiner.network.tables import BROKEN_MARKUP, NO_OUTPUT, TOO_LARGE
from syscomb.combiner.passes import add_document_contexts, decode_with_terms
from syscomb.combiner.render.case_votes import CaseVoter
from syscomb.combiner.render.summary import summarise
from syscomb.combiner.reranking import rerank
from syscomb.combiner.rescoring import keep_winners, ngram_scores, rescore
from syscomb.combiner.search.fluency import NgramScores
from syscomb.combiner.search.found import Found
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.errors import LmUnavailableError
from syscomb.core.options import Preset
from syscomb.core.profile import Profile
from syscomb.core.records import Candidate, Candidates, Segment
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import tokenize

LM_ALTERNATIVES = 24  # near misses that language models, scorers and documents get to choose from
# A batch's tables take some hundred bytes a token.
_BATCH_SEGMENTS, _BATCH_CHARACTERS = 128, 400_000
_REASONS = {TOO_LARGE: "too_large", BROKEN_MARKUP: "markup", NO_OUTPUT: "no_output"}
_DEGRADED = [tuple(name for bit, name in _REASONS.items() if flags & bit) for flags in range(8)]


class Decoder:
    """A segment's candidates depend on nothing but the segment and the profile. Threads may share a decoder."""

    def __init__(self, profile: Profile, scorer: Scorer | None = None, rules_off: Collection[str] = ()) -> None:
        self._profile, self._scorer = profile, scorer
        self._analyser = Analyser(profile).without(rules_off)

    def warm_up(self) -> None:
        """Compile or load the kernels."""
        self.decode([Segment({"a": "a b c", "b": "a b", "c": "a c"}, "a")], lm_optional=True)

    def decode(
        self,
        segments: Sequence[Segment],
        *,
        all_lengths: bool = True,
        lm_optional: bool = False,
        documents: bool = False,
    ) -> list[Candidates]:
        """Without `all_lengths`, only the best path is sure to be there. Without `documents`, they are ignored."""
        decoded = self._rated(segments, partial(self._search, all_lengths=all_lengths), lm_optional, documents)
        if self._profile.language_models or self._profile.scorers:
            keep_winners(decoded)
        return decoded

    def contenders(self, segments: Sequence[Segment]) -> list[Candidates]:
        """With all the paths that one more scorer could choose from."""
        return self._rated(segments, partial(self._search, all_lengths=True, near_misses=True), False, False)

    def _rated(
        self, segments: Sequence[Segment], search: Callable[..., list[Candidates]], live: bool, documents: bool
    ) -> list[Candidates]:
        def unrated(fluency: NgramScores | None) -> list[Candidates]:
            decoded = decode_with_terms(segments, partial(search, fluency=fluency))
            if documents:
                add_document_contexts(segments, decoded, partial(self._search, all_lengths=True, near_misses=True))
            return decoded

        if not self._scorer:
            return unrated(None)
        fluency = ngram_scores(self._profile.language_models, self._scorer)
        try:
            decoded = unrated(fluency)
            if self._profile.language_models:
                rescore(decoded, self._profile.language_models, self._scorer)
        except LmUnavailableError:
            if not live:
                raise
            if fluency:  # otherwise the search asked no model, and its paths stand
                decoded = unrated(None)
            for candidates in decoded:
                candidates.degraded = (*candidates.degraded, "lm")
        rerank(self._profile, segments, decoded, self._scorer, live)
        return decoded

    def _search(
        self,
        segments: Sequence[Segment],
        all_lengths: bool,
        near_misses: bool = False,
        fluency: NgramScores | None = None,
    ) -> list[Candidates]:
        presets = [segment.options.preset or self._profile.preset for segment in segments]
        found = {
            preset: self._decode(
                [each for each, asked in zip(segments, presets, strict=True) if asked == preset],
                preset,
                search_plan(self._profile, preset, all_lengths, near_misses),
                fluency,
            )
            for preset in set(presets)
        }
        return [next(found[preset]) for preset in presets]

    def _decode(
        self, segments: Sequence[Segment], preset: Preset, plan: SearchPlan, fluency: NgramScores | None
    ) -> Iterator[Candidates]:
        start = 0
        while start < len(segments):
            aligned = self._analyser.align(segments[start : start + _BATCH_SEGMENTS], preset, _BATCH_CHARACTERS)
            batch = segments[start : start + len(aligned.segments)]
            start += len(batch)
            found = self._analyser.search(aligned, plan, fluency=fluency)
            yield from self._package(batch, aligned, found, plan.all_lengths)

    def _package(self, segments: Sequence[Segment], aligned: Aligned, found: Found, wide: bool) -> list[Candidates]:
        table, steps = found
        if not wide:
            is_best = np.diff(table["segment"], prepend=-1) > 0
            table = table[is_best | aligned.segments["constrained"][table["segment"]]]
        paths = self._analyser.write(aligned, Found(table, steps))
        firsts = np.searchsorted(table["segment"], np.arange(len(segments) + 1))
        used, shares = summarise(aligned.view, Found(table, steps))
        source_lengths = np.maximum(
            aligned.segments["end_source_token"] - aligned.segments["first_source_token"] - 1, 0
        )
        columns = aligned.segments[["mode", "degraded", "constrained"]].tolist()
        decoded, at, profile_hash = [], 0, self._profile.hash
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
            elif self._profile.case_model and first < end and candidates.mode != "select":
                voter, candidates.source = CaseVoter(aligned, number), segment.source
                candidates.paths = [
                    voter.add_votes(path, steps[record["first"] : record["end"]].tolist())
                    for path, record in zip(candidates.paths, table[first:end], strict=True)
                ]
            decoded.append(candidates)
        if doubtful := aligned.doubtful_segments():
            mark_faults(
                [(decoded[number], segments[number].source, aligned.batch.pairs[number]) for number in doubtful]
            )
        return decoded


def search_plan(profile: Profile, preset: Preset, all_lengths: bool, near_misses: bool = False) -> SearchPlan:
    is_wide = near_misses or bool(profile.language_models or profile.scorers)
    return SearchPlan(EFFORTS[preset].beam, all_lengths or is_wide, LM_ALTERNATIVES * is_wide)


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
