"""The bounds on what users' protected patterns may cost."""

import pytest

from syscomb import Options, SyscombError
from syscomb.core.pattern_size import written_out_length


@pytest.mark.parametrize(
    ("pattern", "length"),
    [("abc", 3), ("a{100}", 100), ("a{0,9000}", 9), ("(ab){100}c{50}", 450), (r"\d{4}-[a-f]{10}", 59), ("[{9}]", 5)],
)
def test_counted_repeats_are_written_out(pattern, length):
    assert written_out_length(pattern) == length


@pytest.mark.parametrize(
    "patterns",
    [("(a{1000}){1000}",), ("(?x) (a{999}) {999}",), ("x" * 60_000,), tuple(f"{n}a{{99}}" for n in range(999))],
)
def test_patterns_that_would_take_long_to_compile_are_refused(patterns):
    with pytest.raises(SyscombError, match="limit of 50000"):
        Options(protect=patterns)
