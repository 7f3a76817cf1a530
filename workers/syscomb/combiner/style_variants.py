"""Engines that a segment's vote passes over for their style alone, which its document may need."""

from difflib import SequenceMatcher
from functools import cache

from syscomb.core.inputs import texts_of
from syscomb.core.records import PACKED_TOKEN, Candidate, Candidates, Segment
from syscomb.text.inflection import words_of
from syscomb.text.languages import all_languages, language, script_variant

_MOST_WORDS = 12  # in a longer text, another form of address leaves most words as they are
_FEW_SHARED = 0.4  # of its words
_LEAST_LIKENESS = 0.5  # of the letters
_CREDIT = 0.75  # of the confidence that a text has when nothing contradicts it


def style_variants(segment: Segment, candidates: Candidates) -> list[tuple[str, str]]:
    """Engines and their texts: those in another script, and short ones with other words but like letters."""
    best, found = candidates.paths[0].text, []
    unlike = [name for name, reason in candidates.set_aside.items() if reason == "unlike_others"]
    if len(words := set(best.lower().split())) <= _MOST_WORDS:  # a short text is not set aside, but outvoted
        for name in candidates.engines:
            said = texts_of(segment.outputs[name])[0].lower().split()
            unlike += [name] * (sum(map(words.__contains__, said)) < _FEW_SHARED * len(said))
    script = script_variant(best)
    for name in dict.fromkeys((*candidates.engines, *unlike)) if script in ("Hans", "Hant") else unlike:
        text = texts_of(segment.outputs[name])[0]
        is_restyled = {script, script_variant(text)} in ({"Hans", "Hant"}, {"Cyrl", "Latn"}) or (
            name in unlike
            and len(best.split()) <= _MOST_WORDS
            and SequenceMatcher(None, best[:200].lower(), text[:200].lower()).ratio() >= _LEAST_LIKENESS
        )
        if is_restyled and _gist(text, segment.options.target_lang) == _gist(best, segment.options.target_lang):
            found.append((name, text))
    return found


def as_alternative(alone: Candidate, bit: int, score: float) -> Candidate:
    """An engine's path from a segment of its own, with that engine at this bit."""
    tokens = b"".join(
        PACKED_TOKEN.pack(start, end, _CREDIT * confidence, flags, 1 << bit)
        for start, end, confidence, flags, _ in PACKED_TOKEN.iter_unpack(alone.tokens)
    )
    return alone._replace(score=score, confidence=_CREDIT * alone.confidence, tokens=tokens)


def _gist(text: str, tag: str | None) -> tuple[int, list[str]]:
    """Its negations and numbers. The vote on meaning has not seen it, so they must be those of the result."""
    words = words_of(text.lower())
    return sum(word in _negations(tag) for word in words), sorted(filter(str.isdecimal, words))


@cache
def _negations(tag: str | None) -> frozenset[str]:
    known = language(tag)
    return frozenset(word for each in ([known] if known else all_languages()) for word in each.negations)
