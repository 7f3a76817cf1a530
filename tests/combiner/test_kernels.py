"""Each kernel against a short plain-Python version."""

import math
import random
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from support.core_data import WORDS, garble
from support.networks import ENGINES, SEEDS, hyps_of, members_of, rough_network, words_of
from syscomb import Segment
from syscomb.combiner.analysis import Analyser
from syscomb.combiner.features import NAMES
from syscomb.combiner.network import anchors, ihmm
from syscomb.combiner.rules.guard import GUARD_RULES
from syscomb.combiner.rules.vote import VOTE_RULES
from syscomb.combiner.search.found import Found, FoundPath
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.profile import Profile, Weights
from syscomb.jit import in_place_kernel
from syscomb.text.scanner import CONTENT, WORD

viterbi, keep_increasing = in_place_kernel(ihmm.viterbi), in_place_kernel(anchors.keep_increasing)

SPLICING, PAIRWISE = Profile(engines=ENGINES), Profile(engines=ENGINES, alignment="pairwise")
FREE = Profile(engines=ENGINES, alignment="pairwise", mixing="free", weights=Weights(unseen_2=-0.1))
ANALYSERS = {"splicing": Analyser(SPLICING), "pairwise": Analyser(PAIRWISE), "free": Analyser(FREE)}
ANALYSERS["unguarded"] = ANALYSERS["splicing"].without([*GUARD_RULES, *VOTE_RULES])


def small_network(seed, kind="splicing", length=7):
    chance = random.Random(seed)
    words = chance.choices(WORDS[:120:10], k=length)
    return ANALYSERS[kind].align([Segment({name: " ".join(garble(words, 0.3, chance)) for name in ENGINES})], "best")


def hyp_keys(aligned):
    return [aligned.scanned.tokens["key"][hyp["first"] : hyp["end"]].tolist() for hyp in aligned.hyps]


def ngram_counts(keys, size):
    return Counter(tuple(keys[at : at + size]) for at in range(len(keys) - size + 1))


@pytest.mark.parametrize("seed", SEEDS)
def test_entries_hold_the_hyps_with_an_ngram_often_enough(seed):
    aligned = small_network(seed, length=14)
    hyps = hyp_keys(aligned)
    for hyp, keys in zip(aligned.hyps, hyps, strict=True):
        for size, end in product(range(1, 5), range(len(keys))):
            ngram = tuple(keys[max(end + 1 - size, 0) : end + 1])
            for table, scope in ((aligned.ngrams.entry_at, keys[: end + 1]), (aligned.ngrams.last_entry_at, keys)):
                level = ngram_counts(scope, size)[ngram]
                wanted = [index for index, other in enumerate(hyps) if ngram_counts(other, size)[ngram] >= level > 0]
                assert members_of(aligned.ngrams.entries["hyps"][table[hyp["first"] + end, size - 1]]) == wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_standing_is_the_expected_overlap(seed):
    aligned = small_network(seed)
    hyps, shares = hyp_keys(aligned), aligned.hyps["share"][:, 0]
    for keys, utility in zip(hyps, aligned.hyps["utility"], strict=True):
        overlaps = [sum((ngram_counts(keys, n) & ngram_counts(other, n)).total() for n in (1, 2)) for other in hyps]
        mean_length = shares @ [len(other) for other in hyps]
        assert utility == pytest.approx(shares @ overlaps / (len(keys) + mean_length - 1), rel=1e-5)


def in_order(words, slots, first=0):
    """Every alignment that keeps the words' order."""
    if not words:
        yield ()
    for slot in [-1, *range(first, slots)] if words else []:
        yield from ((slot, *rest) for rest in in_order(words - 1, slots, max(first, slot + 1)))


def alignment_score(targets, emissions, mass, reorder):
    def jump(off):
        return -2 * math.log1p(min(off, ihmm.FAR))

    score, state = 0.0, 0
    for word, slot in enumerate(targets):
        if slot < 0:
            score += ihmm.NULL_SCORE + ihmm.REORDERING_NULL * reorder
        else:
            score, state = score + jump(abs(mass[slot] - mass[state])) + emissions[word][slot], slot + 1
    return score + jump(mass[-1] - mass[state])


