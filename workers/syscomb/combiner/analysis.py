"""Runs the kernels over a batch, from texts to a confusion network and from there to paths."""

import math
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from syscomb.combiner.batch import Batch, Flattener
from syscomb.combiner.features import NAMES
from syscomb.combiner.features.agreement import expect_matches
from syscomb.combiner.features.scoring import Scoring
from syscomb.combiner.features.values import path_features
from syscomb.combiner.findings import Findings, check_hypotheses
from syscomb.combiner.network.alignment import AlignmentPlan, align_hypotheses
from syscomb.combiner.network.backbone import rank_hypotheses
from syscomb.combiner.network.confusion import Network, build_network
from syscomb.combiner.network.eligibility import choose_eligible
from syscomb.combiner.network.emissions import NO_SIMILARITIES
from syscomb.combiner.network.hypotheses import arrange_hypotheses
from syscomb.combiner.network.lexicon import load_lexicon
from syscomb.combiner.network.ngrams import Ngrams, count_ngrams
from syscomb.combiner.network.screening import screen_hypotheses
from syscomb.combiner.network.screening_codes import HEARD
from syscomb.combiner.network.tables import ORDERS, SELECT, WORD_MODE, Hypotheses, Segments
from syscomb.combiner.network.weights import set_priors, share_weight
from syscomb.combiner.pruning import prune_eligible
from syscomb.combiner.render.spelling import Speller, weigh_spellers
from syscomb.combiner.render.writing import write_paths
from syscomb.combiner.rules.splices import find_splices
from syscomb.combiner.rules.switches import RulesInForce, all_rules_but
from syscomb.combiner.rules.vote.voted import VoteScratch, new_vote_scratch
from syscomb.combiner.search.fluency import Guide, NgramScores
from syscomb.combiner.search.found import Found
from syscomb.combiner.search.path_constraints import PathConstraints
from syscomb.combiner.search.paths import SearchPlan, search_paths
from syscomb.combiner.selection import merit_terms
from syscomb.combiner.trust import trust_in
from syscomb.combiner.view import BatchView
from syscomb.combiner.words.classes import classify
from syscomb.combiner.words.negations import count_negations
from syscomb.combiner.words.pooling import part_cases, pool_spellings
from syscomb.combiner.words.rivals import find_rivals
from syscomb.combiner.words.styles import vote_on_styles
from syscomb.combiner.words.table import build_word_table
from syscomb.core.options import Preset
from syscomb.core.profile import Engine, Profile, Selection, Weights
from syscomb.core.records import Candidate, Segment
from syscomb.jit import Array
from syscomb.jit.tables import Table
from syscomb.models.files import checked_path
from syscomb.text import characters
from syscomb.text.nesting import Shape, trace_nesting
from syscomb.text.scanner import Scanned, scan
from syscomb.text.tokens import lm_words


class Effort(NamedTuple):
    eligible: int  # hypotheses whose words may be written; finding splice points is quadratic in these
    align_all: bool  # whether the other hypotheses join the network too, or vote by n-grams alone
    beam: int
    orders: int  # of n-grams that are counted; the votes for longer ones are estimated


EFFORTS: dict[Preset, Effort] = {"best": Effort(24, True, 8, ORDERS), "fast": Effort(3, False, 1, 2)}
BATCH_SEGMENTS, BATCH_CHARACTERS = 128, 400_000  # a batch's tables take some hundred bytes a token


@dataclass
class Counted:
    """A batch's hypotheses and their n-grams."""

    batch: Batch
    scanned: Scanned
    segments: Segments
    hyps: Hypotheses
    bias: Array  # [tokens]
    shapes: Table[Shape]  # by text
    ngrams: Ngrams
    findings: Findings
    trust: Array | None  # [hypotheses] by the segments' own weights, if any has them

    def hypotheses_of(self, number: int) -> tuple[Hypotheses, Hypotheses]:
        """A segment's offered hypotheses, and those of them that became hypotheses."""
        first, end = self.batch.bounds[number : number + 2]
        segment = self.segments[number]
        return self.batch.offered[first:end], self.hyps[segment["first_hyp"] : segment["end_hyp"]]

    def doubtful_segments(self) -> list[int]:
        """Those in which a voter fails a check."""
        faulty = (self.hyps["screening"] == HEARD) & (self.hyps["certain"] + self.hyps["likely"] > 0)
        return sorted(set(np.searchsorted(self.segments["end_hyp"], np.flatnonzero(faulty), "right").tolist()))


@dataclass
class Aligned(Counted):
    network: Network
    view: BatchView
    constraints: PathConstraints
    expected: Array  # [tokens, ORDERS]
    speller: Speller


