"""DeepL's API, version 2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from syscomb.connectors.prompts import service_code
from syscomb.core.language_tags import bare
from syscomb.remote.errors import EngineError, LockedOutError
from syscomb.remote.http import Call
from syscomb.remote.requests import Hints, RequestParams
from syscomb.remote.web import QUOTA_SPENT, Address, WebConnector

_RENAMED = {"no": "nb", "fil": "tl", "ku": "kmr", "kok": "gom"}
# Only targets have variants. Plain EN and PT are deprecated as targets, so BCP 47's likeliest regions stand in.
_TARGETS = {
    **{tag: tag for tag in ("de-CH", "es-419", "fr-CA", "pt-PT", "zh-Hans", "zh-Hant")},
    "en": "en-US",
    "en-001": "en-GB",
    "pt": "pt-BR",
    **_RENAMED,
}
_FORMALITY = {"familiar": "prefer_less", "polite": "prefer_more"}  # a language without formality refuses "less"
_AMBIGUOUS_WORDS = 2  # a text with no more than these gets its key as context
_FREE_URL = "https://api-free.deepl.com"


def _source(tag: str) -> str:
    return _RENAMED.get(bare(tag), bare(tag)).upper()


def _target(tag: str) -> str:
    return service_code(tag, _TARGETS).upper()


class DeepL(WebConnector):
    path = "v2/translate"
    takes_markup = True

    url: Address = "https://api.deepl.com"
    key_env: str | None = "DEEPL_AUTH_KEY"
    batch_texts: int = Field(50, ge=1, le=50)  # and 20,000 characters always fit in its 128 KiB

    def open(self, folder: Path) -> None:
        super().open(folder)
        if "url" not in self.model_fields_set and self._key.endswith(":fx"):
            self.url = _FREE_URL

    def select(self, text: str, params: RequestParams) -> RequestParams:
        """A context holds for a whole call, so only a text that has something said about it gets a call of its own."""
        hints = params.hints
        key = hints.key if len(text.split()) <= _AMBIGUOUS_WORDS else None
        context = "\n".join(filter(None, (params.context, hints.note, key)))
        address = Hints(style=tuple(each for each in hints.style if each in _FORMALITY))
        return RequestParams(
            *params[:2], (), context or None, params.is_markup, address, params.neighbours if context else ()
        )

    def write(self, texts: Sequence[str], params: RequestParams) -> Call:
        body: dict[str, Any] = {"text": texts, "target_lang": self.code(params.target_lang or "", _target)}
        if params.source_lang:
            body["source_lang"] = _source(self.code(params.source_lang))
        if params.is_markup:
            body["tag_handling"] = "html"  # unlike xml, it takes text that is not well formed
        if params.context:
            body["context"] = "\n".join((params.context, *params.neighbours))
        if params.hints.style:
            body["formality"] = _FORMALITY[params.hints.style[0]]
        return Call(self.parameters | body, {"Authorization": f"DeepL-Auth-Key {self._key}"})

    def read(self, reply: Any, texts: Sequence[str]) -> list[str]:
        return [translation["text"] for translation in reply["translations"]]

    def explain(self, status: int, reply: str) -> EngineError | None:
        return LockedOutError(QUOTA_SPENT) if status == 456 else None
