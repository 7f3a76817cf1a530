"""Runs the checks on texts before they are combined, to decide whom to ask and what the judge sees."""

from collections.abc import Sequence
from typing import NamedTuple

from syscomb.core.records import Fault, Segment


class Screened(NamedTuple):
    faults: Sequence[Fault]  # likely or certain ones, and terms or a length that were asked for
    is_certainly_faulty: bool

    @property
    def badness(self) -> tuple[bool, int]:
        return self.is_certainly_faulty, len(self.faults)


def screen(pairs: Sequence[tuple[Segment, str]]) -> list[Screened]:
    """Each text, as a translation of its segment's source. Loading the checks takes a while, so use a thread."""
    import numpy as np

    from syscomb.checks import CERTAIN, COSMETIC, check_batch
    from syscomb.text.scanner import scan

    sources = {source: at for at, source in enumerate(dict.fromkeys(segment.source or "" for segment, _ in pairs))}
    texts = [*(text for _, text in pairs), *sources]
    source_of = np.array([len(pairs) + sources[segment.source or ""] for segment, _ in pairs])
    languages = [(segment.options.source_lang, segment.options.target_lang) for segment, _ in pairs]
    found = check_batch(texts, scan(texts), source_of, languages) if pairs else {}
    screened = []
    for index, (segment, text) in enumerate(pairs):
        findings = [each for each in found.get(index, ()) if each.strength > COSMETIC]
        faults = [*(each.fault for each in findings), *unmet_options(segment, text)]
        screened.append(Screened(faults, any(each.strength == CERTAIN for each in findings)))
    return screened


def unmet_options(segment: Segment, text: str) -> list[Fault]:
    from syscomb.combiner.constraints import glossary_faults, unmet

    options = segment.options
    kinds = unmet(text, options)
    details = {
        "required_term": f"it must have each of {list(options.required)}",
        "forbidden_term": f"it must have none of {list(options.forbidden)}",
        "max_length": f"it has {len(text)} characters, and at most {options.max_length} fit",
    }
    faults = [Fault(kind, (0, 0), details[kind]) for kind in dict.fromkeys(kinds) if kind in details]
    return faults + (glossary_faults(text, options) if "glossary" in kinds else [])
