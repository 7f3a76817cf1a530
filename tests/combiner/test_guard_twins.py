"""The guard's rules and the vote's against plain-Python twins, on paths that change hypothesis at random."""

import random
from collections import Counter
from functools import cache
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np
import pytest

from support.networks import ANALYSER, ENGINES, SEEDS, Word, hyps_of, members_of, rough_network, words_of
from syscomb import Segment
from syscomb.combiner.rules.guard import GUARD_RULES, refusals
from syscomb.combiner.rules.vote import VOTE_RULES
from syscomb.combiner.search.path_constraints import vote_on
from syscomb.combiner.view import view_of
from syscomb.jit import in_place_kernel
from syscomb.text.scanner import CONTENT, FAMILIAR, NEGATION, NUMERIC, POLITE, STOP, WORD


class Trial(NamedTuple):
    path: list[Word]
    voters: dict[int, list[Word]]
    aligned: object

    def weight(self, holds):
        return sum(self.aligned.hyps[index]["share"][0] for index, hyp in self.voters.items() if holds(hyp))


@in_place_kernel
def _judge(batch, steps, scratch, by_arc):
    view = view_of(batch, 0)
    return vote_on(view, steps, scratch), refusals(view, steps, scratch, by_arc, -1)


def check_path(trial, vote_rules):
    steps, aligned = np.array([word.token for word in trial.path], np.int32), trial.aligned
    scratch = aligned.constraints.scratch._replace(in_force=vote_rules)
    return _judge(aligned.view, steps, scratch, np.zeros(len(aligned.network.arcs)))


@cache
def trials():
    found = []
    for seed in range(300):
        aligned, chance = rough_network(seed), random.Random(seed)
        voters = hyps_of(aligned, aligned.segments[0]["voters"])
        words = [word for hyp in voters.values() for word in hyp]
        for _ in range(8):
            tokens = [chance.choice(list(voters.values()))[0].token]
            while (arc := aligned.network.arc_of[tokens[-1]]) != len(aligned.network.arcs) - 1:
                tokens.append(chance.choice([word.token for word in words if word.arc == arc]) + 1)
            found.append(Trial(words_of(aligned, tokens), voters, aligned))
    return found


def count(words, flag):
    return sum(bool(word.flags & flag) for word in words)


def word_counts(trial):
    said, hyps = Counter(word.key for word in trial.path), trial.voters.values()
    for word in (word for hyp in hyps for word in hyp if word.flags & WORD):
        counts = [sum(other.key == word.key for other in hyp) for hyp in hyps]
        if not min(*counts, 99 if word.flags & CONTENT else 1) <= said[word.key] <= max(counts):
            return True
    return False


def short(trial):
    return len(trial.path) < min(map(len, trial.voters.values()))


def thin(trial):
    mean = sum(trial.aligned.hyps[index]["share"][0] * count(hyp, CONTENT) for index, hyp in trial.voters.items())
    return count(trial.path, CONTENT) < 0.96 * mean - 1.5


def doubled_phrase(trial):
    def phrases(words):
        pairs = [pair for pair in pairwise(words) if count(pair, WORD) == 2 and count(pair, CONTENT)]
        return Counter((first.key, second.key) for first, second in pairs)

    hyps = list(map(phrases, trial.voters.values()))
    return any(times > max(hyp[phrase] for hyp in hyps) for phrase, times in phrases(trial.path).items())


def agreement(trial):
    arcs = [trial.aligned.network.arcs[word.arc] for word in trial.path]
    for form, other in permutations(range(len(arcs)), 2):
        between = trial.path[min(form, other) + 1 : max(form, other)]
        depends = arcs[other]["rivals"] or (trial.path[other].flags & CONTENT and count(between, STOP) < 2)
        if depends and arcs[other]["hyps"] & arcs[form]["rivals"] and not arcs[other]["hyps"] & arcs[form]["hyps"]:
            return True
    return False


def mixed_address(trial):
    def mixes(words):
        return count(words, FAMILIAR) > 0 and count(words, POLITE) > 0

    return mixes(trial.path) and not any(map(mixes, trial.voters.values()))


def omission(trial):
    hyps = trial.aligned.hyps
    best = max(trial.voters, key=lambda index: (hyps[index]["share"][0], hyps[index]["utility"]))
    backing = 0.15 if hyps[best]["share"][0] * len(trial.voters) >= 1.25 else 0.35
    said, arcs = {word.key for word in trial.path}, [word.arc for word in trial.voters[best]]
    for before, after in pairwise([-1, *(word.arc for word in trial.path if word.arc in arcs)]):
        written = count([word for word in trial.path if before < word.arc < after], CONTENT)
        lost = sum(
            trial.weight(lambda hyp, key=word.key: key in [other.key for other in hyp]) >= backing
            for word in trial.voters[best]
            if before < word.arc < after and word.flags & CONTENT and word.key not in said
        )
        if lost >= (written + 2 if written else 1):
            return True
    return False


def negation_vote(trial):
    def is_median(said):
        more = trial.weight(lambda hyp: count(hyp, NEGATION) > said)
        return max(more, trial.weight(lambda hyp: count(hyp, NEGATION) < said)) < 0.50001

    return 10_000 * min(abs(median - count(trial.path, NEGATION)) for median in range(9) if is_median(median))


def number_vote(trial):
    values = {word.stem for hyp in trial.voters.values() for word in hyp if word.flags & NUMERIC}
    lacking = values - {word.stem for word in trial.path}
    return 16 * sum(trial.weight(lambda hyp, v=value: v in [word.stem for word in hyp]) > 0.50001 for value in lacking)


@pytest.mark.parametrize("rule", GUARD_RULES)
def test_a_guard_rule_refuses_what_its_twin_does(rule):
    place = list(GUARD_RULES).index(rule)
    refused = [place in members_of(check_path(trial, 0)[1]) for trial in trials()]
    assert refused == list(map(globals()[rule], trials()))
    assert set(refused) == {True, False}


@pytest.mark.parametrize("rule", ["negation_vote", "number_vote"])
def test_a_vote_finds_its_twins_shortfall(rule):
    found = [check_path(trial, 1 << list(VOTE_RULES).index(rule))[0] for trial in trials()]
    assert found == list(map(globals()[rule], trials()))
    assert any(found)


@pytest.mark.parametrize("seed", SEEDS)
def test_among_near_twins_the_hyps_that_fall_least_short_have_a_word_just_where_most_weight_has_one(seed):
    chance = random.Random(seed)
    words = ["Old", "ferries", "carry", "heavy", "timber", "across", "narrow", "rivers", "every", "spring"]
    at = chance.randrange(2, 7)
    fillers = {name: chance.choice(["", "", "slowly", "often", "cheaply"]) for name in ENGINES}
    outputs = {name: " ".join([*words[:at], *filler.split(), *words[at:]]) for name, filler in fillers.items()}
    aligned = ANALYSER.align([Segment(outputs)], "best")
    voters = hyps_of(aligned, aligned.segments[0]["voters"])
    trials = [Trial(hyp, voters, aligned) for hyp in voters.values()]
    short = [check_path(trial, 1 << list(VOTE_RULES).index("content_vote"))[0] for trial in trials]
    winners = [trial for trial, own in zip(trials, short, strict=True) if own == min(short)]
    most_have_one = trials[0].weight(lambda hyp: len(hyp) > len(words) + 1) > 0.5
    assert {len(trial.path) > len(words) + 1 for trial in winners} == {most_have_one}
