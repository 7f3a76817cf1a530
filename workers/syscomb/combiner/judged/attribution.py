"""Says who wrote each word of a text that came with the verdict: a mix that the judge preferred, or its repair."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from syscomb.core.records import PACKED_TOKEN, Candidate
from syscomb.text.tokens import tokenize


def as_mix(path: Candidate, outputs: Sequence[str]) -> Candidate:
    """`outputs` are in the order of the engines' bits. A word's confidence is the share of them that have it."""
    words, theirs = _words(path), [[token.text.lower() for token in tokens] for tokens in tokenize(outputs)]
    bits = [0] * len(words)
    for bit, own in enumerate(theirs):
        for place, _ in _matches([word.lower() for word in words], own):
            bits[place] |= 1 << bit
    for place, word in enumerate(words):  # a word that has moved
        bits[place] = bits[place] or sum((word.lower() in own) << bit for bit, own in enumerate(theirs))
    return _annotated(path, [(own.bit_count() / len(outputs), own) for own in bits])


def as_repair(path: Candidate, repaired: Candidate, judge_bit: int) -> Candidate:
    """The words that stayed keep their engines and confidence. The judge's count as those of one more engine."""
    before = [(confidence, bits) for _, _, confidence, _, bits in PACKED_TOKEN.iter_unpack(repaired.tokens)]
    annotations = [(1 / (judge_bit + 1), 1 << judge_bit)] * path.length
    for place, old in _matches(_words(path), _words(repaired)):
        annotations[place] = before[old]
    return _annotated(path, annotations)


def _words(path: Candidate) -> list[str]:
    return [path.text[start:end] for start, end, *_ in PACKED_TOKEN.iter_unpack(path.tokens)]


def _matches(words: Sequence[str], others: Sequence[str]) -> Iterator[tuple[int, int]]:
    for first, other, size in SequenceMatcher(None, words, others).get_matching_blocks():
        yield from zip(range(first, first + size), range(other, other + size), strict=True)


def _annotated(path: Candidate, annotations: Sequence[tuple[float, int]]) -> Candidate:
    pairs = zip(PACKED_TOKEN.iter_unpack(path.tokens), annotations, strict=True)
    tokens = b"".join(
        PACKED_TOKEN.pack(start, end, own, flags, bits) for (start, end, _, flags, _), (own, bits) in pairs
    )
    return path._replace(tokens=tokens, confidence=sum(own for own, _ in annotations) / max(len(annotations), 1))
