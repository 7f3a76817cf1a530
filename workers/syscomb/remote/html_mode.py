"""Undoes what services do to a text when they treat it as HTML."""

import html
import re
from collections import defaultdict, deque

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_TAG = r"<(?P<name>/?[A-Za-z][\w:.-]*+)[^<>]*+>"
_TAG_OR_SPACE = re.compile(rf"{_TAG}|\s+")
_TAG_START = re.compile(r"(<|&lt;|&#60;|&#x3c;)(/?[a-z][\w:.-]*)", re.IGNORECASE)
_BREAK = re.compile(r' ?<br id="?lf(\d{1,9})"? ?/?> ?', re.IGNORECASE)


def _spellings(source: str) -> dict[str, str]:
    """By character, the entity that the source has for it."""
    return {html.unescape(entity): entity for entity in _ENTITY.findall(source)}


def respell_entities(translation: str, source: str) -> str:
    """For a service that escapes as it likes. Write each character as the source does."""
    spellings = _spellings(source)

    def spelled(match: re.Match[str]) -> str:
        character = html.unescape(match[0])
        return match[0] if match[0] in source else spellings.get(character, character)

    respelled = _ENTITY.sub(spelled, translation)
    return respelled if "\xa0" in source else respelled.replace("\xa0", spellings.get("\xa0", "\xa0"))


def restore_entities(translation: str, source: str) -> str:
    """For a service that unescapes its whole reply, and so turns `&lt;b&gt;` into a tag."""
    literal = re.sub(_TAG, "", _ENTITY.sub("", source))
    spellings = {char: entity for char, entity in _spellings(source).items() if char == "<" or char not in literal}
    if not spellings:
        return translation
    is_tag: dict[str, deque[bool]] = defaultdict(deque)  # by name, in the source's order
    for opening, name in _TAG_START.findall(source):
        is_tag[name.lower()].append(opening == "<")
    written = {html.unescape(match[0]): match[0] for match in re.finditer(_TAG, source)}

    def spelled(match: re.Match[str]) -> str:
        if not match["name"]:
            return spellings.get(match[0], match[0])
        turns = is_tag[match["name"].lower()]
        if turns and turns.popleft():
            return written.get(match[0], match[0])
        return "".join(spellings.get(char, char) for char in match[0])

    return re.sub(rf"{_TAG}|{_ENTITY.pattern}|.", spelled, translation)


def line_feeds_as_tags(source: str) -> tuple[str, list[str]]:
    """HTML takes a line feed for a space, but keeps a tag. Also gives the space that each tag stands for."""
    spaces: list[str] = []

    def tag(match: re.Match[str]) -> str:
        if match["name"] or "\n" not in match[0]:
            return match[0]
        spaces.append(match[0])
        return f'<br id="lf{len(spaces) - 1}">'

    return _TAG_OR_SPACE.sub(tag, source), spaces


def restore_line_feeds(translation: str, spaces: list[str]) -> str:
    return _BREAK.sub(lambda match: spaces[int(match[1])] if int(match[1]) < len(spaces) else match[0], translation)
