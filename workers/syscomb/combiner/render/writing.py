"""Writes paths out as text. In word mode, spelling is voted. In the other modes, the text is its engines'."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.tables import WORD_MODE
from syscomb.combiner.render.annotation import PackedToken, annotate
from syscomb.combiner.render.spelling import Speller, next_quote, quote_donor, vote_spelling
from syscomb.combiner.search.found import Found
from syscomb.combiner.view import BatchView, SegmentView, view_of
from syscomb.core.records import Candidate
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.tables import Int32, Record, Table, empty_table, zeroed_table
from syscomb.text import characters
from syscomb.text.scanner import END, NO_GAP, PROTECTED, QUOTE, UNSPACED, WORD, Tokens


class Spelling(Record):
    """How to write a token."""

    form: Int32  # the tokens from which to copy its letters and the space before them
    gap: Int32
    gap_start: Int32  # where the space before this very token starts


class _Page(NamedTuple):
    codes: Array
    packed: Table[PackedToken]
    bounds: Array  # [paths + 1, 2] where each path starts in codes and in packed
    confidence: Array  # [paths]


def write_paths(batch: BatchView, found: Found, speller: Speller, expected: Array) -> list[Candidate]:
    spellings, count = empty_table(Spelling, len(batch.tokens)), len(found.paths)
    size, tokens = _spell(batch, found, speller, spellings)
    page = _Page(
        np.empty(size, np.uint32),
        zeroed_table(PackedToken, tokens),
        np.zeros((count + 1, 2), np.int64),
        np.zeros(count),
    )
    _write_all(batch, found, speller, spellings, expected, page)
    text, packed = characters.decode(page.codes[: page.bounds[-1, 0]]), page.packed.tobytes()
    width = PackedToken.dtype.itemsize
    return [
        Candidate(text[start:end], score, after - first, confidence, packed[first * width : after * width])
        for ((start, first), (end, after)), score, confidence in zip(
            pairwise(page.bounds.tolist()), found.paths["score"].tolist(), page.confidence.tolist(), strict=True
        )
    ]


@in_place_kernel
def _spell(batch: BatchView, found: Found, speller: Speller, spellings: Table[Spelling]) -> tuple[int, int]:
    """Return the most code points that the paths can take, and their number of tokens."""
    tokens, read = batch.tokens, 0
    for token in range(len(tokens)):
        spellings[token].form, spellings[token].gap_start = -1, read
        read = tokens[token].end + (tokens[token].flags & END != 0)
    size = count = 0
    for path in found.paths:
        segment = batch.segments[path.segment]
        for token in found.steps[path.first : path.end]:
            spelling = spellings[token]
            if spelling.form < 0:
                spelling.form = spelling.gap = token
                if segment.mode == WORD_MODE and not segment.constrained:
                    spelling.form, spelling.gap = vote_spelling(
                        token, segment.first_hyp, tokens, batch.network, speller
                    )
            size += tokens[spelling.form].end - tokens[spelling.form].start
            size += tokens[spelling.gap].start - spellings[spelling.gap].gap_start
            size += tokens[token].start - spelling.gap_start  # in case the vote on the gap is overruled
        count += path.end - path.first - 1
    return size, count


@in_place_kernel
def _write_all(
    batch: BatchView, found: Found, speller: Speller, spellings: Table[Spelling], expected: Array, page: _Page
) -> None:
    for number in range(len(found.paths)):
        path, first_code, first_token = found.paths[number], page.bounds[number, 0], page.bounds[number, 1]
        view, steps = view_of(batch, path.segment), found.steps[path.first : path.end]
        packed = page.packed[first_token : first_token + len(steps) - 1]
        size = _write(view, steps, speller, spellings, page.codes[first_code:], packed)
        page.confidence[number] = annotate(view, steps, expected, packed)
        page.bounds[number + 1, 0], page.bounds[number + 1, 1] = first_code + size, first_token + len(packed)


@inner_kernel
def _write(
    view: SegmentView,
    steps: Array,
    speller: Speller,
    spellings: Table[Spelling],
    written: Array,
    packed: Table[PackedToken],
) -> int:
    tokens, codes, quotes = view.tokens, speller.codes, 0
    for token in steps:
        quotes += tokens[token].flags & QUOTE != 0
    donor = quote_donor(view, quotes, speller)
    quote, size = view.hyps[donor].first - 1, 0
    for index in range(len(steps)):
        token = steps[index]
        form, gap = spellings[token].form, spellings[token].gap
        if _glued(steps, index, tokens, spellings) or _glued(steps, index - 1, tokens, spellings):
            gap = token
        for at in range(spellings[gap].gap_start, tokens[gap].start):
            written[size] = codes[at]
            size += 1
        start = size
        for at in range(tokens[form].start, tokens[form].end):
            written[size] = codes[at]
            size += 1
        if donor >= 0 and tokens[token].flags & QUOTE:
            quote = next_quote(tokens, quote + 1)
            written[start] = codes[tokens[quote].start]
        if not tokens[token].flags & END:
            packed[index].start, packed[index].end = start, size
    return size


@inner_kernel
def _glued(steps: Array, index: int, tokens: Tokens, spellings: Table[Spelling]) -> bool:
    """Whether the votes on both sides of this mark would join its neighbours into a new word or number."""
    if not 0 < index < len(steps) - 1 or tokens[steps[index]].flags & (WORD | PROTECTED | QUOTE):
        return False
    before, after = tokens[steps[index - 1]].flags, tokens[steps[index + 1]].flags
    return (
        tokens[spellings[steps[index]].gap].gap == NO_GAP == tokens[spellings[steps[index + 1]].gap].gap
        and before & after & WORD != 0
        and (before | after) & UNSPACED == 0
    )
