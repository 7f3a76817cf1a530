"""In ICU's and Java's messages an apostrophe may start a quotation, which hides the placeholders after it."""

import re
from typing import Literal

# "doubled" is for Java's MessageFormat. "curly" is for a text that may or may not be ICU, since ’ is right in both.
Apostrophes = Literal["plain", "doubled", "curly"]

_QUOTED_SYNTAX = re.compile(r"''|('[{}#<|](?:[^']|'')*+')")
_LONE = re.compile(r"(?<!')'(?!')")
_ARGUMENT = re.compile(r"(?<!\{)\{\s*\w+\s*[,}]")
_ONLY_IN_JAVA = re.compile(r"\{\d+\s*,\s*choice\s*,")
_BEFORE_SYNTAX = r"(?<!')'(?=\{(?!\{)|</?\w)"
_TAG = r"</?\w[^<>]*>"


def by_arguments(source: str) -> Apostrophes:
    """Where nothing names a text's syntax, one with {name} in it may be ICU."""
    return "curly" if _ARGUMENT.search(source) else "plain"


def protected_apostrophes(text: str, source: str, style: Apostrophes) -> str:
    """For a message without blocks. A source that doubles its apostrophes shows what its program expects."""
    if "'" not in text:
        return text
    if style == "doubled" or _ONLY_IN_JAVA.search(source) or (_doubles(source) and _ARGUMENT.search(source)):
        return re.sub(_quotations(source) + "''|'", lambda match: "''" if match[0] == "'" else match[0], text)
    return curled(text) if style == "curly" and not re.search(_BEFORE_SYNTAX, source) else text


def curled(text: str) -> str:
    """Only the apostrophes that ICU would read as syntax, and those that close them."""
    text = re.sub(r"(?<![\w'=])'(\{[^{}']*\})'(?!')", r"‘\1’", text)
    return re.sub(f"({_TAG})|{_BEFORE_SYNTAX}", lambda match: match[1] or "’", text)


def escaped_branch(text: str, source: str, in_plural: bool) -> str:
    """For a branch of an ICU block. In a plural's, a # would be the count."""

    def escape(match: re.Match[str]) -> str:
        if match[0].startswith("#"):
            return "'" + re.sub("''?", "''", match[0]) + "'"
        return "''" if match[0] == "'" else match[0]

    lone = "'" if _doubles(source) else r"'(?=[{}#<|]|\Z)|(?<=\})'"
    return re.sub(f"{_quotations(source)}''|{lone}" + "|#[#']*" * in_plural, escape, text)


def _doubles(source: str) -> bool:
    bare = _QUOTED_SYNTAX.sub(lambda match: "" if match[1] else match[0], source)
    return "''" in bare and not _LONE.search(bare)


def _quotations(source: str) -> str:
    """The start of a pattern, which passes over what the source quotes on purpose."""
    return "".join(f"{re.escape(each)}|" for each in dict.fromkeys(_QUOTED_SYNTAX.findall(source)) if each)
