"""Decodes the segments that a judge has read. No model rescores them: it could bring back a marked error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from statistics import fmean

import numpy as np

from syscomb.combiner.analysis import BATCH_CHARACTERS, BATCH_SEGMENTS, Aligned
from syscomb.combiner.document_context import describe_context
from syscomb.combiner.judged.analysis import JudgedAnalyser
from syscomb.combiner.judged.attribution import as_mix, as_repair
from syscomb.combiner.judged.drafts import Draft, adds_no_error, marked_words, ranked_hypotheses, within
from syscomb.combiner.judged.search import avoid_errors
from syscomb.combiner.network.tables import SELECT, SENTENCE, WORD_MODE
from syscomb.combiner.packaging import package
from syscomb.combiner.passes import decode_with_terms
from syscomb.combiner.search.found import Found, FoundPath
from syscomb.core.inputs import texts_of
from syscomb.core.limits import MAX_ENGINES
from syscomb.core.options import Mode, as_options
from syscomb.core.profile import Profile
from syscomb.core.quote_marks import QUOTE_STYLES
from syscomb.core.records import Candidates, Segment
from syscomb.core.verdicts import JUDGE, Verdict, penalty_of
from syscomb.jit.tables import zeroed_table

_QUOTE_MARKS = frozenset("".join(QUOTE_STYLES))


def is_judged(segment: Segment) -> bool:
    """Whether the judge has read any of the engines' texts."""
    errors = segment.verdict.errors if segment.verdict else {}
    return bool(errors) and any(text in errors for output in segment.outputs.values() for text in texts_of(output))


