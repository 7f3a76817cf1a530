"""The inside of a Markdown block: its pieces as they are spelt, and how a translation is escaped."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token as MarkdownToken

from syscomb.formats.documents.blocks import TAG, Code, Piece, one_line, pieces_of, tagged
from syscomb.formats.documents.html_blocks import VOID, Token, is_untranslated, tag_piece
from syscomb.formats.documents.mdx import jsx_end

Rule = Callable[[StateInline, bool], bool]

# Notes, wiki links, templates, attributes, formulas, emoji and keys.
_EXTENSION = re.compile(
    r"\[\^[^\]\s]{1,200}+\]|\[\[[^\[\]\n]{1,200}+\]\](?![(\[])|\{\{[^{}]*+\}\}|\{%[^%]*+%\}|\{[^{}\s]++\}"
    r"|\{ ?(?:[:#.]|\w++=)[^{}\n]*+\}|\$\$[^$]++\$\$|\$(?![\s\d])[^$\n`]++(?<!\s)\$(?!\d)|\\\([^\n]{1,200}?\\\)"
    r"|(?<![\w:]):[a-z][a-z0-9_+-]*+:(?!\w)|\+\+[\w+-]{1,40}\+\+"
)
_AFTER_SCHEME = re.compile(r"://[^\s<>\[\]]*[^\s<>\[\].,:;!?'\"*_~)]")
_UNDEFINED_REFERENCE = re.compile(r"\[[^\[\]]++\](\[[^\[\]\s]*+\])")  # which a plugin or an included file resolves
_SPECIAL = re.compile(r"[\\`*\[\]{]|(?<![^\W_])_|_(?![^\W_])|<(?! )|&(?=#?\w+;)|~(?=.*~)|!$")
_ENTITIES = {"<": "&lt;", "&": "&amp;", "~": "&#126;"}  # Python-Markdown knows no backslash before these
_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>]|[-+](?:[- ]|$)))")
_HTML_NAMES = {"em": "em", "strong": "strong", "s": "del"}


def add_inline_rules(made: MarkdownIt) -> None:
    ruler = made.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    for name in "backticks", "link", "image", "autolink", "newline", "escape":
        ruler.at(name, _spelt(rules[name]))
    ruler.before("escape", "extension", _extension)
    ruler.after("image", "undefined_reference", _undefined_reference)
    ruler.disable("footnote_ref")


def _spelt(rule: Rule) -> Rule:
    """The parser's tokens do not tell how they were spelt, so the last that a rule makes is given its span."""

    def with_span(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count and not silent:
            token, raw = state.tokens[-1], state.src[start : state.pos]
            token.meta["raw"] = raw
            if token.type == "image" or (token.type == "link_close" and raw[0] == "["):
                bracket = start + (token.type == "image")
                end = state.md.helpers.parseLinkLabel(state, bracket, False)
                closing = state.src[end : state.pos]
                # [text] names its target by its text, which will change.
                token.meta["close"] = f"][{state.src[bracket + 1 : end]}]" if closing in ("]", "][]") else closing
        return True

    return with_span


def _extension(state: StateInline, silent: bool) -> bool:
    start = state.pos
    end = jsx_end(state.src, start) if state.md.options["mdx"] else 0
    kind = "jsx" if end else "extension"
    scheme = re.search(r"https?$", state.pending[-5:]) if state.src[start] == ":" and not state.linkLevel else None
    if not end and (match := (_AFTER_SCHEME if scheme else _EXTENSION).match(state.src, start, state.posMax)):
        end = match.end()
    if not start < end <= state.posMax or (silent and state.src[start] == "["):
        return False
    if not silent:
        state.pending = state.pending.removesuffix(scheme[0] if scheme else "")
        state.push(kind, "", 0).content = state.src[start - (len(scheme[0]) if scheme else 0) : end]
    state.pos = end
    return True


def _undefined_reference(state: StateInline, silent: bool) -> bool:
    if silent or not (match := _UNDEFINED_REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    state.push("extension", "", 0).content, state.pos = match[0], match.end()
    return True


def read_inline(made: MarkdownIt, content: str, env: Any, locate: Callable[[str], int]) -> tuple[str, dict[int, Code]]:
    """`locate` gives the place in the document of the next tag that is spelt so."""
    pieces = _pieces(made.inline.parse(content, made, env, []), locate)
    text, codes = tagged(list(_with_untranslated_whole(list(pieces))), escape)
    return one_line(text), codes


def _pieces(tokens: Sequence[MarkdownToken], locate: Callable[[str], int]) -> Iterator[Piece]:
    is_autolink = False
    for token in tokens:
        kind = token.type.removesuffix("_open").removesuffix("_close")
        if token.markup == "autolink" or is_autolink:
            is_autolink = token.nesting >= 0
            yield from [] if is_autolink else [Piece("whole", token.meta["raw"], "autolink")]
        elif kind in ("text", "text_special", "softbreak"):
            yield Piece("text", token.content or " " * (kind == "softbreak"))
        elif kind == "image":
            yield from [Piece("open", "![", kind), *_pieces(token.children or (), locate)]
            yield Piece("close", token.meta["close"], kind)
        elif token.nesting:
            raw = token.markup or token.meta.get("close", "[")
            yield Piece("open" if token.nesting > 0 else "close", raw, _HTML_NAMES.get(kind, kind))
        elif kind == "hardbreak":
            yield Piece("whole", "\\\n" if token.meta["raw"][0] == "\\" else "  \n", kind)
        elif tag := re.match(r"<(/?)([A-Za-z][\w.:-]*)", token.content * (kind in ("html_inline", "jsx"))):
            name = tag[2].lower()
            role = "close" if tag[1] else "whole" if token.content.endswith("/>") or tag[2] in VOID else "open"
            at = locate(token.content)
            # A component's properties may be anything, and so stay.
            has_attributes = at >= 0 and tag[2].islower() and "={" not in token.content
            piece = tag_piece(Token(role, name * has_attributes, at, at), token.content)
            yield piece._replace(kind=name)
        else:
            yield Piece("whole", token.meta.get("raw", token.content), kind)


def _with_untranslated_whole(pieces: Sequence[Piece]) -> Iterator[Piece]:
    closed, held = {piece.kind for piece in pieces if piece.role == "close"}, list[Piece]()
    for piece in pieces:
        if held or (piece.role == "open" and piece.kind in closed and is_untranslated(piece.kind, piece.raw)):
            held.append(piece)
            if piece.role == "close" and piece.kind == held[0].kind:
                raw = "".join(escape(each.raw) if each.role == "text" else each.raw for each in held)
                yield Piece("whole", raw, piece.kind, tuple(child for each in held for child in each.children))
                held = []
        else:
            yield piece
    yield from held


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)


def _escape_all(text: str) -> str:
    return re.sub(r"[!#$&*+/:<=>?\[\\\]_`{|~\"]", lambda match: f"&#{ord(match[0])};", text)


def spellings(text: str, codes: Mapping[int, Code]) -> Iterator[str]:
    """Ways to write a block, the most readable first. Emphasis beside punctuation or inside a word may need HTML."""
    for _ in range(3):  # marks of emphasis must touch their text
        text = re.sub(r"(\s+)(</g\d+>)", r"\2\1", re.sub(r"(<g\d+>)(\s+)", r"\2\1", text))
    for number, code in codes.items():
        text = re.sub(rf"(?<=<x{number}/>) +", "", text) if code.kind == "hardbreak" else text
    as_html = {
        number: code._replace(open=f"<{code.kind}>", close=f"</{code.kind}>")
        for number, code in codes.items()
        if code.kind in _HTML_NAMES.values() and code.close and code.open[0] != "<"
    }
    for own, escaped in (codes, escape), ({**codes, **as_html}, escape), ({**codes, **as_html}, _escape_all):
        parts = [escaped(each.raw) if each.role == "text" else each.raw for each in pieces_of(one_line(text), own)]
        if not TAG.match(text):
            parts[0] = _BLOCK_START.sub(lambda match: match[0] + "\\", parts[0])
        parts[-1] = re.sub(r"\\!$", "!", parts[-1])  # only before a link would it make an image
        yield "".join(parts)
