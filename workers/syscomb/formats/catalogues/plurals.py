"""Plural forms. An engine cannot inflect for a placeholder, so it is asked with a sample number in its place."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple, TypeVar

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import bare
from syscomb.text.languages.cldr import PLURAL_CATEGORIES, plural_rule

WHOLE_NUMBERS = (*range(2, 200), 1, 0, 1_000_000, 2_000_000)  # in the order in which samples are preferred
_FRACTIONS = (Decimal("1.5"), Decimal("2.5"))

_NUMBER = re.compile(r"\d+(?:[.,٫]\d+|[ \u00a0\u202f'’٬]\d{3}(?!\d))*")
_NUMERIC = re.compile(r"%(?:\d+\$|\(\w+\))?[-+#0,']*\d*l*[diu]|(?<![a-z])(?:count|n|num|number|total|quantity)\b", re.I)
_NEAR = 3  # words between a count and the first word that changes with it

_Form = TypeVar("_Form", bound=Hashable)


class NumberSample(NamedTuple):
    """How to ask for one plural form."""

    placeholder: str = ""  # that the number stands in for; none if the text is asked as it is
    number: str = ""
    trusted: bool = True  # False if nothing in the question tells an engine which form is wanted
    lone: bool = False  # the form serves one or two numbers, so it may spell them out
    typical: str = ""  # a number that takes the form

    def ask(self, source: str) -> str:
        return source.replace(self.placeholder, self.number) if self.placeholder else source

    def restore(self, source: str, answer: str) -> str:
        """Put the placeholder back. An answer that lacks the number, or has it too often, is left to the checks."""
        if not self.placeholder:
            return answer
        found = [number for number in _numbers(answer) if _digits(number[0]) == _digits(self.number)]
        if len(found) == source.count(self.placeholder):
            for number in reversed(found):
                answer = answer[: number.start()] + self.placeholder + answer[number.end() :]
        return answer


def numbers_by_form(rule: Callable[[int], _Form], numbers: Sequence[int | Decimal]) -> dict[_Form, list[str]]:
    forms: dict[_Form, list[str]] = {}
    for number in numbers:
        forms.setdefault(rule(number), []).append(str(number))  # type: ignore[arg-type]
    return forms


@lru_cache(maxsize=64)
def cldr_forms(language: str, ordinal: bool = False) -> Mapping[str, list[str]]:
    """By category, in CLDR's order, the numbers that take it. Fractions serve only where no whole number does."""
    if (rule := plural_rule(language, ordinal)) is None:
        raise SyscombError(f"the plural forms of {language!r} are not known; check --target-lang")
    forms = numbers_by_form(rule, _FRACTIONS * (not ordinal)) | numbers_by_form(rule, WHOLE_NUMBERS)
    return {category: forms[category] for category in PLURAL_CATEGORIES if category in forms}


def gettext_rule(language: str) -> str:
    """gettext's customary rule, or else one made from CLDR's."""
    from babel import Locale
    from babel.messages.plurals import PLURALS, get_plural
    from babel.plural import to_gettext

    cldr_forms(language)  # refuses a language that is not known
    code = bare(language)
    if code in PLURALS:
        return get_plural(name if (name := language.replace("-", "_")) in PLURALS else code).plural_forms
    return to_gettext(Locale.parse(code).plural_form)


def plan_form(
    singular: str, plural: str, numbers: Sequence[str], forms: int, protect: Sequence[str] = ()
) -> tuple[str, NumberSample]:
    """The source of the form that `numbers` take, in a language with so many forms, and how to ask for it."""
    source, sample = _plan(singular, plural, numbers, forms, protect)
    return source, sample._replace(typical=numbers[0])


def plan_forms(
    texts: Mapping[str, str], language: str, protect: Sequence[str] = ()
) -> dict[str, tuple[str, NumberSample | None]]:
    """From the source's texts by category, `plan_form` for each of the language's. A `zero` serves 0 in any."""
    forms, planned = cldr_forms(language), dict[str, tuple[str, NumberSample | None]]()
    if "zero" in texts:
        planned["zero"] = texts["zero"], None
    for category, numbers in forms.items():
        planned.setdefault(
            category, plan_form(texts.get("one", texts["other"]), texts["other"], numbers, len(forms), protect)
        )
    return planned


def _plan(
    singular: str, plural: str, numbers: Sequence[str], forms: int, protect: Sequence[str]
) -> tuple[str, NumberSample]:
    count = count_placeholder(singular, plural, protect)
    if not count:
        # Then only the source's own two forms can show, and a third would be a guess.
        is_singular = "1" in numbers and "2" not in numbers
        return singular if is_singular else plural, NumberSample(trusted=forms <= 2 or list(numbers) == ["1"])
    if list(numbers) == ["1"] or ("1" in numbers and set(numbers) <= {"0", "1"} and count in singular):
        return singular, NumberSample(count * (count in singular), "1", lone=True)
    sample = sample_for(plural, count, [number for number in numbers if number != "1"])
    return plural, sample._replace(lone=len(numbers) <= 2)


def sample_for(source: str, count: str, numbers: Sequence[str]) -> NumberSample:
    """The number should be one that the text does not have already."""
    taken = {_digits(number[0]) for number in _numbers(source)}
    number = next((number for number in numbers if _digits(number) not in taken), numbers[0])
    return NumberSample(count, number, lone=len(numbers) == 1)


def placeholders(text: str, protect: Sequence[str] = ()) -> list[tuple[int, int]]:
    from syscomb.text.protected import PLACEHOLDER, find_spans

    spans = find_spans(text, protect)
    return [(start, end) for start, end, kind, *_ in spans if kind == PLACEHOLDER or re.match(r"%\w", text[start:end])]


def count_placeholder(singular: str, plural: str, protect: Sequence[str], among: str = "") -> str:
    """No format says which placeholder holds the count: its type, its name or its place must. `among` is a pattern."""
    spans = [span for span in placeholders(plural, protect) if re.match(among, plural[slice(*span)])]
    spans = [span for span in spans if _NUMERIC.search(plural[slice(*span)].replace("_", " "))] or spans
    names = [plural[slice(*span)] for span in spans]
    if len(names) == 1 and (_NUMERIC.search(names[0]) or names[0] not in singular or singular == plural):
        return names[0]
    change = sum(1 for _ in takewhile(bool, map(eq, singular, plural)))
    near = [
        name
        for name, (start, end) in zip(names, spans, strict=True)
        if start <= change < len(plural) and len(plural[end:change].split()) <= _NEAR
    ]
    # Of two that are written alike, as in "%d of %d", the number could not take the place of just one.
    return near[-1] if near and (names.count(near[-1]) == 1 or not re.fullmatch(r"%\w+|\{\}", near[-1])) else ""


def _numbers(text: str) -> list[re.Match[str]]:
    """Those outside placeholders, tags and URLs."""
    from syscomb.text.protected import without_spans

    return list(_NUMBER.finditer(without_spans(text)))


def _digits(number: str) -> str:
    return "".join(str(unicodedata.digit(each)) for each in number if each.isdecimal())
