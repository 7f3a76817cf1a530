"""JSON catalogues: flat, nested, or with a "message" beside its "description"."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

from syscomb.core.files import decode_text
from syscomb.formats.catalogues import json_comments
from syscomb.formats.catalogues.json_comments import Keys
from syscomb.formats.catalogues.json_plurals import is_plural_object, with_plural_forms
from syscomb.formats.catalogues.plurals import NumberSample
from syscomb.formats.contract import CatalogueFile, Languages, Unit, language_or_none
from syscomb.text.languages.cldr import is_known, same_language

_MESSAGE_KEYS = ("defaultMessage", "message", "string")  # of FormatJS, browsers' extensions, and Transifex
_ID_KEYS = ("id", "key")  # of an object in a list
_ABOUT_KEYS = {"description", "placeholders", "meaning", "context", "comment", "developer_comment", "hash", *_ID_KEYS}
_FILE_KEYS = ("$schema", "@metadata", "smartling")  # tell of the whole file, as ARB's that start with @@ do
_COMMENT_KEYS = ("//", "_comment", "$comment")
_LOCALE_KEYS = ("@@locale", "locale", "language", "lang", "culture")
_RECORD_KEYS = {"outputs", "id", "source", "options"}
_CODES = r"\$t\([^()]*\)|\$[A-Za-z_]\w*\$"  # i18next's nesting, and extensions' placeholders
_SIGN_OF_ICU = re.compile(r'(?<![{%$])\{\w+[,}]|"defaultMessage"')
_MAX_DEPTH = 100


class JsonFile(CatalogueFile[Keys]):
    def _load(self, data: bytes) -> None:
        text, self._layout = decode_text(data, self.path)
        text, comments = json_comments.split(text)
        self._text = text
        try:
            self._top = json.loads(text, object_pairs_hook=self._object)
        except (ValueError, RecursionError) as error:
            cause = str(error) if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise self._refusal(f"is not valid JSON ({cause}); mend it, or give --input-format jsonl") from None
        if not isinstance(self._top, dict | list):
            raise self._refusal("holds no object of texts; check the file")
        first = self._top[0] if isinstance(self._top, list) and self._top else self._top
        if isinstance(first, dict) and isinstance(first.get("outputs"), dict) and first.keys() <= _RECORD_KEYS:
            raise self._refusal('has records with "outputs", but not as JSON Lines; write one object a line')
        indent = re.match(r"\s*+[\[{](?:[ \t]*+\n)++([ \t]*+)\S", text)
        self._indent, self._ending = indent and indent[1], text[len(text.rstrip()) :]
        self._comments = json_comments.by_key(comments, self._top)
        self._may_be_icu = bool(_SIGN_OF_ICU.search(text))
        self._described = self._has_only_messages()
        top = self._top if isinstance(self._top, dict) else {}
        self._locale_key = next((key for key in _LOCALE_KEYS if _is_locale(key, top.get(key))), None)
        self._locale = language_or_none(top.get(self._locale_key))
        self._samples: dict[Keys, NumberSample] = {}

    def _has_only_messages(self) -> bool:
        """Objects with a "title" and a "message" are plain nesting, unless something shows otherwise."""
        named = self._top.items() if isinstance(self._top, dict) else enumerate(self._top)
        entries = [entry for key, entry in named if key not in (*_FILE_KEYS, *_COMMENT_KEYS)]
        if not all(_message_key(entry) or _has_placeholders(entry) for entry in entries):
            return False
        others = [entry.keys() - {_message_key(entry)} for entry in entries]
        return not any(others) or any("placeholders" in each or (each and each <= _ABOUT_KEYS) for each in others)

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise self._refusal(f"has the key {key!r} twice in one object; remove one")
            found[key] = value
        return found

    def declared(self) -> Languages:
        return Languages(self._locale)

    def retarget(self, language: str) -> None:
        if self._locale_key:
            named = language_or_none(self._top[self._locale_key])
            if named == self._locale or not (named and same_language(named, language)):
                has_underscores = self._locale_key == "@@locale" or "_" in str(self._top[self._locale_key])
                self._top[self._locale_key] = language.replace("-", "_") if has_underscores else language
        for keys, node in list(self._walk(self._top, ())):
            if isinstance(node, dict):
                entries, samples = with_plural_forms(node, language, self.wanted.source or self._locale or "en")
                self._samples |= {(*keys, key): sample for key, sample in samples.items()}
                node.clear()
                node.update(entries)

    def _walk(self, node: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
        if len(keys) > _MAX_DEPTH:
            raise self._refusal(f"is nested over {_MAX_DEPTH} deep; flatten it")
        yield keys, node
        children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        for key, child in children:
            if not self._is_about(node, key):
                yield from self._walk(child, (*keys, key))

    def _is_about(self, node: Any, key: str | int) -> bool:
        """Whether the value tells of a text or of the file, and is no text itself."""
        if isinstance(key, int):
            return False
        if key in _COMMENT_KEYS or (node is self._top and _is_about_file(key, self._locale_key)):
            return True
        if key.startswith("@") and key[1:] in node:  # as in ARB
            return isinstance(node[key], dict)
        if own := self._own_message(node):
            return key != own
        return key in _ABOUT_KEYS and "one" in node and is_plural_object(node)

    def _own_message(self, node: Any) -> str | None:
        """The key of the text, if the node is one message with what tells of it."""
        key = _message_key(node) or ("message" if _has_placeholders(node) else None)
        return key if node is not self._top and (self._described or key == "defaultMessage") else None

    def _scan(self) -> Iterator[tuple[Unit, Keys]]:
        for keys, node in self._walk(self._top, ()):
            if isinstance(node, str) and not self._is_id(keys):
                unit = Unit(
                    self._name(keys),
                    node,
                    context=self._description(keys),
                    sample=self._samples.get(keys),
                    protect=(_CODES,) if re.search(_CODES, node) else (),
                    flagged=self._is_flagged(keys),
                    apostrophes="curly" if self._may_be_icu else "plain",
                )
                yield unit, keys

    def line(self, unit_id: str) -> int | None:
        """A text in a list has the line of the list's key."""
        keys = self._found[unit_id][1]
        return next(filter(None, (self._lines.get(keys[:size]) for size in range(len(keys), 0, -1))), None)

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        return json_comments.key_lines(self._text, json.loads(self._text))

    def _is_id(self, keys: Keys) -> bool:
        return len(keys) > 1 and isinstance(keys[-2], int) and keys[-1] in _ID_KEYS

    def _name(self, keys: Keys) -> str:
        """An object in a list goes by its id, since its place may change."""
        node, names = self._top, []
        for key in keys:
            node = node[key]
            names.append(str((isinstance(key, int) and _id_of(node)) or key))
        return ".".join(names)

    def _description(self, keys: Keys) -> str:
        parent = self._at(keys[:-1])
        return str(parent.get("description", "")) if self._own_message(parent) else ""

    def _is_flagged(self, keys: Keys) -> bool:
        return False

    def _at(self, keys: Keys) -> Any:
        node = self._top
        for key in keys:
            node = node[key]
        return node

    def _put(self, place: Keys, text: str, fault: str) -> None:
        """JSON has no place for a flag."""
        self._at(place[:-1])[place[-1]] = text

    def _keep(self, place: Keys, earlier: Self, theirs: Keys, fault: str) -> Keys:
        self._at(place[:-1])[place[-1]] = earlier._at(theirs)
        return place

    def keep_header(self, earlier: Self) -> None:
        """Its layout, what it says of itself, and its values that are no text, such as "rtl": true."""
        self._layout, self._indent, self._ending = earlier._layout, earlier._indent or self._indent, earlier._ending
        self._comments |= earlier._comments
        if isinstance(self._top, dict) and isinstance(earlier._top, dict):
            about = {key: value for key, value in earlier._top.items() if _is_about_file(key, earlier._locale_key)}
            self._top = {key: value for key, value in about.items() if key not in self._top} | self._top | about
        earlier.units()  # refuses a file that is too deep
        _keep_settings(self._top, earlier._top)

    def _keep_extra(self, earlier: Self, place: Keys) -> None:
        """A text is left out where the source now has something else under its key."""
        node = self._top
        for depth, key in enumerate(place, 1):
            if type(node) is not type(earlier._at(place[: depth - 1])):
                return
            theirs = earlier._at(place[:depth])
            is_whole = depth == len(place) or bool(earlier._own_message(theirs))
            value = theirs if is_whole else type(theirs)()
            if isinstance(node, dict):
                node = node.setdefault(key, value)
            elif name := _id_of(theirs):
                node += [theirs] * (name not in map(_id_of, node))
                node = next(each for each in node if _id_of(each) == name)
            else:
                node += [value] * (int(key) >= len(node))
                node = node[min(int(key), len(node) - 1)]

    def _adopt(self, other: Self, place: Keys) -> None:
        node = self._top
        for depth, key in enumerate(place, 1):
            if type(node) is not type(other._at(place[: depth - 1])):
                raise self._refusal(f"has another shape than {other.path} at {key!r}; give the original as --source")
            if isinstance(node, dict) and not isinstance(node.get(key), dict | list):
                node[key] = other._at(place[:depth])
            elif isinstance(node, list):
                node += other._at(place[: depth - 1])[len(node) :]
            node = node[key]

    def dump(self) -> bytes:
        text = json.dumps(self._top, ensure_ascii=False, indent=self._indent)
        return self._layout.encode(json_comments.restore(text, self._comments, self._top) + self._ending)


