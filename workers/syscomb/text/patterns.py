"""A user's protected patterns, and the share of time that they get."""

import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import regex

from syscomb.core.errors import SyscombError

_SEGMENT_SECONDS = 0.25  # of CPU; patterns that do not backtrack need a fraction of it within limits.MAX_PATTERN_WORK
_CHARACTERS_PER_CALL = 50  # a search costs this much more than its text


def compile_pattern(pattern: str) -> Any:
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise SyscombError(f"the protected pattern {pattern!r} is no regular expression ({error}); mend it") from None


@lru_cache(maxsize=32)
def _compile_all(patterns: tuple[str, ...]) -> list[Any]:
    return list(map(compile_pattern, patterns))


class Patterns(tuple[str, ...]):
    """Those of one segment. All of its texts draw on one allowance of time."""

    _seconds_left = _SEGMENT_SECONDS

    def work(self, texts: Sequence[str]) -> int:
        return len(self) * sum(len(text) + _CHARACTERS_PER_CALL for text in texts)

    def matches(self, text: str) -> Iterator[Any]:
        for compiled in _compile_all(self):
            start = time.thread_time()
            try:
                yield from compiled.finditer(text, timeout=max(self._seconds_left, 1e-6), concurrent=True)
            except TimeoutError:
                self._seconds_left = 0
            self._seconds_left -= time.thread_time() - start
            if self._seconds_left <= 0:
                raise SyscombError(
                    f"the protected patterns took too long, at {compiled.pattern!r}; simplify what backtracks"
                )
