"""One wording for a name or a phrase that recurs in the source.

There is no alignment with the source. A target word passes for a source word's translation if the engines offer it in
much the same segments of the document, at much the same place in them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from syscomb.combiner.documents.alternatives import Alternatives
from syscomb.core.records import Candidate
from syscomb.text.keywords import keywords, names
from syscomb.text.languages import Language

_LEAST_OVERLAP = 0.75  # Dice's coefficient of the two words' segments
_RUNNER_UP = 0.8  # of the best translation's overlap
_FARTHEST = 0.3  # of a segment's length, beyond two words

# What it is worth that all of a term's other segments agree. Short words are seldom terms, and good prose varies them.
_NAME, _TERM, _SHORT_WORD = 1.5, 1.0, 0.3
_SHORT = 5  # letters of a stem
_COST_OF_DOUBT = 0.55  # for each word's worth of confidence that is lost
_ROUNDS = 2

Places = dict[str, float]  # by keyword, where it first stands: 0 is the start of the text, and 1 its end


class _RecurringTerm(NamedTuple):
    weight: float  # for each other segment that agrees
    translations: set[str]
    usage: Counter[str]  # by translation, the term's segments whose choice has it


def settle_wording(alternatives: Sequence[Alternatives], source: Language | None, target: Language | None) -> None:
    """Each segment in turn takes the path that agrees best with the others' choices, for what it costs."""
    texts = [each.document_context.source or "" for each in alternatives]
    sources = [keywords(text, source) for text in texts]
    words = [[keywords(path.text, target) for path in each.paths] for each in alternatives]
    terms = dict(_recurring_terms(sources, words, {name for text in texts for name in names(text, source)}))
    here = [[terms[word] for word in own if word in terms] for own in sources]
    chosen = [0] * len(alternatives)

    def best(at: int) -> tuple[float, int]:
        return _best_path(alternatives[at].paths, words[at], chosen[at], here[at])

    for _ in range(_ROUNDS):
        # Of two that disagree, the one that has less to lose should give way, so the clearest gains go first.
        for _, at in sorted((-gain, at) for at in range(len(alternatives)) if (gain := best(at)[0]) > 0):
            before, chosen[at] = chosen[at], best(at)[1]
            for term in here[at]:
                term.usage.subtract(term.translations & words[at][before].keys())
                term.usage.update(term.translations & words[at][chosen[at]].keys())
    for each, number in zip(alternatives, chosen, strict=True):
        each.paths.insert(0, each.paths.pop(number))


def _best_path(
    paths: Sequence[Candidate], words: Sequence[Places], present: int, terms: Sequence[_RecurringTerm]
) -> tuple[float, int]:
    """How much better it is than the present one, and its number."""

    def agreement(term: _RecurringTerm, own: Places) -> float:
        others = (term.usage[word] - (word in words[present]) for word in term.translations if word in own)
        return term.weight * max(others, default=0)

    def worth(number: int) -> float:
        own = words[number]
        if words[0].keys() <= own.keys():  # it adds words, and rewords nothing
            return 0
        changed = own.keys() ^ words[0].keys()
        gain = sum(
            agreement(term, own) - agreement(term, words[0])
            for term in terms
            if not changed.isdisjoint(term.translations)
        )
        doubt = max(0, paths[0].confidence - paths[number].confidence) * paths[0].length
        return gain - _COST_OF_DOUBT * doubt

    if not terms or len(paths) == 1:
        return 0, present
    worths = list(map(worth, range(len(paths))))
    return max(worths) - worths[present], worths.index(max(worths))


def _recurring_terms(
    sources: Sequence[Places], words: Sequence[Sequence[Places]], proper: set[str]
) -> Iterator[tuple[str, _RecurringTerm]]:
    segments = defaultdict(list)
    for at, own in enumerate(sources):
        for word in own:
            segments[word].append(at)
    pairs = Counter(pair for own in sources for pair in pairwise(own))
    in_phrases = {word for pair, count in pairs.items() if count > 1 for word in pair}
    offered = [{word: place for own in reversed(paths) for word, place in own.items()} for paths in words]
    spread = Counter(word for own in offered for word in own)
    offered = [{word: place for word, place in own.items() if spread[word] > 1} for own in offered]
    for term, where in segments.items():
        near = Counter[str]()
        for at in where if len(where) > 1 else ():
            reach, place = _FARTHEST + 2 / len(sources[at]), sources[at][term]
            near.update([word for word, own in offered[at].items() if abs(own - place) <= reach])
        overlap = {word: 2 * count / (len(where) + spread[word]) for word, count in near.items() if count > 1}
        least = max(_LEAST_OVERLAP, _RUNNER_UP * max(overlap.values(), default=0))
        if translations := {word for word, own in overlap.items() if own >= least}:
            is_short = len(term) <= _SHORT and term.isascii() and term not in in_phrases
            weight = _NAME if term in proper else _SHORT_WORD if is_short else _TERM
            usage = Counter(word for at in where for word in translations if word in words[at][0])
            yield term, _RecurringTerm(weight / (len(where) - 1), translations, usage)
