"""JSON catalogues: flat, nested, with i18next's plural keys, or with a "message" beside its "description"."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.formats.plurals import NumberSample, cldr_forms, plan_form
from syscomb.text.files import decode_text
from syscomb.text.languages.cldr import PLURAL_CATEGORIES

Keys = tuple[str | int, ...]  # the way from the top to a value

_MESSAGE_KEYS = ("message", "defaultMessage")  # of browsers' extensions, and of FormatJS
_ABOUT_KEYS = ("description", "placeholders")
_RECORD_KEYS = {"outputs", "id", "source", "options"}
_CODES = r"\$t\([^()]*\)|\$[A-Za-z_]\w*\$"  # i18next's nesting, and extensions' placeholders
_MAX_DEPTH = 100


class JsonFile(CatalogueFile[Keys]):
    def _load(self, data: bytes) -> None:
        text, self._layout = decode_text(data, self.path)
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
        indent = re.match(r"\s*[\[{]\s*?\n([ \t]*)\S", text)
        self._indent, self._ending = indent and indent[1], text[len(text.rstrip()) :]
        self._described = isinstance(self._top, dict) and all(map(_is_message, self._top.values()))
        self._samples: dict[Keys, NumberSample] = {}

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise self._refusal(f"has the key {key!r} twice in one object; remove one")
            found[key] = value
        return found

    def retarget(self, language: str) -> None:
        for keys, node in list(self._walk(self._top, ())):
            if isinstance(node, dict):
                entries = [pair for key in node for pair in self._plural_entries(keys, node, key, language)]
                node.clear()
                node.update(entries)

    def _plural_entries(self, keys: Keys, node: dict[str, Any], key: str, language: str) -> Iterator[tuple[str, Any]]:
        """What takes the place of one key. The target's forms stand where `_other` stood."""
        stem, _, category = key.rpartition("_")
        singular, plural = node.get(f"{stem}_one"), node.get(f"{stem}_other")
        if singular is None and "{{count" in str(plural):  # from a language of one form
            singular = plural
        if not isinstance(singular, str) or not isinstance(plural, str) or stem.endswith("_ordinal"):
            yield key, node[key]
        elif category == "other":
            forms = cldr_forms(language)
            for form, numbers in forms.items():
                if form != "zero" or f"{stem}_zero" not in node:
                    source, sample = plan_form(singular, plural, numbers, len(forms))
                    self._samples[*keys, f"{stem}_{form}"] = sample
                    yield f"{stem}_{form}", source
        elif category not in PLURAL_CATEGORIES[1:]:  # i18next takes _zero for 0 in every language
            yield key, node[key]

    def _walk(self, node: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
        if len(keys) > _MAX_DEPTH:
            raise self._refusal(f"is nested over {_MAX_DEPTH} deep; flatten it")
        yield keys, node
        children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        for key, child in children:
            if not self._is_about(node, key):
                yield from self._walk(child, (*keys, key))

    def _is_about(self, node: Any, key: str | int) -> bool:
        """Whether the value tells of a text, and is none itself."""
        return key == "$schema" or (self._described and key in _ABOUT_KEYS and node is not self._top)

    def _scan(self) -> Iterator[tuple[Unit, Keys]]:
        for keys, node in self._walk(self._top, ()):
            if isinstance(node, str):
                unit = Unit(
                    ".".join(map(str, keys)),
                    node,
                    context=self._description(keys),
                    sample=self._samples.get(keys),
                    protect=(_CODES,) if re.search(_CODES, node) else (),
                    flagged=self._is_flagged(keys),
                )
                yield unit, keys

    def _description(self, keys: Keys) -> str:
        return str(self._at(keys[:-1]).get("description", "")) if self._described else ""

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
        if isinstance(self._top, dict) and isinstance(earlier._top, dict):
            about = {key: value for key, value in earlier._top.items() if key.startswith(("@@", "@metadata"))}
            self._top = {key: value for key, value in about.items() if key not in self._top} | self._top | about
        for keys, node in earlier._walk(earlier._top, ()):
            if isinstance(node, int | float) and isinstance(parent := self._find(keys[:-1]), dict):
                if isinstance(keys[-1], str) and isinstance(parent.get(keys[-1], 0), int | float):
                    parent[keys[-1]] = node

    def _find(self, keys: Keys) -> Any:
        try:
            return self._at(keys)
        except (LookupError, TypeError):
            return None

    def _keep_extra(self, earlier: Self, place: Keys) -> None:
        """A text is left out where the source now has something else under its key."""
        node = self._top
        for depth, key in enumerate(place, 1):
            if type(node) is not type(earlier._at(place[: depth - 1])):
                return
            theirs = earlier._at(place[:depth])
            is_whole = depth == len(place) or (earlier._described and depth == len(place) - 1)
            value = theirs if is_whole else type(theirs)()
            if isinstance(node, dict):
                node = node.setdefault(key, value)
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
        return self._layout.encode(json.dumps(self._top, ensure_ascii=False, indent=self._indent) + self._ending)


def _is_message(node: Any) -> bool:
    return isinstance(node, dict) and node.keys() - _ABOUT_KEYS in ({key} for key in _MESSAGE_KEYS)
