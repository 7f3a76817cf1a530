"""Comments in JSON, which browsers allow in an extension's messages. Each stays above the key that follows it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Keys = tuple[str | int, ...]  # the way from the top to a value

# A string or a comment that is not closed runs to the end, so that nothing is read twice.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?(?P<colon>\s*+:)?|(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))', re.DOTALL)


def split(text: str) -> tuple[str, dict[int, list[str]]]:
    """The text with spaces for its comments, and those by the number of keys before them."""
    comments: dict[int, list[str]] = {}
    keys = 0

    def blank(token: re.Match[str]) -> str:
        nonlocal keys
        keys += bool(token["colon"])
        if not token["comment"]:
            return token[0]
        comments.setdefault(keys, []).append(token[0])
        return re.sub(".", " ", token[0])

    return _TOKEN.sub(blank, text) if "//" in text or "/*" in text else text, comments


def by_key(comments: Mapping[int, list[str]], top: Any) -> dict[Keys, list[str]]:
    """Those after the last key go by no key at all."""
    places = dict(enumerate(_keys(top))) if comments else {}
    return {places.get(number, ()): own for number, own in comments.items()}


def key_lines(text: str, top: Any) -> dict[Keys, int]:
    """`text` is `top` as JSON."""
    lines, line, done = [], 1, 0
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            line, done = line + text.count("\n", done, token.start()), token.start()
            lines.append(line)
    return dict(zip(_keys(top), lines, strict=False))


def restore(text: str, comments: Mapping[Keys, list[str]], top: Any) -> str:
    """`text` is `top` as JSON."""
    if not comments:
        return text
    places = _keys(top)

    def commented(token: re.Match[str]) -> str:
        own = comments.get(next(places), []) if token["colon"] else []
        line = text[text.rfind("\n", 0, token.start()) + 1 : token.start()] if own else ""
        return "".join(f"{each}\n{line * line.isspace()}" for each in own) + token[0]

    return "\n".join([_TOKEN.sub(commented, text), *comments.get((), [])])


def _keys(top: Any) -> Iterator[Keys]:
    """In the order of the text."""
    waiting: list[tuple[Keys, Any]] = [((), top)]
    while waiting:
        keys, node = waiting.pop()
        if keys and isinstance(keys[-1], str):
            yield keys
        children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        waiting += reversed([((*keys, key), child) for key, child in children])
