"""A segment's network, chosen path and feature scores, as plain data for drawing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from syscomb.combiner.analysis import Aligned, Analyser
from syscomb.combiner.combination import Combination
from syscomb.combiner.decoder import search_plan
from syscomb.combiner.features import NAMES
from syscomb.combiner.judged.decoder import JudgedDecoder, is_judged
from syscomb.combiner.reranking import rerank_request, scale_of
from syscomb.combiner.selection import TRAITS, hyp_traits
from syscomb.core.profile import Profile
from syscomb.core.records import PACKED_TOKEN, Candidate, Candidates, Result, Segment, texts_by_engine
from syscomb.core.verdicts import JUDGE, UNJUDGED
from syscomb.explain.refusals import RefusedText, find_refusals
from syscomb.formats.results import error_note
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import lm_sentences


class DrawnHypothesis(NamedTuple):
    engine: str  # with its rank, if it is not the engine's best
    share: float


class Column(NamedTuple):
    """Neighbouring slots in which the same hypotheses agree."""

    cells: list[str]  # by hypothesis; empty for a null arc
    chosen: list[bool]  # by hypothesis: whether the result takes its arc
    text: str  # the result's words here
    votes: float  # for the arc taken, which may be the null one
    confidence: float | None  # the least of its words'


class FeatureScore(NamedTuple):
    name: str
    value: float
    score: float


class JudgedText(NamedTuple):
    engines: list[str]
    penalty: float
    errors: list[str]


class Explanation(NamedTuple):
    segment: Segment
    result: Result
    hyps: list[DrawnHypothesis]
    columns: list[Column]  # none if the segment is past the limits
    features: list[FeatureScore]
    refused: list[RefusedText]
    line: int  # its place in the input

    @property
    def judged(self) -> list[JudgedText]:
        """The lowest penalty first."""
        verdict, texts = self.segment.verdict or UNJUDGED, texts_by_engine(self.segment)
        writers = {text: [name for name, own in texts.items() if own == text] or [JUDGE] for text in verdict.errors}
        return [
            JudgedText(
                writers[text], verdict.penalty(text), [f"{each.severity} {error_note(text, each)}" for each in errors]
            )
            for text, errors in sorted(verdict.errors.items(), key=lambda pair: verdict.penalty(pair[0]))
        ]


def explain_segments(profile: Profile, scorer: Scorer | None, segments: Iterable[Segment]) -> Iterator[Explanation]:
    analyser, judged, combination = Analyser(profile), JudgedDecoder(profile), Combination(profile, scorer)
    for line, segment in enumerate(segments, 1):
        profile.check_engines(segment.outputs)
        profile.check_pair(segment.options)
        (candidates,) = combination.decode([segment])
        (result,) = combination.finish([candidates])
        best, preset = candidates.paths[0], segment.options.preset or profile.preset
        if not best.length:
            yield Explanation(segment, result, [], [], [], [], line)
            continue
        if best.verdict is not None:
            yield Explanation(segment, result, *_judged_grid(judged, segment, best), [], [], line)
            continue
        aligned = analyser.align([segment], preset)
        table, steps = found = analyser.search(aligned, search_plan(profile, preset, all_lengths=False))
        index = [path.text for path in analyser.write(aligned, found)].index(best.text)
        if analyser.selection and candidates.mode == "select":
            features = _merits(analyser, aligned, steps[table[index]["first"]])
        else:
            features = _features(analyser, analyser.features(aligned, found)[index])
        features += _model_scores(profile, scorer, segment, candidates) if scorer else []
        # Selection and the fast preset skip alignments that a reader still wants to see.
        drawn = analyser.align([replace(segment, options=replace(segment.options, mode="word"))], "best")
        taken = steps[table[index]["first"] : table[index]["end"] - 1]
        yield Explanation(
            segment, result, *_grid(drawn, taken, best), features, find_refusals(analyser, segment, preset), line
        )


def riskiest_first(explanations: Iterable[Explanation]) -> list[Explanation]:
    return sorted(explanations, key=lambda each: -each.result.risk)


def _judged_grid(
    decoder: JudgedDecoder, segment: Segment, best: Candidate
) -> tuple[list[DrawnHypothesis], list[Column]]:
    """A repair is no path through the network, so it has none."""
    for by_word in (False, True) if is_judged(segment) else ():
        _, _, (drafts,) = next(decoder.drafts([segment], by_word))
        if steps := next((draft.steps for draft in drafts if draft.text == best.text), None):
            drawn = decoder.analyser.align([replace(segment, options=replace(segment.options, mode="word"))], "best")
            return _grid(drawn, np.array(steps[:-1]), best)
    return [], []


def _features(analyser: Analyser, values: Array) -> list[FeatureScore]:
    names, scores = (
        [*NAMES, *(f"votes: {name}" for name in analyser.profile.engines), "votes"],
        values * analyser.weights,
    )
    return [FeatureScore(*each) for each in zip(names, values.tolist(), scores.tolist(), strict=True) if each[2]]


def _merits(analyser: Analyser, aligned: Aligned, first_token: int) -> list[FeatureScore]:
    assert analyser.selection
    hyp = int(np.flatnonzero(aligned.hyps["first"] == first_token)[0])
    values = [*hyp_traits(aligned.segments, aligned.hyps)[0][hyp].tolist(), 1.0]
    terms = analyser.merits(aligned)[hyp]
    return [FeatureScore(*each) for each in zip((*TRAITS, "engine"), values, terms.tolist(), strict=True) if each[2]]


def _model_scores(profile: Profile, scorer: Scorer, segment: Segment, candidates: Candidates) -> list[FeatureScore]:
    features, text = [], candidates.paths[0].text
    for model in profile.language_models:
        ((log_probability, unknown),) = scorer.score(model.fingerprint, lm_sentences([text])).tolist()
        features.append(FeatureScore(f"lm: {model.path.name}", log_probability, log_probability * model.weight))
        features.append(FeatureScore(f"unknown: {model.path.name}", unknown, unknown * model.unknown_weight))
    if profile.scorers and (request := rerank_request(profile, segment, candidates.engines, [text])):
        for tuned in profile.scorers:
            (values,) = scorer.rate(tuned.fingerprint, [request]).tolist()
            for (name, weight), value in zip(sorted(tuned.weights.items()), values, strict=True):
                features.append(FeatureScore(f"{name}: {tuned.name}", value, value * weight * scale_of(candidates)))
    return features


def _grid(aligned: Aligned, steps: Array, path: Candidate) -> tuple[list[DrawnHypothesis], list[Column]]:
    segment, network, scanned = aligned.segments[0], aligned.network, aligned.scanned
    voters = [hyp for index, hyp in enumerate(aligned.hyps) if int(segment["voters"]) >> index & 1]
    voters.sort(key=lambda hyp: (hyp["bit"], hyp["rank"]))
    names = aligned.batch.names[0]
    hyps = [
        DrawnHypothesis(names[hyp["bit"]] + f" #{hyp['rank'] + 1}" * bool(hyp["rank"]), float(hyp["share"][0]))
        for hyp in voters
    ]
    if segment["degraded"]:
        return hyps, []

    width = int(network.arcs["slot"][-1])
    arcs = np.full((width, len(hyps)), -1)
    words = [[""] * len(hyps) for _ in range(width)]  # with the space before each
    for place, hyp in enumerate(voters):
        text, base, read = aligned.batch.texts[hyp["text"]], scanned.text_starts[hyp["text"]], 0
        for token in range(hyp["first"], hyp["end"] - 1):
            slot, end = network.arcs["slot"][network.arc_of[token]], scanned.tokens["end"][token] - base
            arcs[slot, place], words[slot][place], read = network.arc_of[token], text[read:end], end
    taken: dict[int, tuple[int, str, float]] = {}
    read = 0
    for token, (_, end, confidence, _, _) in zip(steps, PACKED_TOKEN.iter_unpack(path.tokens), strict=True):
        arc = int(network.arc_of[token])
        taken[int(network.arcs["slot"][arc])], read = (arc, path.text[read:end], confidence), end

    def pattern(slot: int) -> tuple[list[int], list[bool]]:
        by_hyp = arcs[slot].tolist()
        return [by_hyp.index(arc) if arc >= 0 else -1 for arc in by_hyp], [
            arc == taken.get(slot, (-1,))[0] for arc in by_hyp
        ]

    columns = []
    for (_, chosen), run in groupby(range(width), pattern):
        slots = list(run)
        written = [taken[slot] for slot in slots if slot in taken]
        columns.append(
            Column(
                ["".join(words[slot][place] for slot in slots).strip() for place in range(len(hyps))],
                chosen,
                "".join(text for _, text, _ in written).strip(),
                sum(hyp.share for hyp, agrees in zip(hyps, chosen, strict=True) if agrees),
                min((confidence for _, _, confidence in written), default=None),
            )
        )
    return hyps, columns
