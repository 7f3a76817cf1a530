"""Xcode's string catalogues, which hold the source and every translation in one file."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any, Self

from syscomb.formats.catalogues import json_comments
from syscomb.formats.catalogues.plurals import NumberSample, plan_forms
from syscomb.formats.contract import CatalogueFile, Languages, Unit, language_or_none
from syscomb.formats.text_files import decode_document

Keys = tuple[str, ...]  # a string's key, and the way from its localisation to a stringUnit

_CODES = r"%arg|\^\[|\]\((?:inflect|morphology):[^()]*\)"  # a substitution's number, and automatic grammar agreement
_STRUCTURE = "variations", "substitutions", "plural", "device"


class XcStringsFile(CatalogueFile[Keys]):
    icu_quoting = False
    is_multilingual = True

    def _load(self, data: bytes) -> None:
        self._text, self._layout = decode_document(data, self.path)
        try:
            self._top = json.loads(self._text)
            self._strings, self._source_lang = self._top["strings"], self._top["sourceLanguage"]
            names = {name for entry in self._strings.values() for name in entry.get("localizations", {})}
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
            raise self._refusal(
                f"is no string catalogue ({type(error).__name__}: {error}); save it from Xcode"
            ) from None
        others = sorted(names - {self._source_lang})
        named = [name for name in others if language_or_none(name) == self.wanted.target]
        self._language = named[0] if named else self.wanted.target or (others[0] if len(others) == 1 else None)
        self._is_changed = False

    def declared(self) -> Languages:
        return Languages(language_or_none(self._source_lang), language_or_none(self._language))

    def _scan(self) -> Iterator[tuple[Unit, Keys]]:
        if not self._language:
            raise self._refusal("holds no single target language; give --target-lang")
        try:
            for key, entry in self._strings.items():
                yield from self._units_of(key, entry)
        except (LookupError, TypeError, AttributeError, RecursionError):
            raise self._refusal(f"has a damaged entry for {key[:80]!r}; save it from Xcode") from None

    def _units_of(self, key: str, entry: dict[str, Any]) -> Iterator[tuple[Unit, Keys]]:
        """A translator may vary a text by plural or device where the source does not. That then stays as it is."""
        own, is_locked = self._localisation(key, self._language), entry.get("shouldTranslate") is False
        planned = list(self._planned(self._source(key), ()))
        theirs = {path for path, _, _ in self._planned(own, (), has_forms=True)}
        stems = [
            {each[:-1] if each[-2:-1] == ("plural",) else each for each in side}
            for side in (theirs, {each[0] for each in planned})
        ]
        is_locked |= bool(stems[0] - stems[1]) or entry.get("extractionState") == "stale"
        for path, source, sample in planned:
            held = _at(own, path).get("stringUnit", {})
            text, is_done = held.get("value", ""), held.get("state") == "translated"
            unit = Unit(
                key + "".join(f"[{each}]" for each in path if each not in _STRUCTURE),
                text,
                source,
                "locked" if is_locked else "translated" if text and is_done else "open",
                note=entry.get("comment", ""),
                sample=sample,
                protect=(_CODES,) * bool(re.search(_CODES, source)),
                flagged=bool(text) and not is_done,
            )
            yield unit, (key, *path)

    def _planned(
        self, node: Any, path: Keys, has_forms: bool = False
    ) -> Iterator[tuple[Keys, str, NumberSample | None]]:
        if "stringUnit" in node:
            yield path, node["stringUnit"].get("value", ""), None
        for name, substitution in node.get("substitutions", {}).items():
            yield from self._planned(substitution, (*path, "substitutions", name), has_forms)
        for kind, cases in node.get("variations", {}).items():
            if kind == "plural" and not has_forms and all("stringUnit" in each for each in cases.values()):
                texts = {name: each["stringUnit"]["value"] for name, each in cases.items()}
                forms = plan_forms(texts, language_or_none(self._language) or "en", ("%arg",))
                yield from (((*path, "variations", kind, name), *form) for name, form in forms.items())
            else:
                for name, each in cases.items():
                    yield from self._planned(each, (*path, "variations", kind, name), has_forms)

    def _localisation(self, key: str, language: str | None) -> dict[str, Any]:
        return self._strings[key].get("localizations", {}).get(language, {})

    def _source(self, key: str) -> dict[str, Any]:
        return self._localisation(key, self._source_lang) or {"stringUnit": {"value": key}}

    def line(self, unit_id: str) -> int | None:
        keys = "strings", self._found[unit_id][1][0]
        return self._lines.get((*keys, "localizations", self._language)) or self._lines.get(keys)

    @cached_property
    def _lines(self) -> dict[Any, int]:
        return json_comments.key_lines(self._text, json.loads(self._text))

    def _put(self, place: Keys, text: str, fault: str) -> None:
        self._store(place, {"state": "needs_review" if fault else "translated", "value": text})

    def _keep(self, place: Keys, earlier: Self, theirs: Keys, fault: str) -> Keys:
        if held := _at(earlier._localisation(theirs[0], earlier._language), theirs[1:]).get("stringUnit"):
            self._store(place, held | ({"state": "needs_review"} if fault else {}))
        return place

    def _store(self, place: Keys, held: dict[str, Any]) -> None:
        node, source = self._strings[place[0]], self._source(place[0])
        for depth, key in enumerate(("localizations", str(self._language), *place[1:])):
            if key not in node:
                is_substitution = depth > 2 and place[depth - 2] == "substitutions"
                settings = _at(source, place[1:depth]).items() if is_substitution else ()
                _insert(node, key, {name: value for name, value in settings if name != "variations"})
            node = node[key]
        self._is_changed |= node.get("stringUnit") != held
        _insert(node, "stringUnit", held)

    def keep_header(self, earlier: Self) -> None:
        """Its other languages, and its own variations of this one."""
        for key in self._strings.keys() & earlier._strings.keys():
            for language, theirs in earlier._strings[key].get("localizations", {}).items():
                if not self._localisation(key, language) and language != self._source_lang:
                    _insert(self._strings[key].setdefault("localizations", {}), language, deepcopy(theirs))
                    self._is_changed = True

    def _adopt(self, other: Self, place: Keys) -> None:
        if place[0] not in self._strings:
            self._strings[place[0]], self._is_changed = other._strings[place[0]], True

    def dump(self) -> bytes:
        """In Xcode's own layout, if the file has that."""
        if not self._is_changed:
            return self.original_bytes
        is_xcodes, indent = '" : ' in self._text, re.match(r"\s*\{\s*?\n([ \t]*)", self._text)
        separators = (",", " : " if is_xcodes else ": ") if indent else None
        text = json.dumps(self._top, ensure_ascii=False, indent=indent and indent[1], separators=separators)
        if is_xcodes:
            text = re.sub(r"(?m)^( *)(.* : )\{\}(,?)$", r"\1\2{\n\n\1}\3", text)
        return self._layout.encode(text + self._text[len(self._text.rstrip()) :])


def _at(node: dict[str, Any], path: Keys) -> dict[str, Any]:
    for key in path:
        node = node.get(key, {})
    return node


def _insert(node: dict[str, Any], key: str, value: Any) -> None:
    """Xcode keeps keys sorted."""
    later = {} if key in node else {name: node.pop(name) for name in list(node) if name > key}
    node.update({key: value} | later)
