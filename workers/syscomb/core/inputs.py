"""Checks what a caller gives as a segment, whichever way it comes in."""

from itertools import chain
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.records import Hypothesis, Output, Segment


def parse_output(engine: str, output: Any) -> Output:
    """Text, None for no answer, a hypothesis with a score, or a list of texts and such hypotheses."""
    if isinstance(output, str) or output is None:
        return output or ""
    items: Any = output if isinstance(output, list | tuple) and not isinstance(output, Hypothesis) else [output]
    hypotheses = []
    for item in items:
        match item:
            case str():
                hypotheses.append(Hypothesis(item))
            case [str(text), int() | float() | None as score]:
                hypotheses.append(Hypothesis(text, _score(engine, score)))
            case {"text": str(text)} if isinstance(item.get("score"), int | float | None):
                hypotheses.append(Hypothesis(text, _score(engine, item.get("score"))))
            case _:
                raise SyscombError(
                    f'the output of {engine!r} is not text, {{"text": ..., "score": ...}} or a list of those'
                )
    return hypotheses


def _score(engine: str, score: float | None) -> float | None:
    if isinstance(score, int) and not -(2**63) <= score < 2**64:  # what a message can hold as a whole number
        try:
            return float(score)
        except OverflowError:
            raise SyscombError(f"a score of {engine!r} is too large for a number; keep scores under 1e308") from None
    return score


def texts_of(output: Any) -> list[str]:
    """Of an output as a caller gave it, best first."""
    parsed = parse_output("", output)
    return [parsed] if isinstance(parsed, str) else [each.text for each in parsed]


def check_size(segment: Segment, where: str | None = None) -> int:
    """Return the segment's size in bytes. Refuse one that is over the limit, or that UTF-8 cannot hold."""
    where = where or (f"segment {segment.id!r}" if segment.id else "the segment")
    texts = chain.from_iterable(
        [output] if isinstance(output, str) else (hypothesis.text for hypothesis in output)
        for output in segment.outputs.values()
    )
    try:
        size = len("".join([segment.source or "", *texts]).encode())
        "".join([segment.id or "", *segment.outputs]).encode()
    except UnicodeEncodeError:
        raise SyscombError(f"{where} holds half a surrogate pair, which is no character; mend its escapes") from None
    if size > MAX_SEGMENT_BYTES:
        raise SyscombError(
            f"{where} has {size // 1024} KiB in all, over the limit of {MAX_SEGMENT_BYTES // 1024}; split it"
        )
    return size
