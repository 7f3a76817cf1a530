"""The text has content wherever most of the weight has, however they word it.

Votes on words miss this: two engines that say one thing in two ways lose to one that says nothing. So each voter is
matched with the text, and votes on whether there is content between the words that they share.

Two wordings may also stand in two places, as in "gran bolsa" and "bolsa grande". Counted by place, their votes would be
split. So voters that differ from the text in nothing else vote together across the sentence.

Two engines may differ in nothing but one word, while the rest put the whole phrase otherwise. One of the two is wrong,
and the vote cannot tell which. Then both fall short, so that the phrase is taken from the rest.
"""

from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.network.tables import Hypotheses, HypothesisState, total_share
from syscomb.combiner.rules.vote.matching import index_places, match_hyp
from syscomb.combiner.rules.vote.voted import AVOID, MAJORITY, SEEK, Place, VotedText
from syscomb.jit import inner_kernel
from syscomb.jit.tables import Table
from syscomb.text.scanner import CONTENT, STOP, UNSPACED

# For each content word. One is plainly lost if a twin has it.
_PLAINLY_LOST, _DISPUTED, _LIKELY_LOST = 4, 3, 1
# A voter shows that content is lacking only if it has nearly all of the sentence's, so that it is not said elsewhere.
_NEAR_TWIN = 1  # content words


@inner_kernel
def lacking_content(voted: VotedText) -> int:
    hyps, tokens, scratch = voted.hyps, voted.tokens, voted.scratch
    places, sentence = scratch.places[: len(voted.steps)], 0
    near = lacks_one = lacks_two = lacks_more = 0  # voters, by how many of a sentence's content words they lack
    for index in range(len(places)):
        place, token = places[index], tokens[voted.steps[index]]
        place.key, place.stem, place.is_content = token.key, token.stem, token.flags & CONTENT != 0
        place.with_more = place.with_other = place.with_nothing = place.twins_with_more = place.lost = 0
        place.with_word = place.with_moved = place.fuller_twins = place.twins_without = 0
        place.sentence = sentence
        lacking = ~voted.ngrams.entries[word_of(voted.ngrams, voted.steps[index])].hyps if place.is_content else 0
        lacks_one, lacks_two, lacks_more = (
            lacks_one | lacking,
            lacks_two | lacks_one & lacking,
            lacks_more | lacks_two & lacking,
        )
        if index == len(places) - 1 or (token.flags & STOP and index + 2 < len(places)):
            near, sentence, lacks_one, lacks_two, lacks_more = near | ~lacks_more, index + 1, 0, 0, 0

    # Only a voter that is near the text can raise a doubt, and most texts have none. The rest are asked only then.
    index_places(places, scratch.first_alike)
    doubted = False
    for asked in near, ~near:
        for index in range(len(hyps)):
            if (voted.segment.voters & asked) >> index & 1:
                match_hyp(voted, hyps[index], places)
                doubted |= _cast_votes(voted, hyps[index], 1 << index, places)
        if not doubted:
            return 0

    short = 0
    for index in range(len(places)):
        place = places[index]
        if place.lost:
            having = place.with_more | (places[place.sentence].fuller_twins if place.twins_with_more else 0)
            if _no_fewer(hyps, place.twins_with_more, place.with_nothing):
                having |= place.with_other
            if total_share(hyps, having & voted.segment.voters, 0) > MAJORITY:
                short += place.lost * (_PLAINLY_LOST if place.twins_with_more else _LIKELY_LOST)
                for other in range(place.witness, place.witness_end):
                    if tokens[other].flags & CONTENT:
                        scratch.by_word[word_of(voted.ngrams, other)] = SEEK
        if place.is_content and _no_fewer(hyps, place.twins_without, place.with_word):
            if total_share(hyps, place.with_word | place.with_moved, 0) < 1 - MAJORITY:
                short += _DISPUTED
                scratch.by_word[word_of(voted.ngrams, voted.steps[index])] = AVOID
    return short


@inner_kernel
def _no_fewer(hyps: Hypotheses, these: int, those: int) -> bool:
    return these != 0 and total_share(hyps, these, 0) + 1e-6 >= total_share(hyps, those, 0)


@inner_kernel
def _cast_votes(voted: VotedText, hyp: HypothesisState, voter: int, places: Table[Place]) -> bool:
    """What the hypothesis has between two matches stands, in the text, after the left one and before the right one.

    Return whether the hypothesis raises a doubt.
    """
    doubts = False
    tokens, left, start, extra, backers = voted.tokens, -1, hyp.first, 0, 0
    for token in range(hyp.first, hyp.end):
        right = voted.scratch.matches[token - hyp.first]
        if right < 0:
            if tokens[token].flags & CONTENT:
                word = word_of(voted.ngrams, token)
                extra += 1
                backers |= 0 if voted.scratch.counts[word] else voted.ngrams.entries[word].hyps
            continue
        place, after, before = places[right], left + 1, right
        sentence = places[place.sentence]
        place.with_word |= voter
        if right == after and not extra:
            place.with_nothing |= voter
        else:
            while after < len(places) - 1 and not places[after].matched:
                after += 1
            while before and not places[before - 1].matched:
                before -= 1
            says_more = sentence.extra > sentence.spare and after == right
            said = _mark(places, left + 1, after, voter, extra, says_more)
            # One character of a script without spaces is only half a word.
            least = 2 if tokens[start].flags & UNSPACED else 1
            if after != right:
                _mark(places, before, right, voter, extra, says_more)
            elif extra - said >= least and says_more and sentence.spare <= _NEAR_TWIN:
                doubts = True
                if not sentence.spare:
                    place.twins_with_more |= voter
                    sentence.fuller_twins |= voter
                    place.with_more |= backers  # they have one of these words, wherever it stands
                if extra - said > place.lost:
                    place.lost, place.witness, place.witness_end = extra - said, start, token
            elif not extra and not sentence.extra and said >= least:
                doubts = True
                for index in range(before, right):
                    places[index].twins_without |= voter
            elif extra and not said and sentence.extra == sentence.spare == extra:
                _mark_moved(places, place.sentence, voter)
        left, start, extra, backers = right, token + 1, 0, 0
    return doubts


@inner_kernel
def _mark(places: Table[Place], first: int, last: int, voter: int, extra: int, says_more: bool) -> int:
    """The voter has `extra` content words for the text's from `first` to before `last`. Return the text's number."""
    said = 0
    for index in range(first, last):
        said += places[index].is_content
    for index in range(first, min(last + 1, len(places)) if extra else 0):
        places[index].with_more |= voter * (says_more and extra > said)
        places[index].with_other |= voter
    return said


@inner_kernel
def _mark_moved(places: Table[Place], sentence: int, voter: int) -> None:
    """The voter has, in one gap, just as much content as it lacks of the sentence's. Credit it with that."""
    for index in range(sentence, len(places)):
        if places[index].sentence != sentence:
            break
        places[index].with_moved |= voter * (not places[index].matched)
