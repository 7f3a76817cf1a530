"""The combine stage: from segments to their candidate paths."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from syscomb.combiner.analysis import BATCH_CHARACTERS, BATCH_SEGMENTS, EFFORTS, Aligned, Analyser
from syscomb.combiner.judged.decoder import JudgedDecoder, is_judged
from syscomb.combiner.packaging import package
from syscomb.combiner.passes import add_document_contexts, decode_with_terms
from syscomb.combiner.reranking import rerank
from syscomb.combiner.rescoring import keep_winners, ngram_scores, rescore
from syscomb.combiner.search.fluency import NgramScores
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.errors import LmUnavailableError
from syscomb.core.options import Preset
from syscomb.core.profile import Profile
from syscomb.core.records import Candidates, Segment
from syscomb.jit.dispatch import always_compile
from syscomb.models.scorers.contract import Scorer

LM_ALTERNATIVES = 24  # near misses that language models, scorers and documents get to choose from

_Networks = dict[tuple[int, ...], tuple[Sequence[Segment], Aligned]]  # by the segments' ids; it keeps them alive


class Decoder:
    """A segment's candidates depend on nothing but the segment and the profile. Threads may share a decoder."""

    def __init__(self, profile: Profile, scorer: Scorer | None = None, rules_off: Collection[str] = ()) -> None:
        self._profile, self._scorer = profile, scorer
        self._analyser = Analyser(profile).without(rules_off)
        self._judged = JudgedDecoder(profile)

    def warm_up(self) -> None:
        """Compile or load the kernels."""
        always_compile()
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
        read = [segment for segment in segments if segment.verdict and is_judged(segment)]
        unread = [segment for segment in segments if not is_judged(segment)] if read else segments
        voted = self._rated(unread, partial(self._search, all_lengths=all_lengths), lm_optional, documents)
        if self._profile.language_models or self._profile.scorers:
            keep_winners(voted)
        if not any(segment.verdict for segment in segments):
            return voted
        by_vote, by_judge = iter(voted), iter(self._judged.decode(read, documents))
        decoded = [next(by_judge if is_judged(segment) else by_vote) for segment in segments]
        self._judged.conclude(segments, decoded)
        return decoded

    def propose_mixes(self, segments: Sequence[Segment]) -> list[str | None]:
        return self._judged.propose_mixes(segments)

    def contenders(self, segments: Sequence[Segment]) -> list[Candidates]:
        """With all the paths that one more scorer could choose from."""
        return self._rated(segments, partial(self._search, all_lengths=True, near_misses=True), False, False)

    def _rated(
        self, segments: Sequence[Segment], search: Callable[..., list[Candidates]], live: bool, documents: bool
    ) -> list[Candidates]:
        def unrated(fluency: NgramScores | None) -> list[Candidates]:
            kept: _Networks | None = {} if documents and any(each.options.document for each in segments) else None
            decoded = decode_with_terms(segments, partial(search, fluency=fluency, kept=kept))
            if kept is not None:
                widely = partial(self._search, all_lengths=True, near_misses=True, kept=kept)
                add_document_contexts(segments, decoded, widely)
            return decoded

        if not self._scorer or not segments:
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
        kept: _Networks | None = None,
    ) -> list[Candidates]:
        presets = [segment.options.preset or self._profile.preset for segment in segments]
        found = {
            preset: self._decode(
                [each for each, asked in zip(segments, presets, strict=True) if asked == preset],
                preset,
                search_plan(self._profile, preset, all_lengths, near_misses),
                fluency,
                kept,
            )
            for preset in set(presets)
        }
        return [next(found[preset]) for preset in presets]

    def _decode(
        self,
        segments: Sequence[Segment],
        preset: Preset,
        plan: SearchPlan,
        fluency: NgramScores | None,
        kept: _Networks | None,
    ) -> Iterator[Candidates]:
        start = 0
        while start < len(segments):
            aligned = self._align(segments[start : start + BATCH_SEGMENTS], preset, kept)
            batch = segments[start : start + len(aligned.segments)]
            start += len(batch)
            found = self._analyser.search(aligned, plan, fluency=fluency)
            yield from package(self._analyser, batch, aligned, found, plan.all_lengths)

    def _align(self, segments: Sequence[Segment], preset: Preset, kept: _Networks | None) -> Aligned:
        """A document's segments are searched twice, in the same network. Only one is kept, to bound the memory."""
        if kept and (key := tuple(map(id, segments))) in kept:
            return kept[key][1]
        aligned = self._analyser.align(segments, preset, BATCH_CHARACTERS)
        if kept == {}:
            kept[tuple(map(id, segments))] = segments, aligned
        return aligned


def search_plan(profile: Profile, preset: Preset, all_lengths: bool, near_misses: bool = False) -> SearchPlan:
    is_wide = near_misses or bool(profile.language_models or profile.scorers)
    return SearchPlan(EFFORTS[preset].beam, all_lengths or is_wide, LM_ALTERNATIVES * is_wide)
