"""What a judge said of a segment's texts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

Severity = Literal["major", "minor"]

JUDGE = "judge"  # its name beside the engines': in usage, in metrics, and on the words of a repair
PENALTIES = {"major": 5.0, "minor": 1.0}  # as in MQM
BEST_BONUS = 0.5


class MarkedError(NamedTuple):
    """An error that the judge found in a text."""

    span: tuple[int, int]  # start and end in the text's code points; empty for an omission
    severity: Severity
    note: str


class Verdict(NamedTuple):
    """With no `errors` and no `best`, the judge was asked and gave no usable answer."""

    errors: Mapping[str, Sequence[MarkedError]] = {}  # by each text that it read
    best: str | None = None  # the text that it named
    mix: str | None = None  # a word-level mix that it then read and preferred; `errors` has it too
    repair: str | None = None  # a correction that passed the checks and won a blind comparison; likewise

    def penalty(self, text: str) -> float:
        return penalty_of(self.errors[text]) - BEST_BONUS * (text == self.best)


UNJUDGED = Verdict()


def penalty_of(errors: Iterable[MarkedError]) -> float:
    return sum(PENALTIES[error.severity] for error in errors)


def has_major(errors: Iterable[MarkedError]) -> bool:
    return any(error.severity == "major" for error in errors)
