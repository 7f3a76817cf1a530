"""One form of address, and one script."""

from collections.abc import Sequence
from functools import partial

from syscomb.combiner.documents.offers import Offers, settle_style
from syscomb.text.languages import Language, script_variant
from syscomb.text.styles import address_in, has_two_scripts


def settle_script(offers: Sequence[Offers], target: Language | None) -> None:
    if target and has_two_scripts(target):
        settle_style(offers, script_variant)


def settle_address(offers: Sequence[Offers], source: Language | None, target: Language | None) -> None:
    """Where the source itself has both forms, its polite segments and its familiar ones are settled apart."""
    if target:
        in_source = [source and address_in(each.membership.source or "", source) for each in offers]
        forms = dict.fromkeys(in_source) if {"familiar", "polite"} <= set(in_source) else None
        for form in forms or [None]:
            group = [each for each, own in zip(offers, in_source, strict=True) if not forms or own == form]
            settle_style(group, partial(address_in, language=target))
