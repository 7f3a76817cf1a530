"""The guarantees of docs/how-it-works.md, checked on plain strings and with none of the product's code."""

from collections import Counter
from itertools import pairwise

import regex

_MARKUP = regex.compile(r"</?[a-z]\w*(?: [^<>]*)?/?>|\{(?:[^{}]|(?R))*\}|(?<!\d)%(?:\d\$)?[sd]")
_URL = regex.compile(r"https?://[!#-&*-;=?-~]*[\w/=&#-]", regex.ASCII)
_NUMBER = regex.compile(r"\d+(?:[.,:]\d+)*")
_LETTER = r"[[\p{L}\p{M}\d]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
_WORD = regex.compile(rf"{_LETTER}+(?:[-'’]{_LETTER}+)*|\p{{Han}}", regex.V1)
_PAIRS = {"(": ")", "[": "]", "（": "）", "《": "》", "【": "】"}


def markup(text):
    return Counter(_MARKUP.findall(text))


def words(text):
    return Counter(_WORD.findall(_URL.sub(" ", _MARKUP.sub(" ", text)).lower().replace("’", "'")))


def neighbours(text):
    """Pairs of words with only a space between them. Numbers are left out: their spelling is voted on."""
    text = regex.sub(r"\w*\d\w*", "|", text, flags=regex.ASCII)
    pieces = _WORD.finditer(plain := _URL.sub("|", _MARKUP.sub("|", text)).lower().replace("’", "'"))
    return {(one[0], two[0]) for one, two in pairwise(pieces) if not plain[one.end() : two.start()].strip()}


def tags_nest(text):
    open_tags = []
    for closing, name in regex.findall(r"<(/?)([a-z]\w*)[^<>]*(?<!/)>", text):
        if not closing:
            open_tags.append(name)
        elif not open_tags or open_tags.pop() != name:
            return False
    return not open_tags


def brackets_pair(text):
    awaited = []
    for character in text:
        if character in _PAIRS:
            awaited.append(_PAIRS[character])
        elif character in _PAIRS.values() and (not awaited or awaited.pop() != character):
            return False
    return not awaited


def quotes_pair(text):
    marks = "".join(regex.findall('["“”„]', text))
    return bool(regex.fullmatch('(?:""|“”|„[“”])*', marks))


def broken_guarantees(result, outputs, source=None):
    """The names of those that the result breaks. `outputs` are the texts of the engines that were heard."""
    if not outputs:
        return []
    said, counts = words(result), [words(output) for output in outputs]
    wanted, offered = markup(source or ""), [markup(output) for output in outputs]
    checks = {
        "lost word": all(said[word] for word in counts[0] if all(word in own for own in counts)),
        "word said too often": all(count <= max(own[word] for own in counts) for word, count in said.items()),
        "new pair": neighbours(result) <= set().union(*map(neighbours, outputs)),
        "new spelling": set(_WORD.findall(result)) <= {word for output in outputs for word in _WORD.findall(output)},
        "new number": set(_NUMBER.findall(result))
        <= {found for output in outputs for found in _NUMBER.findall(output)},
        "new URL": set(_URL.findall(result)) <= {found for output in outputs for found in _URL.findall(output)},
        "markup": markup(result) in ([wanted] if wanted and wanted in offered else offered),
        "nesting": tags_nest(result) or not all(map(tags_nest, outputs)),
        "brackets": brackets_pair(result) or not all(map(brackets_pair, outputs)),
        "quotes": quotes_pair(result) or not all(map(quotes_pair, outputs)),
        "shared space": all(space in result for space in "\n\t\u00a0" if all(space in output for output in outputs)),
    }
    return [name for name, holds in checks.items() if not holds]
