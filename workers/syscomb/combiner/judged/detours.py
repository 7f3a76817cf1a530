"""The ways round the favourite's errors: stretches of another text between two of the network's splice points."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from syscomb.combiner.analysis import Aligned
from syscomb.combiner.judged.drafts import Draft, Whole, marked_words
from syscomb.core.verdicts import MarkedError, penalty_of

Span = tuple[int, int]


class Stretch(NamedTuple):
    """Some tokens of a hypothesis, with the space before the first."""

    whole: Whole
    first: int  # among its tokens
    end: int

    @property
    def span(self) -> Span:
        return self.whole.ends[self.first - 1] if self.first else 0, self.whole.ends[self.end - 1]

    @property
    def text(self) -> str:
        return self.whole.draft.text[slice(*self.span)]

    def errors(self) -> list[MarkedError]:
        """Those that touch it. An omission has no place, so any stretch may hold it."""
        start, end = self.span
        errors = self.whole.draft.errors or ()
        return [each for each in errors if not each.span[1] or (each.span[0] < end and start < each.span[1])]


class Detour(NamedTuple):
    left: Stretch  # of the favourite
    taken: Stretch
    avoided: Sequence[MarkedError]  # of the favourite

    @property
    def gain(self) -> float:
        return penalty_of(self.avoided) - penalty_of(self.taken.errors())


def find_detours(aligned: Aligned, favourite: Whole, other: Whole) -> Iterator[Detour]:
    """Each shortest one, and for each of the favourite's errors the shortest that passes all of it."""
    leaving = _splice_points(aligned, favourite, other)
    returning = sorted((own, its) for its, own in _splice_points(aligned, other, favourite))
    exits, returns = [(0, 0), *leaving], [*returning, (len(favourite.ends), len(other.ends))]
    wanted = [(own, own + 1) for own, _ in exits]  # tokens to pass
    for error in favourite.draft.errors or ():
        if error.span[1]:
            wanted.append((bisect_right(favourite.ends, error.span[0]), bisect_left(favourite.ends, error.span[1]) + 1))
    pairs = {
        (exits[bisect_left(exits, (first + 1,)) - 1], returns[bisect_left(returns, (end,))]) for first, end in wanted
    }
    for (own_first, its_first), (own_end, its_end) in sorted(pairs):
        left, taken = Stretch(favourite, own_first, own_end), Stretch(other, its_first, its_end)
        if its_first < its_end and left.text != taken.text:
            yield Detour(left, taken, [error for error in left.errors() if _is_avoided(error, left, taken)])


def _splice_points(aligned: Aligned, one: Whole, other: Whole) -> list[tuple[int, int]]:
    """Where the text may pass from one to the other, as the number of tokens that each has written by then."""
    arc_of, splices = aligned.network.arc_of, aligned.constraints.splices
    place_of = {int(arc_of[token]): place for place, token in enumerate(other.draft.steps, 1)}
    return [
        (place, place_of[int(arc_of[token])])
        for place, token in enumerate(one.draft.steps[:-1], 1)
        if int(splices[token]) >> other.hyp & 1
    ]


def _is_avoided(error: MarkedError, left: Stretch, taken: Stretch) -> bool:
    """The judge does not always mark the same words in every text that has them."""
    words = marked_words(left.whole.draft.text, error)
    is_inside = left.span[0] <= error.span[0] and error.span[1] <= left.span[1]
    return bool(words) and is_inside and taken.text.count(words) < left.text.count(words)


def overlap(one: Detour, other: Detour) -> bool:
    return one.left.first < other.left.end and other.left.first < one.left.end


def follow(favourite: Whole, detours: Sequence[Detour]) -> Draft:
    """The favourite with these detours, and with the errors that remain at their new places."""
    ordered = sorted(detours, key=lambda detour: detour.left.first)
    cuts = [0, *(cut for detour in ordered for cut in (detour.left.first, detour.left.end)), len(favourite.ends)]
    text, steps, errors, seen = "", list[int](), list[MarkedError](), set[tuple[int, MarkedError]]()
    for number, (first, end) in enumerate(pairwise(cuts)):
        if first == end:
            continue
        stretch = ordered[number // 2].taken if number % 2 else Stretch(favourite, first, end)
        own = stretch.errors()
        errors += [_moved(error, stretch, len(text)) for error in own if (stretch.whole.hyp, error) not in seen]
        seen.update((stretch.whole.hyp, error) for error in own)
        if number % 2:
            left, _, avoided = ordered[number // 2]
            for error in left.errors():
                if error not in avoided and (favourite.hyp, error) not in seen:
                    seen.add((favourite.hyp, error))
                    kept = _kept(error, left, stretch, len(text))
                    errors += [kept] * (not kept.span[1] or all(kept[:2] != each[:2] for each in errors))
        text += stretch.text
        steps += stretch.whole.draft.steps[stretch.first : stretch.end]
    return Draft(text, steps, tuple(sorted(errors)))


def _moved(error: MarkedError, stretch: Stretch, to: int) -> MarkedError:
    (start, end), (first, last) = error.span, stretch.span
    return error._replace(span=(max(start, first) - first + to, min(end, last) - first + to)) if end else error


def _kept(error: MarkedError, left: Stretch, taken: Stretch, to: int) -> MarkedError:
    """An error of the favourite that the detour has too, or passes only a part of."""
    words = marked_words(left.whole.draft.text, error)
    if not words:
        return error
    at = taken.text.find(words)
    return error._replace(span=(to + at, to + at + len(words)) if at >= 0 else (to, to + len(taken.text)))
