"""Writes explanations as one self-contained HTML page."""

import unicodedata
from collections.abc import Iterable, Iterator

from jinja2 import Environment, PackageLoader

from syscomb.core.records import texts_by_engine
from syscomb.explain.labels import feature_label, set_aside_label
from syscomb.explain.model import Explanation


def _direction(text: str) -> str:
    """Columns must run as the text does, which a table cannot find out by itself."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def render_page(explanations: Iterable[Explanation], as_given: bool = False) -> Iterator[str]:
    """The page, piece by piece."""
    environment = Environment(
        loader=PackageLoader("syscomb.explain", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(direction=_direction, feature_label=feature_label, set_aside_label=set_aside_label)
    environment.globals["texts"] = texts_by_engine
    return environment.get_template("page.html").generate(explanations=explanations, as_given=as_given)
