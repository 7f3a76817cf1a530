"""Finding the rules that agree with the word links: phrases, hierarchical rules (Chiang 2005) and treelets.

Every kernel writes the instances whose source hash falls in one share, so that memory stays bounded.
"""

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.smt.align.links import LinkedCorpus

MAX_SYMBOLS = 5  # on the source side
MAX_SPAN = 10  # source words under a hierarchical rule
MAX_TREELET = 4
WINDOW = 31  # a treelet's words lie within so many positions
GAP = -1  # on the source side; on the target side the first gap is -1 and the second -2
MULTIPLIER = 0x2545F4914F6CDD1D
MAX_TARGET = 8  # symbols
_LOOSE = 2  # unlinked target words that a phrase may take in on each side

INSTANCE = np.dtype(
    [
        ("source_hash", np.int64),
        ("target_hash", np.int64),
        ("pair", np.int32),
        ("words", np.int32),  # a bit for each source word, counted from `start`
        ("start", np.int8),
        ("gaps", np.int8),
        ("target", np.int8, 6),  # start and end of the whole, of the first gap and of the second
    ]
)


@inner_kernel
def mix(hashed: int, symbol: int) -> int:
    """Add a symbol to a hash that starts at 0. `hash_rows` does the same for arrays."""
    return ((hashed ^ hashed >> 29) + symbol + 3) * MULTIPLIER


@inner_kernel
def spell_target(sentence: Array, spans: Array, symbols: Array) -> int:
    """Write an instance's target side, and return its length."""
    position, length = spans[0], 0
    while position < spans[1]:
        if spans[2] == position < spans[3]:
            symbols[length], position = -1, spans[3]
        elif spans[4] == position < spans[5]:
            symbols[length], position = -2, spans[5]
        else:
            symbols[length], position = sentence[position], position + 1
        length += 1
    return length


@kernel
def word_reach(links: Array, side: int, length: int) -> Array:
    """For each word of one side, the span [length, 2] of the words linked to it. Unlinked, it ends before it starts."""
    reach = np.zeros((length, 2), np.int64)
    reach[:, 0] = 127
    for link in links:
        reach[link[side], 0] = min(reach[link[side], 0], link[1 - side])
        reach[link[side], 1] = max(reach[link[side], 1], link[1 - side] + 1)
    return reach


@inner_kernel
def _translation(links: Array, source_reach: Array, start: int, words: int) -> tuple[int, int]:
    """The target span of these source words, or an empty one if a word in it is linked to any other."""
    first, end, offset = 127, 0, 0
    while words >> offset:
        if words >> offset & 1:
            first, end = min(first, source_reach[start + offset, 0]), max(end, source_reach[start + offset, 1])
        offset += 1
    for link in range(len(links)):
        if first <= links[link, 1] < end:
            offset = links[link, 0] - start
            if not 0 <= offset < WINDOW or not words >> offset & 1:
                return 0, 0
    return (first, end) if first < end else (0, 0)


@inner_kernel
def _emit(
    found: Array, count: int, draft: Array, target: Array, symbols: Array, spans: tuple[int, int, int, int, int, int]
) -> int:
    """Append draft[0] with these target spans. Past the end of `found`, instances are only counted."""
    for index in range(6):
        draft[0].target[index] = spans[index]
    length = spell_target(target, draft[0].target, symbols)
    if length > MAX_TARGET:
        return count
    if count < len(found):
        hashed = 0
        for symbol in symbols[:length]:
            hashed = mix(hashed, symbol)
        draft[0].target_hash = hashed
        found[count] = draft[0]
    return count + 1


@inner_kernel
def _draft(draft: Array, source: Array, start: int, end: int, words: int, gaps: int, share: tuple[int, int]) -> bool:
    """Describe a source side in draft[0], and say whether it belongs to this share."""
    hashed = 0
    for offset in range(end - start):
        if words >> offset & 1:
            hashed = mix(hashed, source[start + offset])
        elif gaps and (offset == 0 or words >> offset - 1 & 1):
            hashed = mix(hashed, GAP)
    draft[0].source_hash, draft[0].start, draft[0].words, draft[0].gaps = hashed, start, words, gaps
    return (hashed >> 33) % share[1] == share[0]


