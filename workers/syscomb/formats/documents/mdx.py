"""Where MDX's tags and expressions end. They hold JavaScript, which is never translated."""

import regex

_REACH = 100_000  # characters of one tag or expression
_BRACES = (
    r"""(?P<braces>\{(?:[^{}"'`/]++|/\*.*?\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|["'`/]"""
)
_BRACES += r"|(?&braces))*+\})"
_JSX = regex.compile(
    rf"""{_BRACES}|<!--.*?-->|</?(?:[A-Za-z_$][\w$.:-]*+(?:[\s\w$:=-]++|"[^"]*+"|'[^']*+'|(?&braces))*+)?/?>""",
    regex.DOTALL,
)


def jsx_end(text: str, start: int) -> int:
    """0 if none starts there."""
    match = _JSX.match(text, start, start + _REACH)
    return match.end() if match else 0
