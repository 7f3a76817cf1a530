"""A page's front matter, in YAML or TOML. Only its title and description are translated."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping

import yaml

from syscomb.formats.documents.blocks import SLOT, Block, Code, Piece, one_line, pieces_of, tagged, whole_block

_FRONT_MATTER = re.compile(
    r"(?P<mark>---|\+\+\+)[ \t]*\r?\n(?=[\w#\"'\[]|\s*(?:(?P=mark)|[\w-]+ ?[:=]))(?P<body>(?:.*\n)*?)"
    r"(?:(?P=mark)|\.\.\.)[ \t]*(?=\r?$)",
    re.MULTILINE,
)
# Each is parsed alone, so that a fault elsewhere, such as a template's code, does no harm.
_YAML_ENTRY = re.compile(r"^(?:title|description)[ \t]*:.*(?:(?:\r?\n)+[ \t].*)*", re.MULTILINE)
_TOML_ENTRY = re.compile(r"""^(?:title|description) *= *("(?:[^"\\\n]|\\.)++"|'[^'\n]++')|^\[(?s:.*)""", re.MULTILINE)


def front_matter(text: str) -> Block | None:
    if not (match := _FRONT_MATTER.match(text)) or not re.match(r"\s*$|(?s:.*?)[:=]", match["body"]):
        return None
    values = _yaml_values if match["mark"] == "---" else _toml_values
    children, raw = list[Block](), match[0]
    for start, end, value in reversed(list(values(text, *match.span("body")))):
        child = Block("value", start, end, *tagged([Piece("text", one_line(value))], str), context=match["mark"])
        if child.has_words:
            children.insert(0, child)
            raw = raw[:start] + SLOT + raw[end:]
    block = whole_block("front-matter", 0, match.end(), raw, children)
    block.part = "front"
    return block


def _yaml_values(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for entry in _YAML_ENTRY.finditer(text, start, end):
        try:
            node = yaml.compose(entry[0], yaml.SafeLoader).value[0][1]  # type: ignore[union-attr]
        except (yaml.YAMLError, IndexError, RecursionError):
            continue
        spelt = entry[0][node.start_mark.index : node.end_mark.index].rstrip()
        if node.tag.endswith(":str") and spelt[:1] not in "&!":
            at = entry.start() + node.start_mark.index
            yield at, at + len(spelt), node.value


def _toml_values(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for entry in _TOML_ENTRY.finditer(text, start, end):
        try:
            yield from ((*entry.span(1), value) for value in tomllib.loads(entry[0] if entry[1] else "").values())
        except tomllib.TOMLDecodeError:
            continue


def render_value(block: Block, text: str, codes: Mapping[int, Code]) -> str:
    """In quotes, unless YAML would read it as the same string without."""
    value = one_line("".join(piece.raw for piece in pieces_of(text, codes)))
    is_plain = block.context == "---" and re.fullmatch(r"[^\W\d_][\w ,.()'/-]*", value)
    if is_plain and yaml.safe_load(value) == value:
        return value
    return re.sub("[\x7f-\x9f\u2028\u2029]", " ", json.dumps(value, ensure_ascii=False))
