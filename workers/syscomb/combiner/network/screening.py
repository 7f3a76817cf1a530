"""Sets unsound hypotheses aside, so that the result is what it would be without them.

Loops and the checks come first. Then the rest are compared with each other, with no regard to their weights: the most
trusted engine can break too.
"""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams, word_of
from syscomb.combiner.network.screening_codes import (
    CHATTERS,
    COPIES,
    FAILED_CHECK,
    HEARD,
    LOOPS,
    TOO_LONG,
    TOO_SHORT,
    UNLIKE,
)
from syscomb.combiner.network.tables import MAX_HYPS, Hypotheses, HypothesisState, Segments, hyps_of
from syscomb.combiner.network.weights import LEAST_WEIGHT
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.text.scanner import CAPITAL, CONTENT, INITIAL, NO_GAP, PLAIN_GAP, STOP, WORD, Scanned, Tokens

_LOOP_TOKENS = 8  # in a row that only repeat earlier word pairs, beyond what the other engines have
_LONG, _SHORT, _UNFINISHED = 2.0, 0.62, 0.85  # lengths relative to the median
_FOREIGN, _FAMILIAR = 0.4, 0.7  # shares of words that another engine has too
_ALONE_BY_CHANCE, _FEW_BY_CHANCE = 5, 12  # tokens; shorter sound texts can share no word, or few
_LEAD_IN_TOKENS, _REMARK_TOKENS = 2, 4  # the least that chatter has, before a colon and as a sentence
_LONGEST_REMARK = 40
_REMAINDER = 0.7  # of the median length is left without a remark, and half of the remark is over that length
_COLONS = (ord(":"), ord("："))

# A hypothesis's traits, as columns.
_LENGTH, _KNOWN, _LOOP, _STOPS, _BREAKS, _COPIES, _SENTENCES = range(7)
_TRAITS = 7


class _Screen(NamedTuple):
    traits: Array  # [hypotheses, _TRAITS]
    usual: Array  # [_TRAITS] the medians
    others: Array  # [hypotheses] the hypotheses of other engines
    sorting: Array  # [hypotheses]
    weights: Array  # [engines, ORDERS]


def screen_hypotheses(segments: Segments, hyps: Hypotheses, scanned: Scanned, ngrams: Ngrams, weights: Array) -> None:
    """Set each segment's `voters`, and each hypothesis's `screening`."""
    scratch = np.empty((MAX_HYPS, _TRAITS)), np.empty(_TRAITS), np.empty(MAX_HYPS, np.int64), np.empty(MAX_HYPS)
    _screen(segments, hyps, scanned, ngrams, _Screen(*scratch, weights))


@in_place_kernel
def _screen(segments: Segments, batch_hyps: Hypotheses, scanned: Scanned, ngrams: Ngrams, screen: _Screen) -> None:
    traits, usual, others, sorting, weights = screen
    for segment in segments:
        hyps = hyps_of(segment, batch_hyps)
        source = scanned.tokens[segment.first_source_token : segment.end_source_token]
        for index in range(len(hyps)):
            others[index] = 0
            for other in range(len(hyps)):
                others[index] |= as_int(hyps[other].bit != hyps[index].bit) << other
            _measure(hyps[index], others[index], scanned, source, ngrams, traits[index])
        usual_loop = _median(hyps, traits, _LOOP, sorting)
        for index in range(len(hyps)):
            hyps[index].screening = LOOPS if traits[index, _LOOP] > 1.5 * usual_loop + _LOOP_TOKENS else HEARD
        usual_faults, engines = _apply_checks(hyps, weights)
        for trait in range(_TRAITS):
            usual[trait] = _median(hyps, traits, trait, sorting)
        # What a hypothesis has in common with the source is no fault, however few share it.
        usual[_SENTENCES] = max(usual[_SENTENCES], _count_sentences(source))
        may_end_open = len(source) > 1 and source[-2].flags & WORD != 0

        best_suits = voters_suit = heard = 0
        for index in range(len(hyps)):
            hyp, found = hyps[index], traits[index]
            if hyp.screening == FAILED_CHECK:
                continue
            # A hypothesis that is sounder than most is not to blame for being unlike them.
            if hyp.screening == HEARD and hyp.likely == usual_faults:
                if found[_COPIES] > 0 and usual[_COPIES] < 1:
                    hyp.screening = COPIES
                elif engines >= 3:
                    hyp.screening = _as_outlier(found, usual, may_end_open)
                    if hyp.screening == HEARD and _chatters(hyp, others[index], (found, usual), scanned, ngrams):
                        hyp.screening = CHATTERS
            best_suits = max(best_suits, hyp.suits)
            if hyp.screening == HEARD:
                heard, voters_suit = heard + 1, max(voters_suit, hyp.suits)
        # A hypothesis that passes the checks and alone meets the request's constraints is needed, however odd it looks.
        segment.voters = 0
        for index in range(len(hyps)):
            hyp = hyps[index]
            if hyp.screening != FAILED_CHECK and (not heard or voters_suit < hyp.suits == best_suits):
                hyp.screening = HEARD
            segment.voters |= as_int(hyp.screening == HEARD) << index


