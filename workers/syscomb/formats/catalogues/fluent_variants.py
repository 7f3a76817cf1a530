"""Fluent's selectors. Engines get a whole sentence for each variant, and never the syntax."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from fluent.syntax import FluentParser, ast
from fluent.syntax.serializer import serialize_expression, serialize_placeable

from syscomb.formats.catalogues.icu import Case, Outline
from syscomb.formats.catalogues.plurals import NumberSample, cldr_forms, sample_for
from syscomb.text.languages.cldr import PLURAL_CATEGORIES

_MAX_PIECES = 400  # a message with more is translated whole


def parse_pattern(text: str) -> Any:
    """None if it is not one valid pattern."""
    start = "x =\n" if "\n" in text else "x = "
    try:
        body = FluentParser(with_spans=False).parse(start + textwrap.indent(text, " ")).body
    except RecursionError:
        return None
    return body[0].value if len(body) == 1 and isinstance(body[0], ast.Message) and not body[0].attributes else None


def references(pattern: Any) -> set[str]:
    """Its variables, terms, messages and functions."""
    is_reference = isinstance(
        pattern, ast.VariableReference | ast.TermReference | ast.MessageReference | ast.FunctionReference
    )
    children = (
        vars(pattern).values() if isinstance(pattern, ast.BaseNode) else pattern if isinstance(pattern, list) else ()
    )
    return ({f"{type(pattern).__name__} {pattern.id.name}"} if is_reference else set()).union(
        *map(references, children)
    )


def outline(text: str, language: str) -> Outline | None:
    """With the language's plural forms. None if it has no selector."""
    if "->" not in text or (pattern := parse_pattern(text)) is None:
        return None
    pieces = list(islice(_spread(pattern.elements, language, "", NumberSample(), ""), _MAX_PIECES + 1))
    return pieces if 1 < len(pieces) <= _MAX_PIECES and any(isinstance(each, Case) for each in pieces) else None


def _is_select(element: Any) -> bool:
    return isinstance(element, ast.Placeable) and isinstance(element.expression, ast.SelectExpression)


def _written(elements: Sequence[Any]) -> str:
    return "".join(each.value if isinstance(each, ast.TextElement) else serialize_placeable(each) for each in elements)


def _spread(
    elements: Sequence[Any], language: str, label: str, sample: NumberSample, indent: str
) -> Iterator[str | Case]:
    """Moves the text around the first selector into each of its variants, and so on with those that are left."""
    at = next((index for index, each in enumerate(elements) if _is_select(each)), None)
    if at is None:
        yield Case(label, _written(elements), sample)
        return
    select = elements[at].expression
    selector = serialize_expression(select.selector)
    yield f"{{ {selector} ->"
    for key, variant, is_default, numbers in _variants(select, language, "ordinal" in selector):
        own = [*elements[:at], *variant.value.elements, *elements[at + 1 :]]
        inner = _sample(selector, own, numbers, language, sample) if numbers else sample
        yield f"\n{indent}   {'*' if is_default else ' '}[{key}] "
        yield from _spread(own, language, f"{label}[{key}]", inner, indent + " " * 8)
    yield f"\n{indent}}}"


def _variants(select: Any, language: str, is_ordinal: bool) -> Iterator[tuple[str, Any, bool, Sequence[str]]]:
    """Each key of the target language, with its source, whether it is the default, and the numbers that take it."""
    by_key = {getattr(each.key, "name", None) or each.key.value: each for each in select.variants}
    named = [key for key in by_key if key[0].isalpha()]
    is_plural = (
        "other" in named
        and set(named) <= set(PLURAL_CATEGORIES)
        and "PLATFORM" not in serialize_expression(select.selector)
    )
    for key, variant in by_key.items():
        if not is_plural or key not in named:
            yield key, variant, variant.default and not is_plural, ()
    in_english = cldr_forms("en", is_ordinal)
    for category, numbers in cldr_forms(language, is_ordinal).items() if is_plural else ():
        left = [number for number in numbers if number not in by_key]
        if left or category == "other":
            left = ["1"] if "1" in left and set(left) <= {"0", "1"} else [each for each in left if each != "1"]
            own = next((name for name, theirs in in_english.items() if left[0] in theirs), "other")
            yield category, by_key.get(own, by_key["other"]), category == "other", left


def _sample(
    selector: str, elements: Sequence[Any], numbers: Sequence[str], language: str, outer: NumberSample
) -> NumberSample:
    """Only one count of a sentence gets a number. The form for another, or for one that is not shown, is a guess."""
    text, variable = _written([each for each in elements if not _is_select(each)]), re.search(r"\$[\w-]+", selector)
    shown = variable and re.search(rf"\{{ (?:NUMBER\()?{re.escape(variable[0])}(?![\w-])[^{{}}]*\}}", text)
    if shown and not outer.placeholder:
        return sample_for(text, shown[0], numbers)._replace(trusted=outer.trusted)
    return outer._replace(trusted=outer.trusted and (len(cldr_forms(language)) <= 2 or list(numbers) == ["1"]))