@kernel
def treelets(heads: Array) -> list[tuple[int, int]]:
    """Each connected set of a few words, and each run of words whose subtrees are siblings, as (start, bits)."""
    found = [(word, 1) for word in range(len(heads))]
    seen = set(found)
    for start, words in found:
        size, top, last = 0, -1, start
        for word in range(start, min(start + WINDOW, len(heads))):
            if words >> word - start & 1:
                size, last = size + 1, word
                if not (start <= heads[word] < start + WINDOW and words >> heads[word] - start & 1):
                    top = word
        # Growing downwards from every word reaches every connected set.
        for word in range(max(0, last - WINDOW + 1), min(start + WINDOW, len(heads)) if size < MAX_TREELET else 0):
            if word != top and start <= heads[word] <= last and words >> heads[word] - start & 1:
                grown = (start, words | 1 << word - start) if word >= start else (word, words << start - word | 1)
                if grown not in seen:
                    seen.add(grown)
                    found.append(grown)
    for start in range(len(heads)):
        for end in range(start + 2, min(start + MAX_SYMBOLS, len(heads)) + 1):
            lowest, highest = len(heads), -1  # of the heads outside the run
            for head in heads[start:end]:
                if not start <= head < end:
                    lowest, highest = min(lowest, head), max(highest, head)
            if lowest == highest and (start, (1 << end - start) - 1) not in seen:
                found.append((start, (1 << end - start) - 1))
    return found


PHRASES, HIERARCHICAL, TREELETS = range(3)


@kernel
def find_instances(kind: int, corpus: LinkedCorpus, share: tuple[int, int], found: Array) -> int:
    """Fill `found` and return how many instances there are, which may be more than it holds."""
    count = 0
    draft, symbols = np.zeros(1, INSTANCE), np.empty(128, np.int32)
    for pair in range(len(corpus.source.starts) - 1):
        first, end = corpus.source.starts[pair], corpus.source.starts[pair + 1]
        source = corpus.source.values[first:end]
        target = corpus.target.values[corpus.target.starts[pair] : corpus.target.starts[pair + 1]]
        links = corpus.links.values[corpus.links.starts[pair] : corpus.links.starts[pair + 1]]
        source_reach, target_reach = word_reach(links, 0, len(source)), word_reach(links, 1, len(target))
        draft[0].pair = pair
        if kind == TREELETS:
            sides = treelets(corpus.heads[first:end])
        else:
            sides = [
                (start, (1 << size) - 1)
                for start in range(len(source))
                for size in range(1, min(MAX_SYMBOLS, len(source) - start) + 1)
            ]
        for start, words in sides:
            if not _draft(draft, source, start, min(start + WINDOW, len(source)), words, 0, share):
                continue
            left, right = _translation(links, source_reach, start, words)
            for wider_left in range(left, max(left - _LOOSE, 0) - 1, -1):
                if left == right or (wider_left < left and target_reach[wider_left, 1]):
                    break
                for wider_right in range(right, min(right + _LOOSE, len(target)) + 1):
                    if wider_right > right and target_reach[wider_right - 1, 1]:
                        break
                    count = _emit(found, count, draft, target, symbols, (wider_left, wider_right, 0, 0, 0, 0))
        if kind == HIERARCHICAL:
            count = _gapped(source, target, links, source_reach, share, draft, symbols, found, count)
    return count


@kernel
def tight_phrases(links: Array, reach: Array) -> list[tuple[int, int, int, int]]:
    """The source and target spans of the phrase pairs that have linked words at their edges."""
    tight = []
    for start in range(len(reach)):
        for end in range(start + 1, min(start + MAX_SPAN, len(reach)) + 1):
            if reach[start, 1] and reach[end - 1, 1]:
                left, right = _translation(links, reach, start, (1 << end - start) - 1)
                if left < right:
                    tight.append((start, end, left, right))
    return tight


@kernel
def _gapped(
    source: Array,
    target: Array,
    links: Array,
    reach: Array,
    share: tuple[int, int],
    draft: Array,
    symbols: Array,
    found: Array,
    count: int,
) -> int:
    """Rules made by taking one or two phrases out of a larger one. All three are tight."""
    tight = tight_phrases(links, reach)
    first = 0
    for start, end, left, right in tight:
        while tight[first][0] < start:
            first += 1
        for one in range(first, len(tight)):
            a, b, a_left, a_right = tight[one]
            if a >= end:
                break
            if b > end or b - a == end - start:
                continue
            words = (1 << end - start) - 1 ^ (1 << b - start) - (1 << a - start)
            size = end - start - (b - a) + 1
            if size <= MAX_SYMBOLS and _draft(draft, source, start, end, words, 1, share):
                count = _emit(found, count, draft, target, symbols, (left, right, a_left, a_right, 0, 0))
            for two in range(one + 1, len(tight)):
                c, d, c_left, c_right = tight[two]
                if c >= end:
                    break
                has_word = right - left > a_right - a_left + c_right - c_left
                if b < c and d <= end and size - (d - c) + 1 <= MAX_SYMBOLS and has_word:
                    rest = words ^ (1 << d - start) - (1 << c - start)
                    if _draft(draft, source, start, end, rest, 2, share):
                        spans = left, right, a_left, a_right, c_left, c_right
                        count = _emit(found, count, draft, target, symbols, spans)
    return count
