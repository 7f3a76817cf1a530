"""Spans that stay whole: tags, placeholders, formulas, URLs, addresses and the user's own patterns."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

import regex

from syscomb.text import notations
from syscomb.text.format_strings import DIRECTIVE, QT_ARGUMENT, Arguments, is_date_format
from syscomb.text.patterns import Patterns

# Kinds from PLACEHOLDER up are markup: a result has each as often as the source or the engines do.
LITERAL, PLACEHOLDER, OPENING_TAG, CLOSING_TAG = range(1, 5)

# Start, end, kind, hash of what it stands for, and hash of a tag's name or of how a directive is numbered.
Span = tuple[int, int, int, int, int]

# Every built-in span holds or follows one of these, with no space after it but in braces.
TRIGGERS = "<{%@/&`\x1b\\$]*~"
_BRACE_DEPTH = 8

_ATTRIBUTES = r"""(?:\s(?:"[^"]{0,2000}+"|'[^']{0,2000}+'|[^<>"'])*+)?"""
_URL_CHARACTER = r"(?:(?<=[/=#])[^\W\0-\x7f]++|[!#-&*-;=?-Z\\^_a-z~\u00c0-\u058f]|\([!-'*-~]{0,200}+\))"
_BUILT_IN = re.compile(
    # XLIFF's elements for native code are taken with their content.
    rf"(?P<code><(?P<element>ph|bpt|ept|it)\b[^<>]*+(?<!/)>[^<>]*+</(?P=element)>|<!--[^<>]*+(?<=--)>)"
    rf"|(?P<tag></?(?P<name>[A-Za-z][\w:.-]*+|\d++){_ATTRIBUTES}/?>)"
    rf"|(?P<braces>[$%#]?{notations.braces(_BRACE_DEPTH)})"
    rf"|(?P<formula>{notations.FORMULA})|(?P<prose>{notations.PROSE_COMMAND})|(?P<link>{notations.LINK_TARGET})"
    rf"|(?P<verbatim>{notations.COMMAND}|\$t\([^()\n]{{1,200}}+\)|\x1b\[[0-9;]{{0,40}}+m|{notations.VARIABLE})"
    rf"|(?P<directive>{DIRECTIVE})"
    rf"|(?P<literal>(?:[a-z][a-z0-9+]{{1,12}}://|(?:[a-z0-9-]++\.){{1,8}}+[a-z]{{2,12}}+(?=/\w))"
    rf"{_URL_CHARACTER}+(?<![.,;:!?])"
    r"|[A-Za-z0-9._+-]*+@[A-Za-z0-9_-]++(?:\.[A-Za-z0-9-]++)*+"
    rf"|&#?\w{{1,12}};|{notations.CODE}|{notations.WINDOWS_PATH}|{notations.UNIX_PATH}|%%|{QT_ARGUMENT})"
)
_TRIGGER = re.compile(r"[<{%@/&`\x1b\\$]|(?<=\])\(")
_LONGEST_LEAD = 300
# What belongs to a span before its trigger, matched backwards.
_LEADS = {
    "/": regex.compile(r"(?r)(?:https?|[a-z][a-z0-9+]*):|[a-z0-9.-]+"),
    "@": regex.compile(r"(?r)[A-Za-z0-9._+-]+"),
    "{": regex.compile(r"(?r)#"),
    "\\": regex.compile(r"(?r)\b[C-H]:"),
}
_VOID_TAGS = frozenset(["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"])
# Words in angle brackets are a label, such as <Enter> or <no name>, unless they are closed, or HTML that is left open.
_LABEL = re.compile(r"<[A-Z]?[^\W\dA-Z_]++(?:[ -][^\W\d_]++)*+>")
_LEFT_OPEN = re.compile(
    r"[a-z]|[bht]r|wbr|em|strong|span|div|[uo]l|li|t[dh]|d[dlt]|su[bp]|code|pre|small|font|body|html"
)
_TRANSLATED_ATTRIBUTE = re.compile(r"""\b(?:alt|title|placeholder|aria-label)\s*=\s*(?:"[^"]*"|'[^']*')""")
_PADDED = re.compile(r"\{[{%]|\{\s*\$")  # i18next, templates and Fluent allow space inside their braces
# How a block with branches opens in ICU, in Java's choice format and in Fluent.
MESSAGE_HEAD = re.compile(
    r"\{\s*+(?:[\w.]++\s*+,\s*+(?P<type>plural|selectordinal|select|choice)\s*+,|[^{}\n]{1,200}?->(?=\s*+\*?\[))"
)


def find_spans(text: str, patterns: Sequence[str] = ()) -> list[Span]:
    """The protected spans, in order. Of two that overlap, the earlier wins, and then the longer."""
    spans = _describe(list(_built_in_matches(text)), text)
    others = [*_emphasis_marks(text), *_users_spans(text, patterns)] if patterns or "**" in text or "~~" in text else []
    if not others:
        return spans
    apart: list[Span] = []
    for span in sorted([*spans, *others], key=lambda span: (span[0], -span[1])):
        if not apart or span[0] >= apart[-1][1]:
            apart.append(span)
    return apart


def without_spans(text: str) -> str:
    """With a NUL for each character of a built-in span, so that the rest keeps its place."""
    parts, done = [], 0
    for match in _built_in_matches(text):
        parts += [text[done : match.start()], "\0" * len(match[0])]
        done = match.end()
    return "".join(parts) + text[done:]


def _built_in_matches(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow to fail, so it is tried only where a trigger shows that a span may start."""
    done = last_end = 0
    role_end: re.Match[str] | None = None  # of the role whose prose is being read
    while trigger := _TRIGGER.search(text, done):
        at = trigger.start()
        if role_end and at >= role_end.start():
            yield role_end
            done = last_end = role_end.end()
            role_end = None
            continue
        if trigger[0] == "`" and (role := notations.prose_role(text, at, done)):
            yield role[0]
            done, role_end = role[0].end(), role[1]
            continue
        lead = _LEADS[trigger[0]].match(text, max(done, at - _LONGEST_LEAD), at) if trigger[0] in _LEADS else None
        is_percentage = trigger[0] == "%" and at > last_end and text[at - 1].isdigit() and text[at + 1 : at + 2] != "%"
        end = role_end.start() if role_end else len(text)
        match = None if is_percentage else _BUILT_IN.match(text, lead.start() if lead else at, end)
        done = at + 1
        if match:
            yield match
            last_end = max(match.end(), done)
            done = last_end + (match.lastgroup == "prose" or match[0].startswith("\\href"))  # its brace is no span


def _emphasis_marks(text: str) -> Iterator[Span]:
    for match in notations.EMPHASIS.finditer(text):
        mark = _hash(match[1])
        yield *match.span(1), OPENING_TAG, mark, mark
        yield match.end() - len(match[1]), match.end(), CLOSING_TAG, mark, mark


def _users_spans(text: str, patterns: Sequence[str]) -> Iterator[Span]:
    for match in (patterns if isinstance(patterns, Patterns) else Patterns(patterns)).matches(text):
        if found := match[0].strip():
            start = match.start() + match[0].index(found)
            yield start, start + len(found), PLACEHOLDER, _hash(found), 0


def _describe(matches: list[re.Match[str]], whole: str) -> list[Span]:
    spans = []
    arguments = Arguments()
    # <link> is void in HTML, but elsewhere it may have content.
    closed = {match["name"].lower() for match in matches if match[0].startswith("</")}
    dates = "%" in whole and is_date_format(whole)
    for match in matches:
        text, group, kind, name = match[0], match.lastgroup, PLACEHOLDER, ""
        if (
            group == "literal"
            or (group == "directive" and dates and len(text) <= 3)
            or (group == "tag" and _is_label(match, closed))
        ):
            kind = LITERAL
        elif group in ("role", "role_end"):
            kind, name = OPENING_TAG if group == "role" else CLOSING_TAG, "`"
            text = text.lstrip()
        elif group == "tag":
            text, name = _TRANSLATED_ATTRIBUTE.sub("", text), match["name"].lower()
            if text.endswith("/>") or (name in _VOID_TAGS and name not in closed):
                name = ""
            else:
                kind = CLOSING_TAG if text.startswith("</") else OPENING_TAG
        elif group == "formula":
            text = notations.FORMULA_NOISE.sub("", text)
        elif group == "link":
            text = match["target"]
        elif head := MESSAGE_HEAD.match(text):
            text = "".join(head[0].split())  # the branches are translated, so they differ between engines
        elif group == "braces" and _PADDED.match(text):
            text = "".join(text.split())
        elif group == "directive" or (group == "braces" and text[0] == "{" and text[1] != "{"):
            text, name = arguments.identify(text)
        spans.append((match.start(), match.end(), kind, _hash(text), _hash(name)))
    return spans


def _is_label(tag: re.Match[str], closed: set[str]) -> bool:
    name = tag["name"].lower()
    return bool(_LABEL.fullmatch(tag[0])) and name not in closed and not _LEFT_OPEN.fullmatch(name)


def _hash(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))
