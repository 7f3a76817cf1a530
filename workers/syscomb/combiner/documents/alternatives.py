"""What the steps of a document's finish narrow down."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from syscomb.core.records import Candidate, DocumentContext
from syscomb.text.styles import MIXED

_STUBBORN = 4  # a segment that cannot follow a style weighs as much against it as this many that have to change


@dataclass
class Alternatives:
    document_context: DocumentContext
    paths: list[Candidate]  # those still in question; the first is the choice so far


def best_style(
    alternatives: Sequence[Alternatives], present: Sequence[Collection[str]], possible: Sequence[Collection[str]]
) -> str | None:
    """By segment, the styles that its choice is in, and those that it could be in. One that is asked for wins."""
    styles = dict.fromkeys(style for each in (*present, *possible) for style in each)

    def cost(style: str) -> int:
        pairs = zip(present, possible, strict=True)
        return sum(0 if style in now else 1 if style in could else _STUBBORN for now, could in pairs)

    asked = [style for each in alternatives[:1] for style in each.document_context.style if style in styles]
    return min(asked or styles, key=cost, default=None)


def settle_style(alternatives: Sequence[Alternatives], style_of: Callable[[str], str | None]) -> None:
    """`style_of` gives None for a text that shows no style. Later steps are left only paths that keep to it."""
    styles = [[style_of(path.text) for path in each.paths] for each in alternatives]
    showing = [own for own in styles if own[0]]
    pure = [[style for style in own if style and style != MIXED] for own in showing]
    wanted = best_style(alternatives, [{*could} & {own[0]} for own, could in zip(showing, pure, strict=True)], pure)
    for each, own in zip(alternatives, styles, strict=True):
        # A path that shows no style may still have the wrong one in its verbs, so it mends only as a last resort.
        allowed = (wanted,) if own[0] not in (wanted, None) and wanted in own else (wanted, None)
        each.paths = [path for path, style in zip(each.paths, own, strict=True) if style in allowed] or each.paths
