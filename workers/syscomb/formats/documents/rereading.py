"""Parses a result again: to compare its structure with the source's, and to record its blocks for the lock."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from syscomb.formats.documents.blocks import TAG, Block, Code, code_names, number_of, plain
from syscomb.formats.documents.records import Record, content_digest, sketch

if TYPE_CHECKING:
    from syscomb.formats.documents.document import DocumentFile


def found_again(spans: Mapping[Block, tuple[int, int]], blocks: Sequence[Block]) -> dict[Block, Block]:
    """By the source's block, the result's that lies in its span, if just one does."""
    starts, found = [block.start for block in blocks], {}
    for own, (start, end) in spans.items():
        inside = blocks[bisect_left(starts, start, 1) : bisect_left(starts, end)]
        if len(inside) == 1 and inside[0].end <= end:
            found[own] = inside[0]
    return found


def says(text: str, codes: Mapping[int, Code]) -> tuple[str, tuple[str, ...]]:
    """What must be the same after writing and reading: the characters, and the kinds of markup."""
    kinds = {codes[number_of(tag)].kind for tag in TAG.finditer(text)}
    return "".join(plain(text).split()), tuple(sorted(kinds - {"run", "mark"}))


def records_of(
    source: "DocumentFile", blocks: Sequence[Block], found: Mapping[Block, Block], is_persons: Callable[[Block], bool]
) -> Iterator[Record]:
    sources = {theirs: own for own, theirs in found.items()}
    sources |= {blocks[0]: source.blocks[0], blocks[-1]: source.blocks[-1]}
    gaps = dict(zip(source.blocks, source.gap_digests, strict=True))
    for block in blocks:
        own = sources.get(block)
        written = block.kind, content_digest(block), sketch(block), "person" * (not own or is_persons(own))
        if own:
            yield Record(*written, own.id, own.kind, sketch(own), gaps[own], ",".join(code_names(own)))
        else:
            yield Record(*written)
