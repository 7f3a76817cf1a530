"""Joins a document's blocks. Between them stands the source's markup or, where that is unchanged, the target's."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from syscomb.formats.documents.blocks import Block

if TYPE_CHECKING:
    from syscomb.formats.documents.document import DocumentFile


class Spliced(NamedTuple):
    text: str
    spans: dict[Block, tuple[int, int]]  # of the source's blocks in the text
    drops_layout: bool  # whether the target had something of its own between blocks that is not in the text


class Insertion(NamedTuple):
    at: int  # in the source's text
    text: str


def splice(source: "DocumentFile", target: "DocumentFile | None", write: Callable[[Block, bool], str]) -> Spliced:
    """`write` gives a block's text, and is told whether it follows the target's markup."""
    gaps = _kept_gaps(source, target) if target and source.portable else {}
    insertions = sorted(_insertions(source, target, gaps), key=lambda each: each.at)[::-1] if target else []
    parts, spans, length = [], {}, 0
    for before, block in pairwise(source.blocks):
        gap, done = "", before.end
        while insertions and insertions[-1].at <= block.start:
            at, text = insertions.pop()
            gap, done = gap + source.text[done:at] + text, max(at, done)
        if target and block in gaps:
            gap = target.text[gaps[block][0].end : gaps[block][1].start] + gap[done - before.end :] * bool(gap)
        else:
            gap += source.text[done : block.start]
        parts += [gap, write(block, block in gaps)]
        spans[block] = length + len(gap), (length := length + len(gap) + len(parts[-1]))
    return Spliced("".join(parts), spans, bool(target and _drops_layout(target, gaps)))


Gaps = dict[Block, tuple[Block, Block]]  # by the source's block that follows, the target's blocks on either side


def _kept_gaps(source: "DocumentFile", target: "DocumentFile") -> Gaps:
    """With them come the blocks that a person added there."""
    pairing = target.pairing
    following = dict(pairwise(block for block in target.blocks if block not in pairing.added))
    gaps = {}
    for before, block in pairwise(source.blocks):
        first, second = pairing.partners.get(before), pairing.partners.get(block)
        if first and second and following.get(first) is second and block in pairing.same_gap:
            gaps[block] = first, second
    if len(gaps) == len(source.blocks) - 1:
        return gaps
    own = {block: source.text[before.end : block.start] for before, block in pairwise(source.blocks)}
    return {
        block: (first, second)
        for block, (first, second) in gaps.items()
        if source.nests_alike(own[block], target.text[first.end : second.start])
    }


def _insertions(source: "DocumentFile", target: "DocumentFile", gaps: Gaps) -> Iterator[Insertion]:
    """The other added blocks follow what they followed, or the nearest block before that which is still there."""
    sources = {theirs: own for own, theirs in target.pairing.partners.items()}
    copied = {first for first, _ in gaps.values()}
    firsts = {block.part: block for block in reversed(source.blocks[1:-1])}
    hosts: dict[str, Block] = {}
    leader = target.blocks[0]
    for before, block in pairwise(target.blocks[:-1]):
        if block not in target.pairing.added:
            leader = block
            hosts |= {block.part: sources[block]} if block in sources else {}
        elif leader not in copied:
            if host := hosts.get(block.part):
                yield Insertion(host.outer[1], source.added_after(host, target, before, block))
            else:
                first = firsts.get(block.part) or firsts.get("") or source.blocks[-1]
                yield Insertion(first.outer[0], source.added_first(target, block))


def _drops_layout(target: "DocumentFile", gaps: Gaps) -> bool:
    copied, records = {second for _, second in gaps.values()}, target.pairing.records
    return any(
        block not in copied and (block not in records or records[block].gap != gap)
        for block, gap in zip(target.blocks, target.gap_digests, strict=True)
        if block not in target.pairing.added and block is not target.blocks[0]
    )