class JudgedDecoder:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    @cached_property
    def analyser(self) -> JudgedAnalyser:
        return JudgedAnalyser(self._profile)

    def mode_of(self, segment: Segment) -> Mode:
        return self._profile.judged_mode(segment.options)

    def decode(self, segments: Sequence[Segment], documents: bool) -> list[Candidates]:
        """Each gets one path, so that length adaptation has no choice. Word mode mixes sentences, until `conclude`."""
        decoded = decode_with_terms(segments, self._search)
        for segment, candidates in zip(segments, decoded, strict=True):
            assert segment.verdict
            errors = segment.verdict.errors
            firsts = [text for output in segment.outputs.values() for text in texts_of(output)[:1]]
            candidates.mean_penalty = fmean([penalty_of(errors[text]) for text in firsts if text in errors] or [0.0])
            if candidates.mode != "select":
                candidates.mode = self.mode_of(segment)
            if documents and segment.options.document:
                context = describe_context(_without_marked_quotes(segment), candidates.engines, candidates.paths)
                candidates.document_context = context
            candidates.paths = candidates.paths[:1]
        return decoded

    def propose_mixes(self, segments: Sequence[Segment]) -> list[str | None]:
        wanted = [n for n, segment in enumerate(segments) if self.mode_of(segment) == "word" and is_judged(segment)]
        own, proposed = [segments[number] for number in wanted], list[str | None]([None] * len(segments))
        mixed, unmixed = (decode_with_terms(own, partial(self._search, by_word=flag)) for flag in (True, False))
        for number, mix, plain in zip(wanted, mixed, unmixed, strict=True):
            new, old = mix.paths[0], plain.paths[0]
            gains = penalty_of(new.verdict or ()) < penalty_of(old.verdict or ())
            if gains and new.text != old.text and set(mix.degraded) <= set(plain.degraded):
                proposed[number] = new.text
        return proposed

    def conclude(self, segments: Sequence[Segment], decoded: Sequence[Candidates]) -> None:
        """Put in the texts that came with the verdicts, and mark the results that the judge should have read."""
        for segment, candidates in zip(segments, decoded, strict=True):
            if verdict := segment.verdict:
                if verdict.mix and candidates.engines:
                    self._put(verdict.mix, False, segment, candidates)
                if verdict.repair:
                    self._put(verdict.repair, True, segment, candidates)
                if candidates.paths[0].verdict is None and candidates.paths[0].length:
                    candidates.degraded = (*candidates.degraded, "unjudged")

    def _put(self, text: str, is_repair: bool, segment: Segment, candidates: Candidates) -> None:
        """The text is decoded alone, which gives its tokens and its own marks and faults."""
        assert segment.verdict
        verdict = Verdict({text: segment.verdict.errors.get(text, ())})
        (alone,) = decode_with_terms(
            [Segment({JUDGE: text}, segment.source, None, segment.options, verdict)], self._search
        )
        if is_repair:
            engines = candidates.engines[: MAX_ENGINES - 1]
            path = as_repair(alone.paths[0], candidates.paths[0], len(engines))
            candidates.engines, alone.degraded = (*engines, JUDGE), (*alone.degraded, "repaired")
        else:
            path = as_mix(alone.paths[0], [texts_of(segment.outputs[name])[0] for name in candidates.engines])
        candidates.paths, candidates.degraded, candidates.faults = [path], alone.degraded, alone.faults
        if context := candidates.document_context:
            candidates.document_context = context._replace(engines=candidates.engines, paths=[])

    def _search(self, segments: Sequence[Segment], by_word: bool = False) -> list[Candidates]:
        """After its best path, each has the whole texts that would add no error to that."""
        decoded = []
        for batch, aligned, drafts in self.drafts(segments, by_word):
            aligned.segments["mode"][aligned.segments["mode"] == WORD_MODE] = SENTENCE  # so that spelling is not voted
            packaged = package(self.analyser, batch, aligned, _as_found(drafts), True)
            for candidates, own in zip(packaged, drafts, strict=True):
                errors = {draft.text: draft.errors for draft in reversed(own)}
                candidates.paths = [path._replace(verdict=errors.get(path.text)) for path in candidates.paths]
            decoded += packaged
        return decoded

    def drafts(
        self, segments: Sequence[Segment], by_word: bool = False
    ) -> Iterator[tuple[Sequence[Segment], Aligned, list[list[Draft]]]]:
        """Batch by batch, the segments, their network, and each one's drafts with the best first."""
        start = 0
        while start < len(segments):
            batch = [self._in_mode(segment, by_word) for segment in segments[start : start + BATCH_SEGMENTS]]
            aligned = self.analyser.align(batch, "best", BATCH_CHARACTERS)
            batch = batch[: len(aligned.segments)]
            start += len(batch)
            yield batch, aligned, [_drafts(aligned, number, segment) for number, segment in enumerate(batch)]

    def _in_mode(self, segment: Segment, by_word: bool) -> Segment:
        mode = "word" if by_word else "select" if self.mode_of(segment) == "select" else "sentence"
        return replace(segment, options=as_options({"mode": mode}, segment.options))


def _drafts(aligned: Aligned, number: int, segment: Segment) -> list[Draft]:
    if not (ranked := ranked_hypotheses(aligned, number, segment)):
        return []
    selects = aligned.segments[number]["mode"] == SELECT
    best = ranked[0].draft if selects else avoid_errors(aligned, number, segment, ranked)
    return [best, *(each.draft for each in ranked if each.draft.text != best.text and adds_no_error(each.draft, best))]


def _as_found(drafts: Sequence[Sequence[Draft]]) -> Found:
    listed = [(number, place, draft) for number, own in enumerate(drafts) for place, draft in enumerate(own)]
    paths, sizes = zeroed_table(FoundPath, len(listed)), [len(draft.steps) for *_, draft in listed]
    paths["segment"], paths["score"] = [number for number, *_ in listed], [-place for _, place, _ in listed]
    paths["end"] = np.cumsum(sizes)
    paths["first"] = paths["end"] - sizes
    return Found(paths, np.array([step for *_, draft in listed for step in draft.steps], np.int32))


def _without_marked_quotes(segment: Segment) -> Segment:
    """A document may ask for any engine's quotation marks, but not for those that the judge has marked."""
    assert segment.verdict
    outputs = dict(segment.outputs)
    for name, output in segment.outputs.items():
        for text in texts_of(output)[:1]:
            errors = within(text, segment.verdict.errors.get(text, ()))
            if any(_QUOTE_MARKS.intersection(marked_words(text, error)) for error in errors):
                outputs[name] = ""
    return replace(segment, outputs=outputs)
