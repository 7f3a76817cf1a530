"""Flutter's Application Resource Bundles: JSON in which "@key" tells of "key"."""

from typing import Any, Self

from syscomb.formats.catalogues.json_catalogue import JsonFile
from syscomb.formats.catalogues.json_comments import Keys
from syscomb.formats.contract import NOTE_MARK, language_or_none

_FLAG = "x-needs-review"  # the specification leaves names with x- to tools


class ArbFile(JsonFile):
    icu_quoting = False  # Flutter's default

    def _load(self, data: bytes) -> None:
        super()._load(data)
        if not isinstance(self._top, dict):
            raise self._refusal("is not ARB, which is one JSON object; check the file")
        self._locale_key, self._locale = "@@locale", language_or_none(self._top.get("@@locale"))

    def retarget(self, language: str) -> None:
        """Its plurals are ICU's, and so a key that ends in _other is a message like any other."""
        self._top = {"@@locale": None, **self._top} if "@@locale" not in self._top else self._top
        self._top["@@locale"] = language.replace("-", "_")

    def _is_about(self, node: Any, key: str | int) -> bool:
        return str(key).startswith("@")

    def _about(self, keys: Keys) -> dict[str, Any]:
        about = self._top.get(f"@{keys[0]}")
        return about if isinstance(about, dict) else {}

    def _description(self, keys: Keys) -> str:
        return " ".join(str(self._about(keys).get(name, "")) for name in ("context", "description")).strip()

    def _put(self, place: Keys, text: str, fault: str) -> None:
        super()._put(place, text, fault)
        self._about(place).pop(_FLAG, None)
        if fault:
            self._top[f"@{place[0]}"] = self._about(place) | {_FLAG: NOTE_MARK + fault}

    def _keep(self, place: Keys, earlier: Self, theirs: Keys, fault: str) -> Keys:
        own = {name: value for name, value in self._about(place).items() if name != _FLAG}
        added = {name: value for name, value in earlier._about(theirs).items() if name not in own}
        if about := own | added | ({_FLAG: NOTE_MARK + fault} if fault else {}):
            self._top[f"@{place[0]}"] = about
        return super()._keep(place, earlier, theirs, fault)

    def _is_flagged(self, keys: Keys) -> bool:
        return _FLAG in self._about(keys)

    def _keep_extra(self, earlier: Self, place: Keys) -> None:
        super()._keep_extra(earlier, place)
        if about := earlier._about(place):
            self._top.setdefault(f"@{place[0]}", about)

    def _adopt(self, other: Self, place: Keys) -> None:
        super()._adopt(other, place)
        if about := other._about(place):
            self._top[f"@{place[0]}"] = about
