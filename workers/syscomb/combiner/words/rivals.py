"""Finds the forms that agree with something elsewhere: where hypotheses differ though their neighbours do not."""

from syscomb.combiner.network.tables import SELECT
from syscomb.combiner.view import BatchView
from syscomb.combiner.words.table import LONGEST_AFFIX, WordTable, place_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.text.scanner import AGREEING, PROTECTED, WORD, ScannedToken

_LEAST_STEM = 3  # letters


@in_place_kernel
def find_rivals(batch: BatchView, codes: Array, folded: Array, table: WordTable) -> None:
    """Set each arc's `rivals`: the hypotheses that have its word in another gender, number or person."""
    tokens, arcs, members = batch.tokens, batch.network.arcs, batch.network.members
    for segment in batch.segments:
        for index in range(segment.first_arc, segment.end_arc):
            arc = arcs[index]
            arc.rivals, one = 0, tokens[members[arc.first_member]]
            if segment.mode == SELECT or one.flags & (WORD | PROTECTED) != WORD:
                continue
            for earlier in range(index - 1, segment.first_arc - 1, -1):
                rival = arcs[earlier]
                if rival.slot != arc.slot:
                    break
                other = tokens[members[rival.first_member]]
                if one.flags & other.flags & AGREEING:
                    shows = table.words[place_of(table, one.key)].agreement
                    inflected = shows != table.words[place_of(table, other.key)].agreement
                else:
                    inflected = _differ_in_ending(one, other, codes, folded, table, segment.languages)
                if inflected and _same_neighbours(batch, earlier, index):
                    arc.rivals |= rival.hyps
                    rival.rivals |= arc.hyps


@inner_kernel
def _differ_in_ending(
    one: ScannedToken, other: ScannedToken, codes: Array, folded: Array, table: WordTable, languages: int
) -> bool:
    stem, sizes = 0, (one.end - one.start, other.end - other.start)
    while stem < min(sizes[0], sizes[1]) and folded[codes[one.start + stem]] == folded[codes[other.start + stem]]:
        stem += 1
    if stem < _LEAST_STEM or max(sizes[0], sizes[1]) - stem >= LONGEST_AFFIX:
        return False
    for pair in table.endings:
        for side in range(2 if pair.languages & languages else 0):
            fits = True
            for place in range(LONGEST_AFFIX):
                first = folded[codes[one.start + stem + place]] if stem + place < sizes[0] else 0
                second = folded[codes[other.start + stem + place]] if stem + place < sizes[1] else 0
                fits &= first == pair.letters[side, place] and second == pair.letters[1 - side, place]
            if fits:
                return True
    return False


@inner_kernel
def _same_neighbours(batch: BatchView, one: int, other: int) -> bool:
    """Whether a token of each arc stands between the same words. Where those differ, they explain the form."""
    tokens, arcs, members = batch.tokens, batch.network.arcs, batch.network.members
    for first in members[arcs[one].first_member : arcs[one + 1].first_member]:
        for second in members[arcs[other].first_member : arcs[other + 1].first_member]:
            # Before a hypothesis's first token stands another's END, or at the batch's start the last one.
            same_before = tokens[first - 1].key == tokens[second - 1].key
            if same_before and tokens[first + 1].key == tokens[second + 1].key:
                return True
    return False
