"""Searches further for the segments that need it: those of a document, and those that lack a glossary's term."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from syscomb.combiner.constraints import glossary_faults, is_glossary_too_costly, lacking_terms
from syscomb.combiner.document_context import describe_context
from syscomb.combiner.style_variants import as_alternative, style_variants
from syscomb.core.inputs import texts_of
from syscomb.core.limits import MAX_ENGINES
from syscomb.core.options import Options, as_options
from syscomb.core.records import Candidates, Segment

Decode = Callable[[Sequence[Segment]], list[Candidates]]


def decode_with_terms(segments: Sequence[Segment], decode: Decode) -> list[Candidates]:
    """Most results have their terms unasked, and then keep the cheaper search and the vote on spelling."""
    wanting = [number for number, segment in enumerate(segments) if segment.options.glossary]
    if not wanting:
        return decode(segments)
    costly = {number for number in wanting if is_glossary_too_costly(segments[number])}
    plain = list(segments)
    for number in wanting:
        plain[number] = replace(plain[number], options=_without_glossary(plain[number].options, number in costly))
    decoded = decode(plain)
    for number in costly:
        decoded[number].degraded = tuple(dict.fromkeys([*decoded[number].degraded, "too_large"]))
    lacking = [n for n in wanting if n not in costly and not _settle_terms(decoded[n], segments[n])]
    for number, candidates in zip(lacking, decode([segments[number] for number in lacking]), strict=True):
        decoded[number] = candidates
    return decoded


def _settle_terms(candidates: Candidates, segment: Segment) -> bool:
    """Keep the paths with the terms of the best, and mark it if it lacks any. False if an engine has more."""
    if not candidates.paths:
        return True
    best, pairs, language = candidates.paths[0], segment.options.glossary, segment.options.target_lang
    if lacking := lacking_terms(best.text, pairs, language):
        texts = {text for output in segment.outputs.values() for text in texts_of(output)}
        if any(lacking_terms(text, lacking, language) != lacking for text in texts):
            return False
        candidates.degraded = (*candidates.degraded, "glossary")
        candidates.faults = (*candidates.faults, *glossary_faults(best.text, segment.options))
    others = [path for path in candidates.paths[1:] if lacking_terms(path.text, pairs, language) == lacking]
    candidates.paths = [best, *others]
    return True


def add_document_contexts(segments: Sequence[Segment], decoded: Sequence[Candidates], decode_widely: Decode) -> None:
    """The wider search stands apart, so that a segment that nothing changes has the text that it has alone."""
    members = [pair for pair in zip(segments, decoded, strict=True) if pair[0].options.document and pair[1].paths]
    apart = [style_variants(*pair) for pair in members]
    alone = [
        replace(each, outputs={name: text}) for (each, _), own in zip(members, apart, strict=True) for name, text in own
    ]
    found = decode_with_terms([each for each, _ in members], decode_widely)
    found_alone = iter(decode_with_terms(alone, decode_widely))
    for (segment, candidates), offered, own in zip(members, found, apart, strict=True):
        is_as_sound = set(offered.degraded) == set(candidates.degraded) and offered.engines == candidates.engines
        paths, engines = list(offered.paths if is_as_sound else ()), list(candidates.engines)
        for (name, _), single in zip(own, found_alone, strict=False):
            if single.engines and not single.degraded and not candidates.degraded and len(engines) < MAX_ENGINES:
                engines += [name] * (name not in engines)
                last = min(path.score for path in paths or candidates.paths)
                paths.append(as_alternative(single.paths[0], engines.index(name), last))
        candidates.document_context = describe_context(segment, engines, paths)


@lru_cache(maxsize=4096)
def _without_glossary(options: Options, select: bool) -> Options:
    return as_options({"glossary": (), "mode": "select" if select else None}, options)
