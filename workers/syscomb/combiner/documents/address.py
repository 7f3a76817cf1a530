"""One form of address, and one script."""

from collections.abc import Sequence
from functools import partial

from syscomb.combiner.documents.alternatives import Alternatives, settle_style
from syscomb.text.languages import Language, script_variant
from syscomb.text.styles import address_in, has_two_scripts


def settle_script(alternatives: Sequence[Alternatives], target: Language | None) -> None:
    if target and has_two_scripts(target):
        settle_style(alternatives, script_variant)


def settle_address(alternatives: Sequence[Alternatives], source: Language | None, target: Language | None) -> None:
    """Where the source itself has both forms, its polite segments and its familiar ones are settled apart."""
    if target:
        in_source = [source and address_in(each.document_context.source or "", source) for each in alternatives]
        forms = dict.fromkeys(in_source) if {"familiar", "polite"} <= set(in_source) else None
        for form in forms or [None]:
            group = [each for each, own in zip(alternatives, in_source, strict=True) if not forms or own == form]
            settle_style(group, partial(address_in, language=target))
