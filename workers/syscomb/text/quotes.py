"""Reads and exchanges a text's double quotation marks."""

import re

from syscomb.core.quote_marks import QUOTE_STYLES
from syscomb.text.protected import without_spans

_MARK = re.compile(f"[{''.join(QUOTE_STYLES)}]")
_MIXED = '„"'  # as language models often write German


def quote_styles(text: str) -> tuple[str, ...] | None:
    """The styles that a text keeps to: several if it has a lone mark. None if it has no mark."""
    if not (marks := _marks(text)):
        return None
    outer = [(text[at], opens) for at, opens, depth in marks if not depth]
    return tuple(style for style in QUOTE_STYLES if all(mark == style[not opens] for mark, opens in outer))


def requoted(text: str, style: str) -> str | None:
    """With every character in its place. None if more than the marks would have to change."""
    marks = _marks(text)
    if marks and style in (quote_styles(text) or ()):
        return text
    # French sets its marks off with spaces, which the engines' other marks lack.
    is_spaced = any(text[at + 1 : at + 2].isspace() if opens else text[at - 1].isspace() for at, opens, _ in marks)
    if not marks or is_spaced or any(depth for *_, depth in marks):
        return None
    letters = list(text)
    for at, opens, _ in marks:
        letters[at] = style[not opens]
    return "".join(letters)


def _marks(text: str) -> list[tuple[int, bool, int]]:
    """Each mark's place, whether it opens, and how many quotations are around it."""
    if not _MARK.search(text):
        return []
    text = without_spans(text)
    marks: list[tuple[int, bool, int]] = []
    opened: list[str] = []
    for match in _MARK.finditer(text):
        mark, before, after = (
            match[0],
            text[max(0, match.start() - 1) : match.start()],
            text[match.end() : match.end() + 1],
        )
        if opened and opened[-1] + mark in (*QUOTE_STYLES, _MIXED):
            opened.pop()
            marks.append((match.start(), False, len(opened)))
        elif before.isdigit() and mark in '"”':  # inches
            continue
        elif mark == "」" or (mark not in "„「" and before.strip() and not re.match(r"[\w\0(]", after)):
            marks.append((match.start(), False, len(opened)))
        else:
            marks.append((match.start(), True, len(opened)))
            opened.append(mark)
    return marks
