"""The parser: CommonMark with GFM's tables, and the blocks that MDX, MkDocs, Docusaurus, Jekyll and Hugo add."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from syscomb.core.limits import MAX_DOCUMENT_DEPTH
from syscomb.formats.documents.markdown_inline import add_inline_rules
from syscomb.formats.documents.mdx import jsx_end

# Lines that are markup, but for their title.
_MARKUP_LINE = re.compile(
    r"(?::{3,}+[ \t]*+[\w-]++(?:\[|[ \t]++(?![{\[]))|/{3,}+ \w++ \| )(?P<title>[^\]\n]*[^\]\s])(?:\]\S*)?[ \t]*$"
    r"|(?::{3,}+|/{3,}+(?: |$)|-+8<-+|\*\[[^\]]++\]:).*|\[(?:![\w-]++|TOC|\[(?i:_?toc_?)\])\][ \t]*$"
    r"|\[![\w-]++\][+-]?[ \t]++(?P<callout>.*\S)[ \t]*$|\{:[^{}]*+\}[ \t]*$"
    r"|(?:(?:\{%(?:[^%]|%(?!\}))*+%\}|\{\{(?:[^{}])*+\}\})[ \t]*+)++$"
)
_INDENTING_LINE = re.compile(r'(?:!!!|\?\?\?\+?|===[!+]{0,2})[ \t]++(?=[\w"])[\w \t-]*+(?:"(?P<title>.*)")?[ \t]*$')
# How a block of code or formulas starts, and what its last line holds.
_ENCLOSED = [
    (re.compile(r"\$\$(?!.*\$\$)"), re.compile(r"\$\$")),
    (re.compile(r"\\\[[ \t]*$"), re.compile(r"\\\]")),
    (re.compile(r"\\begin\{(?!.*\\end\{)"), re.compile(r"\\end\{")),
    (re.compile(r"\{%-? *highlight\b(?!.*endhighlight)"), re.compile(r"endhighlight")),
    (re.compile(r"\{\{< *highlight\b(?!.*/highlight)"), re.compile(r"/ *highlight")),
]
_MODULE = re.compile(r"(?:import|export)[ {*]")
_INTERRUPTS = {"alt": ["paragraph", "reference", "blockquote"]}


@cache
def parser(is_mdx: bool) -> MarkdownIt:
    """It leaves the inside of blocks unparsed."""
    options = {"html": not is_mdx, "inline_definitions": True, "maxNesting": MAX_DOCUMENT_DEPTH + 2, "mdx": is_mdx}
    made = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable(["inline", "text_join"])
    made.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    made.validateLink = lambda url: True  # type: ignore[method-assign]
    made.block.ruler.before("table", "markup_line", _markup_line, _INTERRUPTS)  # type: ignore[arg-type]
    if is_mdx:
        made.disable(["code"]).block.ruler.before("table", "jsx", _jsx, _INTERRUPTS)  # type: ignore[arg-type]
    add_inline_rules(made)
    return made


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _push(state: StateBlock, first: int, end: int, title: str | None = None) -> bool:
    token = state.push("markup", "", 0)
    token.map, token.content, state.line = [first, end], title or "", end
    return True


def _markup_line(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    line = _line(state, first)
    if state.is_code_block(first) or line[:1] not in ":/-*[{!?=$\\":
        return False
    for opening, closing in _ENCLOSED:
        if opening.match(line) and state.env.get(closing.pattern, True):
            last = next((each for each in range(first + 1, end) if closing.search(_line(state, each))), None)
            state.env[closing.pattern] = last or end < state.lineMax  # so that no later line is searched in vain
            if last:
                return silent or _push(state, first, last + 1)
    if match := _MARKUP_LINE.match(line):
        return silent or _push(state, first, first + 1, match["title"] or match["callout"])
    if not (match := _INDENTING_LINE.match(line)) or silent:
        return bool(match)
    _push(state, first, first + 1, match["title"])
    outer, state.blkIndent = state.blkIndent, state.sCount[first] + 4
    state.push("container_open", "", 1)
    state.md.block.tokenize(state, first + 1, end)
    state.push("container_close", "", -1)
    state.blkIndent = outer
    return True


def _jsx(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """An import or export, or lines with nothing but tags and expressions."""
    at = state.bMarks[first] + state.tShift[first]
    if _MODULE.match(state.src, at) and not (silent or state.level or state.sCount[first]):
        depth = 0
        for last in range(first, end):
            depth += sum(map(_line(state, last).count, "{([")) - sum(map(_line(state, last).count, "})]"))
            if depth <= 0 and state.isEmpty(last + 1):
                break
        return _push(state, first, last + 1)
    last = first
    while after := jsx_end(state.src, at):
        while state.eMarks[last] < after:
            last += 1
        rest = state.src[after : state.eMarks[last]]
        if not rest.strip():
            return last < end and (silent or _push(state, first, last + 1))
        at = after + len(rest) - len(rest.lstrip())
    return False
