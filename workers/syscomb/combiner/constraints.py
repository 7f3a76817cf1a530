"""A request's required terms, forbidden terms, glossary and maximum length."""

from collections.abc import Sequence
from itertools import accumulate

from syscomb.core.inputs import texts_of
from syscomb.core.options import Options
from syscomb.core.records import Fault, Segment
from syscomb.text.inflection import has_term, search_work
from syscomb.text.terms import term_set

_MAX_GLOSSARY_WORK = 10_000  # words compared, for one segment


def is_constrained(options: Options) -> bool:
    return bool(options.required or options.forbidden or options.glossary) or options.max_length is not None


def is_glossary_too_costly(segment: Segment) -> bool:
    text = " ".join(text for output in segment.outputs.values() for text in texts_of(output))
    work = accumulate(search_work(text, (target for _, target in segment.options.glossary)))
    return any(so_far > _MAX_GLOSSARY_WORK for so_far in work)


def unmet(text: str, options: Options) -> list[str]:
    """The kind of each constraint that the text fails, as results name it."""
    kinds: list[str] = []
    if options.required:
        required = term_set(options.required, False)
        kinds += ["required_term"] * (len(required.terms) - len(required.found_in(text)))
    if options.forbidden:
        kinds += ["forbidden_term"] * len(term_set(options.forbidden, True).found_in(text))
    if options.glossary:
        kinds += [fault.name for fault in glossary_faults(text, options)]
    if options.max_length is not None and len(text) > options.max_length:
        kinds.append("max_length")
    return kinds


def shortfalls(texts: Sequence[str], options: Options) -> list[int]:
    """How many constraints each text fails. One with a term that the best lacks ties with it, so both may write."""
    failed = [unmet(text, options) for text in texts]
    counts = list(map(len, failed))
    best = min(range(len(texts)), key=counts.__getitem__, default=0)
    if texts and (lacking := lacking_terms(texts[best], options.glossary, options.target_lang)):
        for number, text in enumerate(texts):
            if (
                set(failed[number]) <= set(failed[best])
                and lacking_terms(text, lacking, options.target_lang) != lacking
            ):
                counts[number] = counts[best]
    return counts


def lacking_terms(text: str, pairs: Sequence[tuple[str, str]], language: str | None) -> list[tuple[str, str]]:
    """Where a source term has several target terms, any of them will do."""
    met = {source for source, target in pairs if has_term(text, target, language)}
    return [pair for pair in pairs if pair[0] not in met]


def glossary_faults(text: str, options: Options) -> list[Fault]:
    wanted: dict[str, str] = {}
    for source, target in lacking_terms(text, options.glossary, options.target_lang):
        wanted.setdefault(source, target)
    return [Fault("glossary", (0, 0), f'"{source}" should be "{target}"') for source, target in wanted.items()]
