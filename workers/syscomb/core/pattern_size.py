"""How much work a user's pattern is to compile, which nothing can interrupt once it has begun."""

import re
from functools import lru_cache

# An escape, a set, a repeat with its least count, or any one character.
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\]){0,2000}+\]|\{\s*(\d{1,12})[\d\s,]{0,24}\}|.", re.DOTALL)
_FULL_CASE_FOLDING = re.compile(r"\(\?\w{0,12}(?:f|V1)")
_FOLDING_COST = 8


@lru_cache(maxsize=2048)
def written_out_length(pattern: str) -> int:
    """Its characters, with what `{n}` repeats counted n times, since the compiler makes that many copies."""
    groups, last = [0], 0  # the length so far of each open group, and that of the last piece
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(2)
        elif piece[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif piece[1]:
            groups[-1] += last * max(0, int(piece[1]) - 1)
            last = min(last * max(1, int(piece[1])), 2**40)
        elif not piece[0].isspace():
            groups[-1] += (last := len(piece[0]))
    return max(len(pattern), sum(groups)) * (_FOLDING_COST if _FULL_CASE_FOLDING.search(pattern) else 1)
