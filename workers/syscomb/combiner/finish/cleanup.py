"""Removes doubled words."""

from collections.abc import Mapping

from syscomb.core.records import DOUBLED_TOKEN, PACKED_TOKEN, Candidate

_FLAGS_AT = 12  # byte offset in a packed token


def drop_doubled(path: Candidate) -> Candidate:
    """The decoder flags the repeats, since only it knows how many engines wrote them."""
    if DOUBLED_TOKEN not in path.tokens[_FLAGS_AT :: PACKED_TOKEN.size]:
        return path
    text, read = "", 0
    tokens: list[bytes] = []
    votes: list[Mapping[str, float]] = []
    for index, (start, end, confidence, flags, engines) in enumerate(PACKED_TOKEN.iter_unpack(path.tokens)):
        if not flags & DOUBLED_TOKEN:
            text += path.text[read:end]
            tokens.append(PACKED_TOKEN.pack(len(text) - (end - start), len(text), confidence, flags, engines))
            votes += path.case_votes[index : index + 1]
        read = end
    return path._replace(text=text + path.text[read:], length=len(tokens), tokens=b"".join(tokens), case_votes=votes)
