"""Compares a translation's directives with its source's, as `msgfmt --check-format` does for each flag."""

import re
from collections.abc import Sequence

# Any other per cent sign, brace or tilde counts too.
_STAR = r"\*(?:\d+\$)?"
_PRINTF = re.compile(
    rf"%%|%\{{\w+\}}|%(?:\d+[$:]|\([^()]*\)|\[\d+\]|<\w+>(?=[-+#\d.]*[a-z]))?[-+#0' ]*+(?:{_STAR}|\d++)?"
    rf"(?:\.(?:{_STAR}|\d*+))?(?:<PRI\w+>|(?:hh|ll|[hlLqzjt])?[A-Za-z@])|%\d*"
)
_BRACES = re.compile(r"\{\{|\}\}|\{\d+\s*,\s*choice|\{[^{}]*\}|[{}]")
_NUMBERED = re.compile(r"%L?(?:\d\d?|n)")
_TILDES = re.compile(r"~(?:[-+\d,#vV]|'.)*+[:@]*+.?", re.DOTALL)
_PATTERNS = {
    **dict.fromkeys(("python-brace", "perl-brace", "csharp", "java", "rust", "c++"), _BRACES),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit", "smalltalk", "ycp"), _NUMBERED),
    **dict.fromkeys(("lisp", "scheme"), _TILDES),
    "boost": re.compile(rf"%\d+%|%\|[^|]*\||{_PRINTF.pattern}"),
    "sh": re.compile(r"\$(?:\{[^{}]*\}|\w*)", re.ASCII),
}
_NAMED = re.compile(r"%[({]|%<(?!PRI)|%L?\d+%?$|\{[^}:]|\$")


def fits(text: str, source: str, flags: Sequence[str], may_omit: bool) -> bool:
    """Whether a format string takes the source's arguments. The form for a lone number need not show it."""
    for flag in flags:
        if flag.endswith("-format") and not flag.startswith(("no-", "impossible-")):
            pattern = _PATTERNS.get(flag.removeprefix("possible-").removesuffix("-format"), _PRINTF)
            (named, unnamed), (wanted, in_order) = _arguments(pattern, text), _arguments(pattern, source)
            if named - wanted or (wanted - named and not may_omit):
                return False
            if unnamed != in_order and not (may_omit and flag != "python-format" and unnamed == in_order[:-1]):
                return False
    return True


def _arguments(pattern: re.Pattern[str], text: str) -> tuple[set[str], list[str]]:
    """The directives that name their argument, and the others in the order of their arguments."""
    found = [each for each in pattern.findall(text) if each not in ("%%", "{{", "}}", "~~")]
    named = {re.sub(r"^\$\{(\w+)\}", r"$\1", each) for each in found if _NAMED.match(each)}
    unnamed = [each for each in found if not _NAMED.match(each)]
    positions = {int(match[1]): f"%{match[2]}" for each in unnamed if (match := re.match(r"%(\d{1,9})\$(.*)", each))}
    if positions and all("$" in each for each in unnamed):
        unnamed = [positions.get(number, "") for number in range(1, len(positions) + 1)]
    return named, unnamed
