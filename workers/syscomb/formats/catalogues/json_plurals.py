"""Plural keys in JSON: i18next's suffixes, old and new, and objects of "one" and "other" as in Rails and go-i18n."""

import gettext
import re
from collections.abc import Mapping
from typing import Any

from syscomb.formats.catalogues.plurals import (
    WHOLE_NUMBERS,
    NumberSample,
    cldr_forms,
    count_placeholder,
    gettext_rule,
    numbers_by_form,
    plan_form,
    sample_for,
)
from syscomb.text.languages.cldr import PLURAL_CATEGORIES, plural_rule

Forms = dict[str, tuple[str, NumberSample]]  # by key, its source and how to ask for it

_COUNT = re.compile(r"\{\{?-?\s*\.?(?:Plural)?[Cc]ount\b[^{}]*\}\}?|__count__")
_BESIDE_FORMS = {"description", "hash", "id"}  # go-i18n's


def is_plural_object(node: Mapping[str, Any]) -> bool:
    return isinstance(node.get("other"), str) and all(key in (*PLURAL_CATEGORIES, *_BESIDE_FORMS) for key in node)


def with_plural_forms(
    node: Mapping[str, Any], language: str, source_language: str
) -> tuple[dict[str, Any], dict[str, NumberSample]]:
    """The object with the language's forms in place of the source's, and their samples by key."""
    planned = {key: forms for key in node if (forms := _plan(node, key, language, source_language))}
    replaced = {key for forms in planned.values() for key in forms}
    for key in planned:
        if key.endswith("other"):
            # A key that shows no count may be no form, and _zero serves 0 in every language.
            siblings = (key.removesuffix("other") + category for category in PLURAL_CATEGORIES[1:])
            replaced |= {
                each for each in siblings if isinstance(node.get(each), str) and _shows_count(node[each], node[key])
            }
    entries: dict[str, Any] = {}
    for key, value in node.items():
        if key in planned:
            entries |= {name: source for name, (source, _) in planned[key].items()}
        elif key not in replaced:
            entries[key] = value
    return entries, {key: sample for forms in planned.values() for key, (_, sample) in forms.items()}


def _plan(node: Mapping[str, Any], key: str, language: str, source_language: str) -> Forms:
    """The forms that stand where the general one stood. None for any other key."""
    plural = node[key]
    if not isinstance(plural, str):
        return {}
    if key.endswith("_plural"):
        return _numbered_forms(node, key.removesuffix("_plural"), language)
    if not (key.endswith("_other") or (key == "other" and is_plural_object(node))):
        return {}
    prefix = key.removesuffix("other")
    if prefix.endswith("_ordinal_"):
        return _ordinal_forms(node, prefix, language, source_language)
    singular = next((node[each] for each in (f"{prefix}one", prefix[:-1]) if isinstance(node.get(each), str)), plural)
    if not _is_plural(singular, plural, by_any_placeholder=not prefix and "one" in node):
        return {}
    forms = cldr_forms(language)
    return {
        prefix + category: plan_form(singular, plural, numbers, len(forms))
        for category, numbers in forms.items()
        if category != "zero" or f"{prefix}zero" not in node
    }


def _is_plural(singular: str, plural: str, by_any_placeholder: bool = False) -> bool:
    """It shows a count, or else differs only in its words' endings, as "entry" and "entries" do."""
    if _COUNT.search(plural) or (by_any_placeholder and count_placeholder(singular, plural, ())):
        return True
    ones, others = singular.split(), plural.split()
    changed = [(one, other) for one, other in zip(ones, others, strict=False) if one != other]
    return len(ones) == len(others) and any(
        len(one) > 2 and other.startswith(one.rstrip(".!?:")[:-1]) for one, other in changed
    )


def _shows_count(text: str, plural: str) -> bool:
    count = count_placeholder(text, plural, ())
    return bool(_COUNT.search(text) or (count and count in text))


def _numbered_forms(node: Mapping[str, Any], stem: str, language: str) -> Forms:
    """i18next's format 3 has key and key_plural for two forms, and otherwise key_0 and on, in gettext's order."""
    singular, plural = node.get(stem), node[f"{stem}_plural"]
    if not isinstance(singular, str) or not _is_plural(singular, plural):
        return {}
    forms = {
        stem: plan_form(singular, plural, ["1"], 2),
        f"{stem}_plural": plan_form(singular, plural, ["2", "3", "4"], 2),
    }
    rule = gettext_rule(language).partition("plural=")[2].rstrip("; ")
    by_form = numbers_by_form(gettext.c2py(rule), WHOLE_NUMBERS)
    if len(by_form) != 2:
        forms |= {
            f"{stem}_{form}": plan_form(singular, plural, by_form[form], len(by_form)) for form in sorted(by_form)
        }
    return forms


def _ordinal_forms(node: Mapping[str, Any], prefix: str, language: str, source_language: str) -> Forms:
    """Each is asked in the source's form for its number. Engines tend to spell out the lowest."""
    rule, forms = plural_rule(source_language, True), {}
    if rule is None or not (count := _COUNT.search(node[f"{prefix}other"])):
        return {}
    for category, numbers in cldr_forms(language, True).items():
        number = next((each for each in numbers if 20 < int(each) < 100), numbers[0])
        source = str(node.get(prefix + rule(int(number)), node[f"{prefix}other"]))
        sample = sample_for(source, count[0] * (count[0] in source), [number])
        forms[prefix + category] = source, sample._replace(lone=len(numbers) <= 2)
    return forms
