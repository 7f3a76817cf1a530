"""Segments with the verdicts that a judge might have given."""

from collections.abc import Mapping

from syscomb import Options, Result, Segment
from syscomb.combiner.combination import Combination
from syscomb.core.profile import Profile
from syscomb.core.verdicts import MarkedError, Verdict

COMBINATION = Combination(Profile())


def marked(text: str, *errors: str) -> list[MarkedError]:
    """Each error is its words, after "!" if it is major. No words stand for an omission."""
    found = []
    for error in errors:
        words = error.removeprefix("!")
        span = text.index(words), text.index(words) + len(words)
        found.append(MarkedError(span, "minor" if words == error else "major", f"not {words}"))
    return found


def judged(source: str, outputs: Mapping[str, tuple[str, ...] | str], best: str | None = None, **options) -> Segment:
    """By engine, its text and then its errors, or a bare text that the judge did not read. `best` is an engine."""
    texts = {name: own if isinstance(own, str) else own[0] for name, own in outputs.items()}
    errors = {own[0]: marked(*own) for own in outputs.values() if not isinstance(own, str)}
    return Segment(texts, source, None, Options(**options), Verdict(errors, best and texts[best]))


def result_of(segment: Segment, combination: Combination = COMBINATION) -> Result:
    return combination.combine([segment])[0]


def remaining(result: Result) -> list[str]:
    """Its errors, as `marked` takes them."""
    return ["!" * (error.severity == "major") + result.text[slice(*error.span)] for error in result.verdict]