@inner_kernel
def _apply_checks(hyps: Hypotheses, weights: Array) -> tuple[int, int]:
    """Keep the hypotheses with the fewest certain faults, and with no more likely ones than half of their weight has.

    Return that number of likely faults, and the number of engines that are left.
    """
    fewest, total = 1 << 30, 0.0
    for hyp in hyps:
        fewest = min(fewest, hyp.certain) if hyp.screening == HEARD else fewest
    for hyp in hyps:
        hyp.screening = FAILED_CHECK if hyp.certain > fewest else hyp.screening
        total += (hyp.screening == HEARD) * hyp.prior * max(weights[hyp.engine, 0], LEAST_WEIGHT)
    allowed, within = -1, -1.0
    while within < total / 2 - 1e-9:
        allowed, within = allowed + 1, 0.0
        for hyp in hyps:
            if hyp.screening == HEARD and hyp.likely <= allowed:
                within += hyp.prior * max(weights[hyp.engine, 0], LEAST_WEIGHT)
    engines = 0
    for hyp in hyps:
        hyp.screening = FAILED_CHECK if hyp.likely > allowed and hyp.screening == HEARD else hyp.screening
        engines += hyp.screening == HEARD and hyp.rank == 0
    return allowed, engines


@inner_kernel
def _measure(
    hyp: HypothesisState, others: int, scanned: Scanned, source: Tokens, ngrams: Ngrams, traits: Array
) -> None:
    tokens, entries, entry_at = scanned.tokens, ngrams.entries, ngrams.entry_at
    words = known = repeated = loop = breaks = 0
    copies = len(source) == hyp.end - hyp.first
    for token in range(hyp.first, hyp.end - 1):
        if tokens[token].flags & WORD:
            words += 1
            known += entries[word_of(ngrams, token)].hyps & others != 0
        if token > hyp.first and NO_GAP != tokens[token].gap != PLAIN_GAP:
            for at in range(tokens[token - 1].end, tokens[token].start):
                breaks += scanned.codes[at] == 10
        repeated = repeated + 1 if entries[entry_at[token, 1]].first != entry_at[token, 1] else 0
        loop = max(loop, repeated)
        copies = copies and tokens[token].key == source[token - hyp.first].key
    traits[_LENGTH] = hyp.end - hyp.first - 1
    traits[_KNOWN] = known / words if words else 1.0
    traits[_LOOP] = loop
    traits[_STOPS] = tokens[hyp.end - 2].flags & WORD == 0
    traits[_BREAKS] = breaks
    traits[_COPIES] = copies and words >= 3
    traits[_SENTENCES] = _count_sentences(tokens[hyp.first : hyp.end])


@inner_kernel
def _count_sentences(tokens: Tokens) -> int:
    count = 0
    for token in tokens:
        count += token.flags & (WORD | INITIAL) == WORD | INITIAL
    return count


@inner_kernel
def _median(hyps: Hypotheses, traits: Array, trait: int, values: Array) -> float:
    """Over the engines' first hypotheses, of those that are still heard."""
    count = 0
    for index in range(len(hyps)):
        if hyps[index].rank == 0 and hyps[index].screening == HEARD:
            place = count
            while place and values[place - 1] > traits[index, trait]:
                values[place] = values[place - 1]
                place -= 1
            values[place] = traits[index, trait]
            count += 1
    return (values[count // 2] + values[(count - 1) // 2]) / 2 if count else 0.0


@inner_kernel
def _as_outlier(found: Array, usual: Array, may_end_open: bool) -> int:
    length, usual_length = found[_LENGTH], usual[_LENGTH]
    if length > _LONG * usual_length + 3:
        return TOO_LONG
    is_unfinished = found[_STOPS] < usual[_STOPS] and not may_end_open
    if length < usual_length * (_UNFINISHED if is_unfinished else _SHORT) and length + 3 <= usual_length:
        return TOO_SHORT
    telling_length = _FEW_BY_CHANCE if found[_KNOWN] else _ALONE_BY_CHANCE
    if length >= telling_length and found[_KNOWN] < _FOREIGN * usual[_KNOWN] and usual[_KNOWN] > _FAMILIAR:
        return UNLIKE
    adds_lines = found[_BREAKS] > 0 and usual[_BREAKS] == 0 and length >= usual_length + _LEAD_IN_TOKENS
    return CHATTERS if adds_lines else HEARD


@inner_kernel
def _chatters(hyp: HypothesisState, others: int, traits: tuple[Array, Array], scanned: Scanned, ngrams: Ngrams) -> bool:
    """Whether it opens or closes with a remark: an added lead-in or sentence, whose word pairs the others lack.

    traits: the hypothesis's, and the usual ones.
    """
    found, usual = traits
    spare = min(found[_LENGTH] - _REMAINDER * usual[_LENGTH], 2 * (found[_LENGTH] - usual[_LENGTH]))
    tokens, entries, entry_at = scanned.tokens, ngrams.entries, ngrams.entry_at
    for step in (1, -1):
        edge = hyp.first if step > 0 else hyp.end - 2
        echoed = known = 0
        for size in range(1, min(int(spare), hyp.end - hyp.first - 2, _LONGEST_REMARK) + 1):
            token = edge + step * (size - 1)
            echoed += entries[entry_at[token, 1]].hyps & others != 0
            before = token if step > 0 else token - 1  # the remark would part from the rest after this token
            if step > 0 and scanned.codes[tokens[before].start] in _COLONS:
                apart = size >= _LEAD_IN_TOKENS and 2 * known < size
                apart = apart and not entries[entry_at[token + 1, 1]].hyps & others
            elif tokens[before + 1].flags & INITIAL and tokens[before].flags & (STOP | WORD):
                apart = size >= _REMARK_TOKENS and found[_SENTENCES] > usual[_SENTENCES]
            else:  # a whole sentence, tacked on to a text that has no stop
                apart = size > _REMARK_TOKENS and step < 0 and usual[_STOPS] < 1 and tokens[token].flags & CAPITAL != 0
                apart = apart and tokens[edge].flags & STOP != 0 and echoed == 0 and known <= 1
            if apart and 5 * echoed <= size:
                return True
            known += tokens[token].flags & CONTENT != 0 and entries[word_of(ngrams, token)].hyps & others != 0
            if echoed > _LONGEST_REMARK // 5:
                break
    return False
