"""Texts with their marked errors, as ways through the network."""

from collections.abc import Sequence
from typing import NamedTuple

from syscomb.combiner.analysis import Aligned
from syscomb.combiner.constraints import unmet
from syscomb.core.records import Segment
from syscomb.core.verdicts import MarkedError, penalty_of

LIKELY_PENALTY = 1.0  # of each check that a text is likely to fail: see benchmarks/quality/README.md


class Draft(NamedTuple):
    text: str
    steps: Sequence[int]  # a token for each of its arcs, END included
    errors: tuple[MarkedError, ...] | None  # None if the judge has not read it

    @property
    def penalty(self) -> float:
        return penalty_of(self.errors or ())


class Whole(NamedTuple):
    """An eligible hypothesis."""

    draft: Draft
    hyp: int  # within its segment
    ends: Sequence[int]  # of its tokens, in its text


def ranked_hypotheses(aligned: Aligned, number: int, segment: Segment) -> list[Whole]:
    """The segment's distinct eligible texts, the favourite first. Merit, of weights and agreement, breaks ties."""
    state, verdict = aligned.segments[number], segment.verdict
    assert verdict
    ranked = []
    for index, hyp in enumerate(aligned.hyps[state["first_hyp"] : state["end_hyp"]]):
        if int(state["eligible"]) >> index & 1:
            text, steps = aligned.batch.texts[hyp["text"]], range(hyp["first"], hyp["end"])
            is_read = text in verdict.errors
            penalty = (verdict.penalty(text) if is_read else 0.0) + LIKELY_PENALTY * hyp["likely"]
            rank = len(unmet(text, segment.options)), not is_read, penalty, hyp["cosmetic"], -hyp["merit"], index
            ends = aligned.scanned.tokens["end"][steps.start : steps.stop] - aligned.scanned.text_starts[hyp["text"]]
            errors = within(text, verdict.errors[text]) if is_read else None
            ranked.append((rank, Whole(Draft(text, steps, errors), index, ends.tolist())))
    distinct: dict[str, Whole] = {}
    for _, whole in sorted(ranked, key=lambda pair: pair[0]):
        distinct.setdefault(whole.draft.text, whole)
    return list(distinct.values())


def within(text: str, errors: Sequence[MarkedError]) -> tuple[MarkedError, ...]:
    """A span that the text does not have says no more of its place than an omission's does."""
    return tuple(
        error if 0 <= error.span[0] < error.span[1] <= len(text) else error._replace(span=(0, 0)) for error in errors
    )


def marked_words(text: str, error: MarkedError) -> str:
    return text[slice(*error.span)]


def adds_no_error(draft: Draft, chosen: Draft) -> bool:
    """Whether it may stand in for the chosen text. Two omissions cannot be told to be the same one."""
    if draft.errors is None or chosen.errors is None:
        return draft.errors is not None or chosen.errors is None
    known = {(marked_words(chosen.text, error), error.severity) for error in chosen.errors if error.span[1]}
    is_known = all((marked_words(draft.text, error), error.severity) in known for error in draft.errors)
    return is_known and draft.penalty <= chosen.penalty
