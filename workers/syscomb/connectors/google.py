"""Google Cloud Translation Basic, which is version 2 of its API."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from syscomb.connectors.prompts import service_code
from syscomb.remote.contract import Answer
from syscomb.remote.errors import EngineError, LockedOutError, TransientError
from syscomb.remote.html_mode import line_feeds_as_tags, restore_line_feeds
from syscomb.remote.http import Call
from syscomb.remote.requests import RequestParams
from syscomb.remote.web import QUOTA_SPENT, WRONG_KEY, Address, WebConnector

_CODES = {
    **{tag: tag for tag in ("fr-CA", "pt-PT", "pa-Arab", "ms-Arab")},
    "zh": "zh-CN",
    "zh-Hant": "zh-TW",
    "nb": "no",
    "mni": "mni-Mtei",
    "kmr": "ku",
    "ku-Arab": "ckb",
    "kok": "gom",
}


def _code(tag: str) -> str:
    return service_code(tag, _CODES)


class Google(WebConnector):
    path = "language/translate/v2"
    takes_markup = True

    url: Address = "https://translation.googleapis.com"
    key_env: str | None = "GOOGLE_API_KEY"
    batch_texts: int = Field(128, ge=1, le=128)
    batch_characters: int = Field(5000, ge=1)  # as Google recommends

    async def translate(self, texts: Sequence[str], params: RequestParams) -> Sequence[Answer]:
        if not params.is_markup:
            return await super().translate(texts, params)
        tagged, spaces = zip(*map(line_feeds_as_tags, texts), strict=True)
        answers = await super().translate(tagged, params)
        if len(answers) != len(texts):
            return answers
        pairs = zip(answers, spaces, strict=True)
        return [restore_line_feeds(answer, own) if isinstance(answer, str) else answer for answer, own in pairs]

    def write(self, texts: Sequence[str], params: RequestParams) -> Call:
        # Its default format is HTML, which would escape every apostrophe.
        body: dict[str, Any] = {"q": texts, "format": "html" if params.is_markup else "text"}
        body["target"] = self.code(params.target_lang or "", _code)
        if params.source_lang:
            body["source"] = self.code(params.source_lang, _code)
        return Call(self.parameters | body, {"X-Goog-Api-Key": self._key})

    def read(self, reply: Any, texts: Sequence[str]) -> list[str]:
        return [translation["translatedText"] for translation in reply["data"]["translations"]]

    def explain(self, status: int, reply: str) -> EngineError | None:
        """It says 403 for both kinds of quota, and 400 for a wrong key."""
        if status in (403, 429) and re.search(r"daily ?limit|per day", reply, re.IGNORECASE):
            return LockedOutError(QUOTA_SPENT)
        if status == 403 and re.search(r"rate ?limit", reply, re.IGNORECASE):
            return TransientError("its quota for this minute is spent", is_overload=True)
        if status == 400 and re.search(r"API[ _]key", reply, re.IGNORECASE):
            return LockedOutError(WRONG_KEY)
        if status == 400 and "Invalid Value" in reply:
            return EngineError("HTTP 400: Invalid Value; check that it has these languages")
        return None