@pytest.mark.parametrize("reorder", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_viterbi_finds_the_best_of_all_alignments(seed, reorder):
    chance, words, slots = np.random.default_rng(seed), 3, 9
    emissions = (-6 * chance.random((words, slots))).astype(np.float32)
    mass = np.cumsum([0, *chance.choice([0.25, 0.5, 1, 1], slots)]).astype(np.float32)
    targets = np.empty(words, np.int32)
    trellis = ihmm.Trellis(emissions.ravel(), np.empty((2, 10), np.float32), np.empty(30, np.int32))
    viterbi(trellis, mass, reorder, targets)
    allowed = list(product(range(-1, slots), repeat=words) if reorder else in_order(words, slots))
    assert tuple(targets) in allowed
    best = max(alignment_score(each, emissions, mass, reorder) for each in allowed)
    assert alignment_score(targets, emissions, mass, reorder) == pytest.approx(best, abs=1e-4)


def emission(word, others):
    shared = {other: max(size for size in range(len(word) + 1) if other.startswith(word[:size])) for other in others}
    return 3 * max(size / max(len(word), len(other)) for other, size in shared.items()) - 3


@pytest.mark.parametrize("seed", SEEDS)
def test_each_hyp_joins_the_network_by_the_best_alignment_between_its_anchors(seed):
    chance = random.Random(seed)
    words = chance.sample(WORDS, 9)
    texts = [list(dict.fromkeys(garble(words, 0.3, chance))) for _ in ENGINES]
    aligned = ANALYSERS["splicing"].align([Segment(dict(zip(ENGINES, map(" ".join, texts), strict=True)))], "best")
    hyps, joined = aligned.hyps, []  # of each earlier hypothesis: its words by slot, and its share
    for index in sorted(members_of(aligned.segments[0]["voters"]), key=lambda index: -hyps[index]["utility"]):
        text = [*texts[hyps[index]["text"]], "$"]
        slots = aligned.network.arcs["slot"][aligned.network.arc_of[hyps[index]["first"] : hyps[index]["end"]]].tolist()
        known = sorted({slot for earlier, _ in joined for slot in earlier})
        targets = [known.index(slot) if slot in known else -1 for slot in slots]
        seen = {(hyp[a], hyp[b]): (a, b) for hyp, _ in reversed(joined) for a, b in pairwise(hyp)}
        found_at = [(at, seen[pair]) for at, pair in enumerate(pairwise(text)) if pair in seen]
        pinned = {at: first for at, (first, _) in found_at} | {at + 1: second for at, (_, second) in found_at}
        if [pinned[at] for at in sorted(pinned)] != sorted(set(pinned.values())):
            return  # anchors that cross have the next test
        assert {at: slots[at] for at in pinned} == pinned
        mass = np.cumsum([0, *(sum(share for earlier, share in joined if slot in earlier) for slot in known)])
        for before, after in pairwise([-1, *sorted({*pinned, len(text) - 1})] if joined else []):
            first, end = targets[before] + 1 if before >= 0 else 0, targets[after]
            emissions = [
                [emission(word, [hyp[slot] for hyp, _ in joined if slot in hyp]) for slot in known[first:end]]
                for word in text[before + 1 : after]
            ]
            gap_mass = mass[first : end + 1] / sum(share for _, share in joined)
            found = [target - first if target >= 0 else -1 for target in targets[before + 1 : after]]
            scores = [alignment_score(each, emissions, gap_mass, False) for each in in_order(len(found), end - first)]
            # The kernel reads its jumps from a table, in eighths of a slot.
            assert alignment_score(found, emissions, gap_mass, False) == pytest.approx(max(scores), abs=0.15)
        joined.append((dict(zip(slots, text, strict=True)), hyps[index]["share"][0]))


@pytest.mark.parametrize("seed", SEEDS)
def test_anchors_are_a_longest_increasing_subsequence(seed):
    given = np.random.default_rng(seed).integers(-1, 8, 9).astype(np.int32)
    kept = given.copy()
    keep_increasing(kept, np.empty(9, np.int32), np.empty(9, np.int32))
    rising = [
        each for size in range(10) for each in combinations(given[given >= 0], size) if list(each) == sorted(set(each))
    ]
    assert tuple(kept[kept >= 0]) in rising
    assert (kept >= 0).sum() == max(map(len, rising))
    assert ((kept == given) | (kept == -1)).all()


@pytest.mark.parametrize("kind", ANALYSERS)
@pytest.mark.parametrize("seed", SEEDS)
def test_every_inputs_words_can_be_read_off_its_network(seed, kind):
    aligned = small_network(seed, kind, length=15)
    arcs, members, tokens = aligned.network.arcs, aligned.network.members, aligned.scanned.tokens
    for index in members_of(aligned.segments[0]["voters"]):
        own = arcs[arcs["hyps"] >> index & 1 == 1]
        read, written = tokens["key"][members[own["first_member"]]].tolist(), hyp_keys(aligned)[index]
        assert sorted(read) == sorted(written) if kind == "free" else read == written
        assert len(set(own["slot"])) == len(own)
        assert set(arcs["slot"][arcs["null_hyps"] >> index & 1 == 1]) == set(arcs["slot"]) - set(own["slot"])


def test_the_papers_alignment_reorders_to_the_backbone():
    outputs = dict.fromkeys("ab", "boats leave early this week") | {"c": "this week boats leave early"}
    aligned = ANALYSERS["free"].align([Segment(outputs)], "best")
    assert aligned.network.arcs["hyps"].tolist() == [0b111] * 6


@pytest.mark.parametrize("seed", SEEDS)
def test_expected_matches_follow_the_curve(seed):
    aligned = small_network(seed)
    hyps, shares, arc_of = hyp_keys(aligned), aligned.hyps["share"][:, 0], aligned.network.arc_of
    paths = [arc_of[hyp["first"] : hyp["end"]].tolist() for hyp in aligned.hyps]
    for index in members_of(aligned.segments[0]["voters"]):
        for size, end in ((n, end) for n in range(1, 5) for end in range(n, len(hyps[index]) + 1)):
            ngram, local = tuple(hyps[index][end - size : end]), tuple(paths[index][end - size : end])
            level = ngram_counts(hyps[index], size)[ngram]
            vote = shares @ [
                ngram_counts(keys, size)[ngram] >= level or local in ngram_counts(arcs, size)
                for keys, arcs in zip(hyps, paths, strict=True)
            ]
            odds = np.dot(SPLICING.curve[size - 1], [1, vote, vote**0.5, vote**4])
            found = aligned.expected[aligned.hyps[index]["first"] + end - 1, size - 1]
            assert found == pytest.approx(1 / (1 + math.exp(-odds)), rel=1e-4)


def features_of(analyser, aligned, paths):
    """paths: pairs of tokens and a count of splices."""
    table = np.zeros(len(paths), FoundPath.dtype)
    table["end"] = np.cumsum([len(tokens) for tokens, _ in paths])
    table["first"][1:], table["splices"] = table["end"][:-1], [splices for _, splices in paths]
    steps = np.array([token for tokens, _ in paths for token in tokens], np.int32)
    return analyser.features(aligned, Found(table, steps))


def scores_of(analyser, aligned, paths):
    return features_of(analyser, aligned, paths) @ analyser.weights


@pytest.mark.parametrize("seed", SEEDS)
def test_the_features_of_a_mixed_path_are_their_plain_sums(seed):
    aligned, chance = rough_network(seed), random.Random(seed)
    hyps = hyps_of(aligned, aligned.segments[0]["voters"])
    words = [word for hyp in hyps.values() for word in hyp]
    tokens = [words[0].token]
    while (arc := aligned.network.arc_of[tokens[-1]]) != words[-1].arc:
        tokens.append(chance.choice([word.token for word in words if word.arc == arc]) + 1)
    path, wanted = words_of(aligned, tokens), Counter(splices=2)

    def ending(hyp, at, size):
        return [None, *(word.arc for word in hyp[: at + 1])][-size:]

    for at, word in enumerate(path):
        wanted.update(words=1, content_words=bool(word.flags & CONTENT), punctuation=not word.flags & WORD)
        for size in range(1, 5):
            ngram = ending(path, at, size)
            same = [hyp[end] for hyp in hyps.values() for end in range(len(hyp)) if ending(hyp, end, size) == ngram]
            wanted[f"agreement_{size}"] += aligned.expected[same[0].token, size - 1] if same else 0
            wanted[f"unseen_{size}"] += not same
        slot_of = aligned.network.arcs["slot"]
        for index, hyp in hyps.items():
            vote = sum(other.arc == word.arc for other in hyp) - all(slot_of[o.arc] != slot_of[word.arc] for o in hyp)
            wanted[list(ENGINES)[aligned.hyps[index]["engine"]]] += vote * aligned.hyps[index]["vote_scale"]
    (found,) = features_of(ANALYSERS["splicing"], aligned, [(tokens, 2)])
    assert found[:-1] == pytest.approx([wanted[name] for name in (*NAMES, *ENGINES)], abs=1e-4)


def best_by_length(paths, scores):
    return {len(tokens): score for score, (tokens, _) in sorted(zip(scores.tolist(), paths, strict=True))}


@pytest.mark.parametrize("seed", SEEDS)
def test_free_search_agrees_with_exhaustive_enumeration(seed):
    aligned, analyser = small_network(seed, "free", length=5), ANALYSERS["free"]
    network, firsts = aligned.network, set(aligned.hyps["first"].tolist())
    slots = [np.flatnonzero(network.arcs["slot"] == slot).tolist() for slot in range(network.arcs["slot"][-1] + 1)]

    def token_after(previous, arc):
        tokens = np.flatnonzero(network.arc_of == arc).tolist()
        return max(tokens, key=lambda token: (-1 if token in firsts else network.arc_of[token - 1]) == previous)

    paths = []
    for choice in product(*(arcs + [None] * bool(network.arcs["null_hyps"][arcs[0]]) for arcs in slots)):
        paths.append(([token_after(*pair) for pair in pairwise([-1, *(arc for arc in choice if arc is not None)])], 0))
    best = best_by_length(paths, scores_of(analyser, aligned, paths))
    table, _ = analyser.search(aligned, SearchPlan(1000, True, 0))
    assert table["score"][0] == pytest.approx(max(best.values()))
    for offset in (-2, -0.5, 0.5, 2):
        found = (table["score"] + offset * (table["end"] - table["first"])).max()
        assert found == pytest.approx(max(score + offset * length for length, score in best.items()))


@pytest.mark.parametrize("seed", SEEDS)
def test_splicing_search_agrees_with_exhaustive_enumeration(seed):
    """The guard and the vote, which only refuse paths, have twins of their own."""
    aligned, analyser = small_network(seed, "unguarded"), ANALYSERS["unguarded"]
    arc_of, ends = aligned.network.arc_of, (aligned.hyps["end"] - 1).tolist()
    hyp_of = {token: index for index, hyp in enumerate(aligned.hyps) for token in range(hyp["first"], hyp["end"])}

    def walk(tokens, splices):
        if tokens[-1] in ends:
            yield tokens, splices
            return
        yield from walk([*tokens, tokens[-1] + 1], splices)
        for twin in np.flatnonzero(arc_of == arc_of[tokens[-1]]).tolist():
            if (
                aligned.constraints.splices[tokens[-1]] >> hyp_of[twin] & 1
                and arc_of[twin + 1] != arc_of[tokens[-1] + 1]
            ):
                yield from walk([*tokens, twin + 1], splices + 1)

    eligible = members_of(aligned.segments[0]["eligible"])
    paths = [path for index in eligible for path in walk([int(aligned.hyps["first"][index])], 0)]
    table, steps = analyser.search(aligned, SearchPlan(1000, True, 200))
    assert table["score"] == pytest.approx(analyser.features(aligned, Found(table, steps)) @ analyser.weights)
    assert table["score"][0] == pytest.approx(scores_of(analyser, aligned, paths).max())
