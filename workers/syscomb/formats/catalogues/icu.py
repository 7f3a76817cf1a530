"""ICU messages with plural or select blocks. Engines get a whole sentence for each case, and never the syntax."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from pyicumessageformat import Parser

from syscomb.formats.catalogues.apostrophes import curled, escaped_branch
from syscomb.formats.catalogues.plurals import NumberSample, cldr_forms, count_placeholder, sample_for

_MAX_CASES = 100  # a message with more is translated whole
_BLOCKS = ("plural", "selectordinal", "select")
_BLOCK_HEAD = re.compile(r"\{\s*[\w.]+\s*,\s*(?:plural|selectordinal|select)\s*,")
_ANGULAR = re.compile(r"\{\s*VAR_(?:PLURAL|SELECT)")  # it has neither quotations nor #
_INTERPOLATION = r'<(?:x|ph)\b[^<>]*"INTERPOLATION[^<>]*/>|\{INTERPOLATION\w*\}'  # Angular's, in XLIFF and in JSON
_XLIFF_CODE = re.compile(r"<(?:x|ph|pc)\b[^<>]*>")  # its attributes may have braces
_SHOWS_QUOTING = re.compile(r"''|[{\s]#[\s}]")
# Noncharacters take the place of what is no syntax, while the parser reads.
_HIDE, _SHOW = str.maketrans("{}'#", "\ufdd0\ufdd1\ufdd2\ufdd3"), str.maketrans("\ufdd0\ufdd1\ufdd2\ufdd3", "{}'#")


class Case(NamedTuple):
    label: str  # the selectors that lead to it
    source: str
    sample: NumberSample
    hash: str = ""  # the placeholder that stands for #, if the message has one here
    in_plural: bool = False  # directly, so that a # is the count
    quoting: bool = True  # whether apostrophes quote


class _DisplacedCount(Exception):
    """A # that has an offset would have to be written by its name, which has none."""


class _ChoiceBlock(NamedTuple):
    name: str
    kind: str
    offset: int
    branches: Mapping[str, "list[str | _ChoiceBlock]"]


Outline = list[str | Case]  # a message's syntax, with its cases between


def outline(message: str, language: str, quoting: bool = True) -> Outline | None:
    """With the language's plural forms. None if there is no block, or if it is not valid ICU."""
    quoting = _has_quoting(message, quoting)
    if not _BLOCK_HEAD.search(message) or (tokens := _tokens(message, quoting)) is None:
        return None
    parts = _read(iter(tokens))
    if all(isinstance(part, str) for part in parts):
        return None
    try:
        pieces = list(islice(_spread(parts, language, "", NumberSample(), ()), 4 * _MAX_CASES + 1))
    except _DisplacedCount:
        return None
    if len(pieces) > 4 * _MAX_CASES or all(isinstance(piece, str) for piece in pieces):
        return None
    return [piece if isinstance(piece, str) else piece._replace(quoting=quoting) for piece in pieces]


def has_block(message: str) -> bool:
    return bool(_BLOCK_HEAD.search(message))


def assemble(pieces: Outline, texts: Sequence[str]) -> str:
    """`texts` has the translation of each case."""
    following = iter(texts)
    return "".join(piece if isinstance(piece, str) else _as_branch(piece, next(following)) for piece in pieces)


def breaks_message(text: str, source: str, quoting: bool, may_be_simple: bool) -> bool:
    """Whether the source is a message, and the text is none or has other arguments. A simple one has no block."""
    if not (_BLOCK_HEAD.search(source) or (may_be_simple and "{" in source)):
        return False
    quoting = _has_quoting(source, quoting) and bool(_BLOCK_HEAD.search(source))
    wanted, written = _tokens(source, quoting), _tokens(text, quoting)
    return wanted is not None and (written is None or not _names(written) <= _names(wanted))


def _names(tokens: list[dict[str, str]]) -> set[str]:
    return {token["text"] for token in tokens if token["type"] == "name"}


def _has_quoting(message: str, by_default: bool) -> bool:
    return not _ANGULAR.search(message) and (by_default or bool(_SHOWS_QUOTING.search(message)))


def _tokens(message: str, quoting: bool) -> list[dict[str, str]] | None:
    """None if it is not valid ICU."""
    hidden = _XLIFF_CODE.sub(lambda code: code[0].translate(_HIDE), message)
    if not quoting:
        hidden = re.sub("['#]", lambda mark: mark[0].translate(_HIDE), hidden)
    tokens: list[dict[str, str]] = []
    try:
        Parser({"require_other": not _ANGULAR.search(message)}).parse(hidden, tokens)
    except (SyntaxError, RecursionError):
        return None
    return [token | {"text": token["text"].translate(_SHOW)} for token in tokens]


def _as_branch(case: Case, text: str) -> str:
    text = escaped_branch(text, case.source, case.in_plural) if case.quoting else curled(text)
    return text.replace(case.hash, "#") if case.hash else text