def _keep_settings(own: Any, theirs: Any) -> None:
    """A target's values that hold no text are its own, unless the source has a text in their place."""
    for key, value in theirs.items() if isinstance(own, dict) and isinstance(theirs, dict) else ():
        if isinstance(value, dict) and isinstance(own.get(key), dict):
            _keep_settings(own[key], value)
        elif isinstance(value, dict) and key not in own:
            _keep_settings(settings := dict[str, Any](), value)
            own.update({key: settings} if settings else {})
        elif not _has_text(value) and not _has_text(own.get(key)):
            own[key] = value


def _has_text(node: Any) -> bool:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return isinstance(node, str) or any(map(_has_text, children))


def _message_key(node: Any) -> str | None:
    return (
        next((key for key in _MESSAGE_KEYS if isinstance(node.get(key), str)), None) if isinstance(node, dict) else None
    )


def _has_placeholders(node: Any) -> bool:
    """As an extension's entry does, even one whose message is lacking."""
    declared = node.get("placeholders") if isinstance(node, dict) else None
    return isinstance(declared, dict) and all(isinstance(each, dict) for each in declared.values())


def _id_of(node: Any) -> str | None:
    return next((str(node[key]) for key in _ID_KEYS if key in node), None) if isinstance(node, dict) else None


def _is_about_file(key: str, locale_key: str | None) -> bool:
    return key in _FILE_KEYS or key == locale_key or key.startswith("@@")


def _is_locale(key: str, value: object) -> bool:
    """Under "language", "Language" is a label and "en" is not."""
    tag = language_or_none(value)
    return tag is not None and (key == "@@locale" or (str(value)[:2].islower() and is_known(tag)))