class Analyser:
    """Holds a profile as arrays. It keeps no state between calls, so threads may share it."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        is_untuned = not profile.engines and profile.weights == Weights()
        self.selection = profile.selection or (Selection() if is_untuned else None)
        self._flattener = Flattener(profile)
        self._words = build_word_table(profile.word_bias)
        self._lexicon = load_lexicon(checked_path(profile.lexicon)) if profile.lexicon else None
        self._curve, self._quote_preference = np.array(profile.curve), np.array(profile.quote_preference)
        self._rules = _rules_in_force(profile, ())
        engines = [*profile.engines.values(), _newcomer(profile)]
        self._agreement = np.array([engine.agreement for engine in engines])
        self.votes_on_case = bool(profile.case_model)
        self.weights = np.array([getattr(profile.weights, name) for name in NAMES] + [each.votes for each in engines])

    def without(self, rules: Collection[str]) -> "Analyser":
        changed = copy(self)
        changed._rules = _rules_in_force(self.profile, rules)
        return changed

    def count(self, segments: Sequence[Segment], orders: int = ORDERS, room: float = math.inf) -> Counted:
        batch = self._flattener.flatten(segments, room)
        scanned = scan(batch.texts, batch.patterns)
        findings, shapes = check_hypotheses(batch, scanned), trace_nesting(scanned)
        table, lists = batch.segments, self.profile.lists
        pool_spellings(batch.texts, scanned)
        bias = classify(table, scanned, self._words)
        if (table["mode"] < WORD_MODE).any():
            part_cases(table, scanned, characters.CLASS_OF, characters.FOLDED)
        hyps = arrange_hypotheses(table, batch.offered, scanned, self._agreement)
        ngrams = count_ngrams(table, hyps, scanned.tokens, orders)
        set_priors(table, hyps, lists.rank_decay, lists.score_within_engine, lists.score_across_engines)
        counted = Counted(batch, scanned, table, hyps, bias, shapes, ngrams, findings, None)
        self._screen(segments, counted)
        if any(segment.weights for segment in segments):  # after the screening: a trusted engine can break too
            counted.trust = trust_in(self.profile, segments, batch, hyps)
            hyps["prior"] *= counted.trust
        share_weight(table, hyps, self._agreement)
        return counted

    def align(self, segments: Sequence[Segment], preset: Preset, room: float = math.inf) -> Aligned:
        """Only as many of the segments are taken as fill `room` characters."""
        effort = EFFORTS[preset]
        counted = self.count(segments, effort.orders, room)
        table, hyps, scanned, ngrams = counted.segments, counted.hyps, counted.scanned, counted.ngrams
        rank_hypotheses(table, hyps, ngrams)
        hyps["merit"] = math.nan
        if self.selection and (table["mode"] == SELECT).any():
            hyps["merit"] = self.merits(counted).sum(axis=1)
        count_negations(table, hyps, scanned, ngrams, self._words)
        vote_on_styles(table, hyps, scanned, ngrams)
        scratch = new_vote_scratch(scanned.tokens, ngrams, self._rules.vote_rules)
        self._narrow(counted, scratch, effort)
        plan = AlignmentPlan(self.profile.alignment == "pairwise", not effort.align_all)
        similar = (
            self._lexicon.similarities(segments[: len(table)], scanned, table, hyps)
            if self._lexicon
            else NO_SIMILARITIES
        )
        network = build_network(
            table, hyps, scanned.tokens, align_hypotheses(table, hyps, scanned, ngrams, plan, similar)
        )
        view = BatchView(table, hyps, scanned.tokens, ngrams, network)
        find_rivals(view, scanned.codes, characters.FOLDED, self._words)
        return Aligned(
            **vars(counted),
            network=network,
            view=view,
            constraints=PathConstraints(find_splices(view, self._rules.splice_rules), self._rules.guard_rules, scratch),
            expected=expect_matches(view, counted.bias, self._curve, effort.orders),
            speller=Speller(scanned.codes, counted.shapes, weigh_spellers(view), self._quote_preference),
        )

    def search(
        self, aligned: Aligned, plan: SearchPlan, weights: Array | None = None, fluency: NgramScores | None = None
    ) -> Found:
        guide = Guide(lm_words(aligned.scanned), fluency) if fluency else None
        arc_scores = np.empty(len(aligned.network.arcs))
        scoring = Scoring(self.weights if weights is None else weights, aligned.expected, arc_scores)
        return search_paths(aligned.view, aligned.constraints, scoring, plan, guide)

    def merits(self, counted: Counted) -> Array:
        """[hypotheses, terms] whose sum rates each in select mode."""
        assert self.selection
        return merit_terms(self.selection, list(self.profile.engines), counted.segments, counted.hyps, counted.trust)

    def features(self, aligned: Aligned, found: Found) -> Array:
        """[paths, weights]"""
        return path_features(aligned.view, found, aligned.expected, len(self.weights))

    def write(self, aligned: Aligned, found: Found) -> list[Candidate]:
        return write_paths(aligned.view, found, aligned.speller, aligned.expected)

    def _screen(self, segments: Sequence[Segment], counted: Counted) -> None:
        screen_hypotheses(counted.segments, counted.hyps, counted.scanned, counted.ngrams, self._agreement)

    def _narrow(self, counted: Counted, scratch: VoteScratch, effort: Effort) -> None:
        table, hyps = counted.segments, counted.hyps
        choose_eligible(table, hyps, counted.shapes, self.profile.mixing == "free")
        prune_eligible(table, hyps, counted.scanned.tokens, counted.ngrams, scratch, effort.eligible)


def _rules_in_force(profile: Profile, off: Collection[str]) -> RulesInForce:
    return all_rules_but({*off, "clauses"} if profile.mixing == "splices" else off)


def _newcomer(profile: Profile) -> Engine:
    """An engine that the profile does not know counts as much as its median one."""
    kept = [(*engine.agreement, engine.votes) for engine in profile.engines.values() if engine.agreement[0]]
    if not kept:
        return Engine()
    *agreement, votes = np.median(kept, axis=0).tolist()
    return Engine.model_validate({"agreement": agreement, "votes": votes})