def _read(tokens: Iterator[dict[str, str]], count: str = "") -> list[str | _ChoiceBlock]:
    """The parser's tokens keep the text as it was written, which its tree does not. A # becomes {#name}."""
    parts: list[str | _ChoiceBlock] = []
    for token in tokens:
        if token["type"] != "syntax":
            parts.append(f"{{#{count}}}" if token["type"] == "hash" else token["text"])
        elif token["text"] == "}":
            break
        else:
            parts.append(_read_argument(tokens, count))
    return parts


def _read_argument(tokens: Iterator[dict[str, str]], count: str) -> str | _ChoiceBlock:
    written, found = "{", dict[str, Any]()
    branches = {}
    for token in tokens:
        written += token["text"]
        found[token["type"]] = token["text"]
        if token == {"type": "syntax", "text": "{"}:
            branches[found["selector"]] = _read(tokens, count if found["type"] == "select" else found["name"])
        elif token == {"type": "syntax", "text": "}"}:
            break
    return _ChoiceBlock(found["name"], found["type"], int(found.get("number", 0)), branches) if branches else written


def _spread(
    parts: list[str | _ChoiceBlock], language: str, label: str, sample: NumberSample, outer: tuple[_ChoiceBlock, ...]
) -> Iterator[str | Case]:
    """Moves the text around the first block into each of its branches, and so on with the blocks that are left."""
    at = next((index for index, part in enumerate(parts) if isinstance(part, _ChoiceBlock)), None)
    if at is None:
        text = "".join(map(str, parts))
        yield _case(text, label, sample, outer) if text.strip() else text
        return
    block = parts[at]
    assert isinstance(block, _ChoiceBlock)
    yield f"{{{block.name}, {block.kind}," + f" offset:{block.offset}" * bool(block.offset)
    for selector, branch, numbers in _branches(block, language):
        own = [*parts[:at], *branch, *parts[at + 1 :]]
        inner = _sample(block, own, numbers, language, sample) if numbers else sample
        yield f" {selector}{{"
        yield from _spread(own, language, f"{label}[{selector}]", inner, (*outer, block))
        yield "}"
    yield "}"


def _case(text: str, label: str, sample: NumberSample, outer: tuple[_ChoiceBlock, ...]) -> Case:
    """A # is the count only directly in its own block. Anywhere else, the count goes by its name."""
    own = outer[-1]
    for block in outer:
        if block.offset and f"{{#{block.name}}}" in text and (block is not own or f"{{{block.name}}}" in text):
            raise _DisplacedCount
    in_plural = own.kind != "select"
    hash = f"{{{own.name}}}" * (in_plural and f"{{#{own.name}}}" in text)
    return Case(label, text.replace("{#", "{"), sample, hash, in_plural)


def _branches(block: _ChoiceBlock, language: str) -> Iterator[tuple[str, list[str | _ChoiceBlock], Sequence[str]]]:
    """Each selector of the target language, with its source and the numbers that take it."""
    exact = {key: branch for key, branch in block.branches.items() if block.kind == "select" or key.startswith("=")}
    for selector, branch in exact.items():
        yield selector, branch, ()
    if block.kind == "select" or "other" not in block.branches:
        return
    in_english = cldr_forms("en", block.kind == "selectordinal")
    for category, numbers in cldr_forms(language, block.kind == "selectordinal").items():
        left = [number for number in numbers if block.offset or f"={number}" not in exact]
        if left or category == "other":
            left = ["1"] if "1" in left and set(left) <= {"0", "1"} else [each for each in left if each != "1"]
            own = next((name for name, theirs in in_english.items() if left[0] in theirs), "other")
            yield category, block.branches.get(own, block.branches["other"]), left


def _sample(
    block: _ChoiceBlock, parts: list[str | _ChoiceBlock], numbers: Sequence[str], language: str, outer: NumberSample
) -> NumberSample:
    """Only one count of a sentence gets a number. The form for another, or for one that is not shown, is a guess."""
    text = "".join(part for part in parts if isinstance(part, str)).replace("{#", "{")
    shown = re.search(rf"\{{\s*{re.escape(block.name)}\s*(?:,\s*number[^{{}}]*)?\}}", text)
    count = shown[0] if shown else _angular_count(block, text)
    if count and not outer.placeholder:
        return sample_for(text, count, numbers)._replace(trusted=outer.trusted)
    is_plain = block.kind == "plural" and (len(cldr_forms(language)) <= 2 or list(numbers) == ["1"])
    return outer._replace(trusted=outer.trusted and is_plain)


def _angular_count(block: _ChoiceBlock, text: str) -> str:
    """Angular's block does not name its variable, so the count is one of the interpolations."""
    if not block.name.startswith("VAR_PLURAL"):
        return ""
    singular, plural = (
        "".join(part for part in branch if isinstance(part, str))
        for branch in (block.branches.get("one") or block.branches.get("=1", []), block.branches["other"])
    )
    count = count_placeholder(singular, plural, [_INTERPOLATION], _INTERPOLATION)
    return count * (count in text)
